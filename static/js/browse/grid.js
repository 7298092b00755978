// A list of photos of any length. It is read in stretches, and only what is near the viewport is in
// the document. Stretches that have not been read have an estimated height; when one arrives, the
// page scrolls by the difference, so that what is on screen stays still.
//
// Positions count tiles, and a stack is one tile whether it is open or folded.

import { element } from "../elements.js";
import { getJson } from "../requests.js";
import { showError } from "../toasts.js";
import { layOut, measures } from "./layout.js";
import { headingFor, idsOf, showBadges, tileFor } from "./tiles.js";

const DRAWN_BEYOND = 600;
const READ_BEYOND = 1800;
const READS_AT_ONCE = 2;
const STRETCHES_KEPT = 40;
// Browsers cannot scroll through much more than twice this.
const TALLEST = 8_000_000;
const RETRY_MS = 4000;

/** Events: `outline` when the list has been read anew, `drawn` after each drawing. */
export class Grid extends EventTarget {
  /** A photo of each stack that is open. */
  opened = [];
  #drawn = new Map();
  #reading = new Set();
  #turn = 0;

  constructor(holder, outline) {
    super();
    this.holder = holder;
    this.#adopt(outline);
    addEventListener("scroll", () => this.draw(), { passive: true });
    addEventListener("resize", () => this.#resize());
  }

  url(path, more = {}) {
    const params = new URLSearchParams(this.holder.dataset.params);
    if (this.opened.length) params.set("open", this.opened);
    for (const [name, value] of Object.entries(more)) params.set(name, value);
    return `${this.holder.dataset.library}grid/${path}?${params}`;
  }

  /** How far down the grid the lower edge of the top bar is. */
  get top() {
    return document.querySelector(".topbar").offsetHeight - this.holder.getBoundingClientRect().top;
  }

  /** The first photo on screen: {anchor, position, offset}. Null while the page's head shows. */
  get place() {
    const { top } = this;
    if (top <= 0 || !this.stretches.length) return null;
    const stretch = this.stretches.findLast((one) => one.top <= top);
    const item = stretch.items?.find((one) => one.tile && stretch.top + one.y + one.height + this.sizes.gap > top + 1);
    if (item) return { anchor: item.tile.id, position: item.index, offset: top - stretch.top - item.rowTop };
    const position = (stretch.number + (top - stretch.top) / (stretch.height || 1)) * this.outline.stretchSize;
    return { anchor: 0, position: Math.min(Math.floor(position), this.outline.length - 1), offset: 0 };
  }

  /** The items that have been read, in order, each with its `top` in the whole grid. */
  *items(stretches = this.#read) {
    for (const stretch of stretches) for (const item of stretch.items ?? []) yield { ...item, top: stretch.top + item.y };
  }

  get #read() {
    return this.stretches.filter((stretch) => stretch.items);
  }

  /** At once, and exactly if that part has been read. */
  scrollTo({ anchor, position, offset = 0 }) {
    const { stretchSize } = this.outline;
    const item = this.#holding(anchor) ?? this.#find((one) => one.index === position);
    const stretch = this.stretches[Math.floor(position / stretchSize)];
    if (!stretch) return;
    const y = item ? item.top - item.y + item.rowTop : stretch.top + (stretch.height * (position % stretchSize)) / stretchSize;
    scrollBy(0, y + offset - this.top);
    this.draw();
  }

