// Marking photos in the grid: the selection, or without one the photo under the cursor.

import { isTyping } from "../elements.js";
import { toast } from "../toasts.js";
import { holdKeys } from "./keys.js";
import { forgetMarks, justOne, markForClick, markForKey, setMark, showMarks } from "./marks.js";
import { showBadges } from "./tiles.js";

/**
 * The list is not read again after a mark: a photo that left it would put another under the next key.
 * Returns whether someone is in the middle of culling, and so must not be disturbed.
 */
export function connectCulling(grid, cursor, selection) {
  const bar = document.getElementById("marks");
  if (!bar) return () => false;
  const { url } = document.getElementById("selection").dataset;
  let hasMarked = false;

  function advance() {
    const alone = selection.ids.size === 1 && cursor.tileWith([...selection.ids][0]);
    if (alone) {
      cursor.rest(alone);
      cursor.move("ArrowRight", ({ item }) => selection.replace([item.tile.id]));
    } else if (!selection.ids.size) cursor.move("ArrowRight");
  }

  function give(mark) {
    if (selection.isGrowing) return holdKeys(selection.chosen.then(() => give(mark)));
    if (selection.ids.size) setMark(url, mark, { ids: new Set(selection.ids), runs: selection.runs, photos: selection.photos });
    else if (cursor.tile) setMark(url, mark, justOne(cursor.tile.item.tile));
    else return toast({ message: "Move to a photo with the arrow keys, or select some" });
    hasMarked = true;
    if (mark.advances) advance();
  }

  document.addEventListener("keydown", (event) => {
    const mark = !event.repeat && !isTyping(event) && markForKey(event);
    if (mark) give(mark);
  });
  bar.addEventListener("click", (event) => {
    const mark = markForClick(event);
    if (mark) give(mark);
  });

  function showBar() {
    bar.hidden = !selection.ids.size;
    showMarks(bar, selection.photos);
  }
  selection.addEventListener("change", showBar);
  document.addEventListener("marked", () => {
    for (const tile of grid.holder.querySelectorAll(".tile")) showBadges(tile, tile.item.tile);
    showBar();
  });
  grid.addEventListener("outline", () => {
    hasMarked = false;
    forgetMarks(grid.outline.revision);
    showBar();
  });
  return () => hasMarked && Boolean(cursor.tile);
}
