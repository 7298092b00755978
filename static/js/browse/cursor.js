// The tile that has the focus. The grid is one stop for Tab, which could otherwise never get past it.

import { holdKeys } from "./keys.js";
import { idsOf } from "./tiles.js";

const isOnward = (key) => key === "ArrowRight" || key === "ArrowDown";

function neighbourOf(tile, key) {
  const tiles = [...tile.parentNode.querySelectorAll(".tile")];
  const place = tiles.indexOf(tile);
  const onward = isOnward(key) ? tiles.slice(place + 1) : tiles.slice(0, place).reverse();
  if (key === "ArrowLeft" || key === "ArrowRight") return onward[0];
  const rowTop = onward.find((other) => other.item.top !== tile.item.top)?.item.top;
  const distance = ({ item }) => Math.abs(item.x + item.width / 2 - tile.item.x - tile.item.width / 2);
  return onward.filter((other) => other.item.top === rowTop).sort((a, b) => distance(a) - distance(b))[0];
}

export class Cursor {
  constructor(grid) {
    this.grid = grid;
    grid.addEventListener("drawn", () => this.#keepOneTabStop());
    grid.holder.addEventListener("focusin", () => this.#keepOneTabStop());
    grid.addEventListener("outline", () => {
      const item = this.tile?.item;
      if (item) grid.addEventListener("drawn", () => this.#recover(item), { once: true });
    });
  }

  /** The element, or null while the focus is elsewhere. */
  get tile() {
    return document.activeElement?.closest(".tile") ?? null;
  }

  get #tiles() {
    return [...this.grid.holder.querySelectorAll(".tile")];
  }

  tileWith(id) {
    return this.#tiles.find(({ item }) => idsOf(item.tile).includes(id));
  }

  get #firstOnScreen() {
    const [tiles, { top }] = [this.#tiles, this.grid];
    return tiles.find((tile) => tile.item.top >= top) ?? tiles[0];
  }

  #keepOneTabStop() {
    const stop = this.tile ?? this.#firstOnScreen;
    for (const tile of this.#tiles) {
      const order = tile === stop ? 0 : -1;
      if (tile.firstChild.tabIndex !== order) tile.firstChild.tabIndex = order;
    }
  }

  /** After the list has been read anew: stays on its photo, or else on the one that took its place. */
  #recover({ tile, index }) {
    if (!this.tile) this.rest(this.tileWith(tile.id) ?? this.#tiles.findLast(({ item }) => item.index <= index));
  }

  /** Without scrolling. */
  rest(tile) {
    tile?.firstChild.focus({ preventScroll: true });
  }

  goTo(tile) {
    if (!tile) return;
    this.rest(tile);
    tile.scrollIntoView({ block: "nearest" });
    this.grid.draw();
  }

  enter() {
    this.goTo(this.#firstOnScreen);
  }

  /** `arrived(tile)` is called unless the list ends there. Later keys wait for a part that is not read yet. */
  move(key, arrived = () => {}) {
    const step = () => {
      const next = this.tile && neighbourOf(this.tile, key);
      this.goTo(next);
      if (next) arrived(next);
    };
    const { index } = this.tile.item;
    const atEnd = isOnward(key) ? index === this.grid.outline.length - 1 : index === 0;
    if (atEnd || !this.grid.isReading || neighbourOf(this.tile, key)) step();
    else holdKeys(this.grid.whenRead().then(step));
  }
}
