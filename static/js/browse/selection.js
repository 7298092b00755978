// Choosing photos in the grid: by click, shift-click, long press, day, keyboard, or all at once.

import { isTyping } from "../elements.js";
import { getJson } from "../requests.js";
import { showError } from "../toasts.js";
import { keepOneTabStop, neighbourOf } from "./focus.js";

export class Selection {
  ids = new Set();
  active = false;
  #last = null;
  // While the server is asked which photos a day, a range or all of them are.
  #growing = null;

  constructor(grid) {
    this.grid = grid;
    grid.addEventListener("drawn", () => this.#showTicks());
    keepOneTabStop(grid);
    grid.holder.addEventListener("click", (event) => this.#clicked(event));
    grid.holder.addEventListener("contextmenu", (event) => {
      const tile = event.target.closest(".tile");
      if (!tile || !matchMedia("(hover: none)").matches) return;
      event.preventDefault();
      this.#toggle(tile.item.tile.id);
    });
    document.addEventListener("keydown", (event) => isTyping(event) || this.#pressed(event));
    document.getElementById("start-selecting").onclick = () => this.#show(true);
    document.getElementById("stop-selecting").onclick = () => this.clear();
    document.getElementById("select-all").onclick = () => this.#selectAll();
  }

  /** As the server takes it: "3,7-120,122". */
  get runs() {
    const runs = [];
    for (const id of Float64Array.from(this.ids).sort()) {
      if (runs.at(-1)?.[1] === id - 1) runs.at(-1)[1] = id;
      else runs.push([id, id]);
    }
    return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join();
  }

  /** `runs`, or a promise of them if photos that were asked for have yet to be added. */
  get chosen() {
    return this.#growing?.then(() => this.runs) ?? this.runs;
  }

  clear() {
    this.#growing = null;
    this.ids.clear();
    this.#last = null;
    this.#show(false);
  }

  deselect(runs) {
    for (const run of runs.split(",")) {
      const [first, last = first] = run.split("-").map(Number);
      for (let id = first; id <= last; id++) this.ids.delete(id);
    }
    if (!this.ids.has(this.#last)) this.#last = null;
    this.#show(this.ids.size > 0);
  }

  #set(ids, selected) {
    for (const id of ids) this.ids[selected ? "add" : "delete"](id);
    this.#show(this.ids.size > 0);
  }

  /** Hands the list's ids to `take`, unless the selection is cleared first. */
  #withListed(params, take) {
    const asked = getJson(this.grid.url("ids/", params));
    const growing = Promise.all([asked, this.#growing]).then(([{ ids }]) => this.#growing && take(ids));
    this.#growing = growing;
    growing.catch(showError).finally(() => this.#growing === growing && (this.#growing = null));
  }

  #selectAll() {
    this.#withListed({ complete: 1 }, (ids) => this.#set(ids, true));
  }

  #selectDay({ day, span }) {
    this.#withListed({ day, span }, (ids) => this.#set(ids, !ids.every((id) => this.ids.has(id))));
  }

  #toggle(id) {
    this.#last = id;
    this.#set([id], !this.ids.has(id));
  }

  #extendTo(id) {
    const ends = [this.#last, id];
    const read = [...this.grid.items()].filter((item) => item.tile);
    const [one, other] = ends.map((end) => read.findIndex((item) => item.tile.id === end));
    const allRead = one >= 0 && read[one].index - read[other].index === one - other;
    const takeRange = (ids) => {
      const [from, to] = ends.map((end) => ids.indexOf(end)).sort((a, b) => a - b);
      this.#set(from < 0 ? [id] : ids.slice(from, to + 1), true);
    };
    this.#last = id;
    if (allRead) takeRange(read.map((item) => item.tile.id));
    else this.#withListed({}, takeRange);
  }

  #choose(tile, { shiftKey }) {
    if (shiftKey && this.#last) this.#extendTo(tile.item.tile.id);
    else this.#toggle(tile.item.tile.id);
  }

  #clicked(event) {
    if (event.target.dataset.day) return this.#selectDay(event.target.dataset);
    const tile = event.target.closest(".tile");
    if (tile && (this.active || event.shiftKey || event.target.closest("button"))) {
      event.preventDefault();
      this.#choose(tile, event);
    }
  }

  #pressed(event) {
    const tile = event.target.closest(".tile");
    if (event.key === "Escape") this.clear();
    else if (event.key === "a" && (event.ctrlKey || event.metaKey)) this.#selectAll();
    else if (tile && [" ", "x", "X"].includes(event.key)) this.#choose(tile, event);
    else if (tile && event.key.startsWith("Arrow") && !event.altKey && !event.metaKey) this.#move(tile, event);
    else return;
    event.preventDefault();
  }

  #move(tile, event) {
    const next = neighbourOf(tile, event.key);
    if (!next) return;
    next.firstChild.focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest" });
    this.grid.draw();
    if (!event.shiftKey) return;
    this.#last = tile.item.tile.id;
    this.#choose(next, event);
  }

  #show(active) {
    this.active = active;
    document.getElementById("selection").hidden = !active;
    document.querySelector(".topbar").inert = active;
    document.getElementById("selection-actions").disabled = !this.ids.size;
    document.getElementById("selected-count").textContent = `${this.ids.size.toLocaleString("en-GB")} selected`;
    this.grid.holder.classList.toggle("selecting", active);
    this.#showTicks();
  }

  #showTicks() {
    for (const tile of this.grid.holder.querySelectorAll(".tile")) {
      const checked = String(this.ids.has(tile.item.tile.id));
      if (tile.lastChild.ariaChecked !== checked) tile.lastChild.ariaChecked = checked;
    }
  }
}
