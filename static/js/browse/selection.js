// Choosing photos in the grid: by click, shift-click, long press, day, keyboard, or all at once.
// A folded stack is chosen whole.

import { isTyping } from "../elements.js";
import { getJson, inTurn } from "../requests.js";
import { showError } from "../toasts.js";
import { keyOf } from "./keys.js";
import { idsOf } from "./tiles.js";

/** As the server takes them: "3,7-120,122". */
function runsOf(ids) {
  const runs = [];
  for (const id of Float64Array.from(ids).sort()) {
    if (runs.at(-1)?.[1] === id - 1) runs.at(-1)[1] = id;
    else runs.push([id, id]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join();
}

/** Event: `change`. */
export class Selection extends EventTarget {
  ids = new Set();
  active = false;
  // Photos that left the list while they were selected. Choosing anew forgets them.
  #departed = new Set();
  // The tile that a range starts from.
  #last = null;
  // While the server is asked which photos a day, a range or all of them are.
  #growing = null;

  constructor(grid, cursor) {
    super();
    Object.assign(this, { grid, cursor });
    grid.addEventListener("drawn", () => this.#showTicks());
    grid.holder.addEventListener("click", (event) => this.#clicked(event));
    grid.holder.addEventListener("contextmenu", (event) => {
      const tile = event.target.closest(".tile");
      if (!tile || !matchMedia("(hover: none)").matches) return;
      event.preventDefault();
      this.#toggle(tile.item.tile);
    });
    document.addEventListener("keydown", (event) => isTyping(event) || this.#pressed(event));
    document.getElementById("start-selecting").onclick = () => this.#show(true);
    document.getElementById("stop-selecting").onclick = () => this.clear();
    document.getElementById("select-all").onclick = () => this.#selectAll();
  }

  get runs() {
    return runsOf(this.ids);
  }

  /** `runs`, or a promise of them if photos that were asked for have yet to be added. */
  get chosen() {
    return this.#growing?.then(() => this.runs) ?? this.runs;
  }

  get isGrowing() {
    return Boolean(this.#growing);
  }

  /** The tiles of all the selected photos; none if any is folded away or has not been read. */
  get photos() {
    const tiles = [...this.grid.items()].map(({ tile }) => tile).filter((tile) => tile && this.ids.has(tile.id));
    return tiles.length === this.ids.size ? tiles : [];
  }

  clear() {
    this.replace([]);
  }

  replace(ids) {
    this.#growing = this.#last = null;
    this.ids.clear();
    this.#choose(ids, true);
  }

  /** Takes out the photos that have left the list, and puts back those that have returned to it. */
  async reconcile() {
    const asked = [...this.ids, ...this.#departed];
    if (!asked.length) return;
    const { ids } = await getJson(this.grid.url("absent/"), { method: "POST", body: new URLSearchParams({ photos: runsOf(asked) }) });
    const absent = new Set(ids);
    const returned = [...this.#departed].filter((id) => !absent.has(id));
    const gone = ids.filter((id) => this.ids.has(id));
    for (const id of returned) this.#departed.delete(id);
    for (const id of gone) this.#departed.add(id);
    if (returned.length) this.#set(returned, true);
    if (gone.length) this.#set(gone, false);
  }

  #choose(ids, selected) {
    this.#departed.clear();
    this.#set(ids, selected);
  }

  #set(ids, selected) {
    for (const id of ids) this.ids[selected ? "add" : "delete"](id);
    if (!this.ids.size) this.#last = null;
    this.#show(this.ids.size > 0);
  }

  #flip(ids) {
    this.#choose(ids, !ids.every((id) => this.ids.has(id)));
  }

  /** Hands the list's ids to `take`, unless the selection is cleared first. */
  #withListed(params, take) {
    // In its turn, as marks that are on their way can change what the list holds.
    const asked = inTurn(() => getJson(this.grid.url("ids/", params)), { writes: false });
    const growing = Promise.all([asked, this.#growing]).then(([{ ids }]) => this.#growing && take(ids));
    this.#growing = growing;
    const settle = () => this.#growing === growing && (this.#growing = null);
    growing.then(settle, settle);
    growing.catch(showError);
  }

  #selectAll() {
    this.#withListed({ complete: 1 }, (ids) => this.#choose(ids, true));
  }

  #toggle(tile) {
    this.#last = tile;
    this.#flip(idsOf(tile));
  }

  #extendTo(tile) {
    const ends = [this.#last, tile];
    const read = [...this.grid.items()].filter((item) => item.tile);
    const [one, other] = ends.map((end) => read.findIndex((item) => idsOf(item.tile).includes(end.id))).sort((a, b) => a - b);
    const between = read.slice(one, other + 1);
    const allRead = one >= 0 && between.every(({ index }, place) => !place || index <= between[place - 1].index + 1);
    this.#last = tile;
    if (allRead) return this.#choose(between.flatMap((item) => idsOf(item.tile)), true);
    this.#withListed({}, (ids) => {
      const [from, to] = ends.map((end) => ids.indexOf(end.id)).sort((a, b) => a - b);
      this.#choose(from < 0 ? idsOf(tile) : ids.slice(from, to + 1).concat(...ends.map(idsOf)), true);
    });
  }

  #pick({ item: { tile } }, { shiftKey }) {
    if (shiftKey && this.#last) this.#extendTo(tile);
    else this.#toggle(tile);
  }

  #clicked(event) {
    const { day, span } = event.target.dataset;
    if (day) return this.#withListed({ day, span }, (ids) => this.#flip(ids));
    const tile = event.target.closest(".tile");
    if (tile && (this.active || event.shiftKey || event.target.closest("button"))) {
      event.preventDefault();
      this.cursor.rest(tile);
      this.#pick(tile, event);
    }
  }

  #pressed(event) {
    const [key, { tile }] = [keyOf(event), this.cursor];
    if (key === "Escape") this.clear();
    else if (key === "Ctrl+a") this.#selectAll();
    else if (tile && key === " ") this.#pick(tile, event);
    else if (tile && key.startsWith("Arrow")) this.#move(tile, event);
    // Up and down go on scrolling the page.
    else if (key === "ArrowLeft" || key === "ArrowRight") this.cursor.enter();
    else return;
    event.preventDefault();
  }

  #move(from, event) {
    this.cursor.move(event.key, (next) => {
      if (!event.shiftKey) return;
      this.#last = from.item.tile;
      this.#pick(next, event);
    });
  }

  #show(active) {
    this.active = active;
    document.getElementById("selection").hidden = !active;
    document.querySelector(".topbar").inert = active;
    document.getElementById("selection-actions").disabled = !this.ids.size;
    document.getElementById("selected-count").textContent = `${this.ids.size.toLocaleString("en-GB")} selected`;
    this.grid.holder.classList.toggle("selecting", active);
    this.#showTicks();
    this.dispatchEvent(new Event("change"));
  }

  #showTicks() {
    for (const tile of this.grid.holder.querySelectorAll(".tile")) {
      const ids = idsOf(tile.item.tile);
      const count = this.ids.size && ids.filter((id) => this.ids.has(id)).length;
      const checked = count === ids.length ? "true" : count ? "mixed" : "false";
      if (tile.lastChild.ariaChecked !== checked) tile.lastChild.ariaChecked = checked;
      if (!tile.item.tile.stack) continue;
      tile.querySelector(".stack-count span").dataset.selected = { true: "All ", mixed: `${count} of `, false: "" }[checked];
    }
  }
}
