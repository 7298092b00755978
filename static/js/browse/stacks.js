// Opening and folding stacks, and asking before photos that are out of sight are taken away.

import { byId, counted, isTyping } from "../elements.js";
import { inTurn } from "../requests.js";
import { showError } from "../toasts.js";
import { holdKeys, keyOf } from "./keys.js";
import { idsOf } from "./tiles.js";

// They travel in the address of each request.
const MOST_OPEN = 100;
const YEAR = 365 * 86_400;

export function connectStacks(grid, cursor, selection) {
  // In its turn, so that the photo on top reflects the marks that are on their way.
  const reloadThen = (then) => holdKeys(inTurn(() => grid.refresh(), { writes: false }).then(then, showError));

  function toggle({ item: { tile } }) {
    const ids = (tile.stack ?? tile.frameOf)?.ids;
    if (!ids) return;
    const others = grid.opened.filter((id) => !ids.includes(id));
    grid.opened = tile.stack ? [...others, ids[0]].slice(-MOST_OPEN) : others;
    reloadThen(async () => {
      if (!cursor.tileWith(ids[0])) await grid.jumpTo({ anchor: ids[0] }).catch(showError);
      cursor.goTo(cursor.tileWith(ids[0]));
    });
  }

  grid.holder.addEventListener("click", (event) => {
    if (!event.target.closest(".stack-count")) return;
    event.stopPropagation();
    if (event.detail < 2) toggle(event.target.closest(".tile"));
  }, { capture: true });
  document.addEventListener("keydown", (event) => {
    if (keyOf(event) === "b" && !event.repeat && !isTyping(event) && cursor.tile) toggle(cursor.tile);
  });

  const stacking = byId("stacking");
  stacking?.addEventListener("click", () => {
    const wanted = stacking.ariaPressed !== "true";
    stacking.ariaPressed = wanted;
    document.cookie = `stacks=${wanted ? "on" : "off"}; path=/; max-age=${YEAR}; samesite=lax`;
    reloadThen();
  });

  askBeforeRemoving(grid, selection);
}

function askBeforeRemoving(grid, selection) {
  // The photos that had a tile of their own when they were last drawn.
  const seen = new Set();
  const noted = new WeakSet();
  grid.addEventListener("drawn", () => {
    for (const { item: { tile } } of grid.holder.querySelectorAll(".tile")) {
      if (noted.has(tile)) continue;
      noted.add(tile);
      for (const id of idsOf(tile)) seen[id === tile.id ? "add" : "delete"](id);
    }
  });

  byId("selection").addEventListener("click", async (event) => {
    const button = event.target.closest('[data-do="trash"], [data-do="hide"][value="1"]');
    if (!button || grid.outline.length === grid.outline.count) return;
    if (!selection.isGrowing && [...selection.ids].every((id) => seen.has(id))) return;
    event.preventDefault();
    await selection.chosen;
    const [agree, photos] = [byId("remove-stacked"), counted(selection.ids.size, "photo")];
    Object.assign(agree, { value: button.value }).dataset.do = button.dataset.do;
    agree.textContent = button.dataset.do === "trash" ? `Move ${photos} to the trash` : `Hide ${photos}`;
    byId("stacked-dialog").showModal();
  });
}