  #find(test) {
    for (const item of this.items()) if (item.tile && test(item)) return item;
  }

  #holding(id) {
    return id ? this.#find((item) => idsOf(item.tile).includes(id)) : undefined;
  }

  get isReading() {
    return this.#reading.size > 0;
  }

  /** Once the stretches near the screen have arrived. */
  async whenRead() {
    while (this.isReading) await new Promise((resume) => this.addEventListener("drawn", resume, { once: true }));
  }

  async jumpTo(place) {
    const known = place.anchor ? this.#holding(place.anchor) : this.#find((item) => item.index === place.position);
    if (known) return this.scrollTo({ ...place, position: known.index });
    const outline = await this.#outlineAround(place);
    if (!outline) return;
    this.#adopt(outline);
    this.scrollTo({ ...place, position: outline.position });
  }

  /** Reads the list again, and stays with the photos that are on screen. */
  async refresh() {
    const outline = await this.#outlineAround(this.place ?? {});
    if (!outline) return;
    const { place } = this;
    this.#adopt(outline);
    if (place) this.scrollTo({ ...place, position: Math.min(place.position, outline.length - 1) });
    this.draw();
  }

  /** Null if a later request has overtaken this one. */
  async #outlineAround({ anchor = 0, position = 0 }) {
    const turn = ++this.#turn;
    const outline = await getJson(this.url("", { anchor, position }));
    return turn === this.#turn ? outline : null;
  }

  #adopt(outline) {
    this.outline = outline;
    this.stretches = Array.from({ length: Math.ceil(outline.length / outline.stretchSize) }, (_, number) => ({ number }));
    for (const data of outline.stretches) if (this.stretches[data.number]) this.stretches[data.number].data = data;
    this.#layOut();
    this.dispatchEvent(new Event("outline"));
  }

  #layOut() {
    this.sizes = measures(this.holder.clientWidth);
    const read = this.stretches.filter((stretch) => stretch.data);
    for (const stretch of read) Object.assign(stretch, layOut(stretch.data, this.outline.byDate, this.sizes));
    const total = (measure) => read.reduce((sum, stretch) => sum + measure(stretch), 0);
    const perTile = total((stretch) => stretch.height) / (total((stretch) => stretch.items.filter(({ tile }) => tile).length) || 1) || 40;
    const { length, stretchSize } = this.outline;
    for (const stretch of this.stretches) {
      const tiles = Math.min(stretchSize, length - stretch.number * stretchSize);
      if (!stretch.data) stretch.height = Math.ceil(tiles * Math.min(perTile, TALLEST / length));
    }
    this.#placeStretches();
  }

  #placeStretches() {
    let top = 0;
    for (const stretch of this.stretches) {
      stretch.top = top;
      top += stretch.height;
    }
    this.holder.style.height = `${top}px`;
  }

  #resize() {
    const { place } = this;
    if (this.holder.clientWidth !== this.sizes.width) {
      this.#layOut();
      if (place) this.scrollTo(place);
    }
    this.draw();
  }

  #near(margin) {
    const { top } = this;
    return this.stretches.filter((stretch) => stretch.top + stretch.height >= top - margin && stretch.top <= top + innerHeight + margin);
  }

  async #readStretch(stretch) {
    this.#reading.add(stretch);
    try {
      const data = await getJson(this.url(`${stretch.number}/`));
      if (!this.stretches.includes(stretch)) return;
      if (data.count === this.outline.count && data.length === this.outline.length) this.#fill(stretch, data);
      else await this.refresh();
    } catch (error) {
      showError(error);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    } finally {
      this.#reading.delete(stretch);
      this.draw();
    }
  }

  #fill(stretch, data) {
    const visible = this.#near(0);
    const steady = visible.find((one) => one.items) ?? visible[0];
    const atEnd = !visible.some((one) => one.items) && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    const before = steady?.top - this.top;
    Object.assign(stretch, { data }, layOut(data, this.outline.byDate, this.sizes));
    const byDistance = this.#read.sort((a, b) => Math.abs(a.number - stretch.number) - Math.abs(b.number - stretch.number));
    for (const far of byDistance.slice(STRETCHES_KEPT)) Object.assign(far, { data: null, items: null });
    this.#placeStretches();
    const shift = atEnd ? this.holder.offsetHeight : steady?.top - this.top - before;
    if (Math.abs(shift) >= 1) scrollBy(0, shift);
  }

  draw() {
    const { top } = this;
    const wanted = new Map();
    for (const stretch of this.#near(DRAWN_BEYOND)) {
      const [from, to] = [Math.max(stretch.top, top - DRAWN_BEYOND), Math.min(stretch.top + stretch.height, top + innerHeight + DRAWN_BEYOND)];
      if (!stretch.items) wanted.set(`stretch ${stretch.number}`, { x: 0, top: stretch.top, width: this.sizes.width, height: stretch.height });
      for (const item of this.items([stretch])) {
        if (item.top + item.height >= from && item.top <= to) wanted.set(this.#keyOf(item), item);
      }
    }
    for (const [key, made] of this.#drawn) {
      if (wanted.has(key)) continue;
      // Without its address, a picture that was scrolled past stops loading.
      made.querySelector("img")?.removeAttribute("src");
      made.remove();
      this.#drawn.delete(key);
    }
    let next = this.holder.firstChild;
    for (const [key, item] of wanted) {
      const made = this.#elementFor(key, item);
      if (made === next) next = next.nextSibling;
      else this.holder.insertBefore(made, next);
    }
    for (const stretch of [...this.#near(0), ...this.#near(READ_BEYOND)]) {
      if (!stretch.items && !this.#reading.has(stretch) && this.#reading.size < READS_AT_ONCE) this.#readStretch(stretch);
    }
    this.dispatchEvent(new Event("drawn"));
  }

  #keyOf({ tile, heading, undated, width }) {
    return tile ? `${tile.id} ${tile.version}` : `heading ${heading} ${undated} ${width} ${this.outline.matches[heading]}`;
  }

  #elementFor(key, item) {
    const { library, params } = this.holder.dataset;
    let made = this.#drawn.get(key);
    if (!made) {
      if (item.tile) made = tileFor(item.tile, library, params);
      else made = "heading" in item ? headingFor(item, this.outline.matches) : element("div", { class: "waiting" });
      this.#drawn.set(key, made);
    } else if (made.item.tile !== item.tile) showBadges(made, item.tile);
    if (["x", "top", "width", "height"].some((measure) => made.item?.[measure] !== item[measure])) {
      Object.assign(made.style, { left: `${item.x}px`, top: `${item.top}px`, width: `${item.width}px`, height: `${item.height}px` });
    }
    made.item = item;
    return made;
  }
}
