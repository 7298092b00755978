// An album's order. By hand, photos are dragged, or selected and then put before one that is picked.

import { element, isTyping } from "../elements.js";
import { inTurn, post } from "../requests.js";
import { showError, toast } from "../toasts.js";

export function connectArranging(grid, selection) {
  const bar = document.getElementById("album-order");
  if (!bar) return;
  const { holder } = grid;
  const hint = document.getElementById("placing");
  const marker = element("div", { class: "drop-marker" });
  const byHand = () => grid.outline.order === "album";
  let dragged = null;

  function send(url, fields) {
    inTurn(async () => {
      const photos = await fields.photos;
      toast(await post(url, { ...fields, photos: photos ?? [] }));
      await grid.refresh();
    }).catch(showError);
  }
  const move = (photos, side, beside = "") => send(bar.dataset.move, { photos, side, beside });

  function showOrder() {
    for (const button of bar.children) button.ariaPressed = button.value === (byHand() ? "manual" : grid.outline.order);
    for (const part of document.querySelectorAll("[data-by-hand]")) part.hidden = !byHand();
  }

  function dropAt({ target, clientX }) {
    const tile = target.closest?.(".tile");
    if (!tile || !dragged) return null;
    const box = tile.getBoundingClientRect();
    return { id: tile.dataset.id, box, after: clientX > box.left + box.width / 2 };
  }

  bar.onclick = ({ target }) => target.value && send(bar.dataset.url, { order: target.value });
  for (const button of document.querySelectorAll("[data-move-to]")) button.onclick = () => move(selection.chosen, button.dataset.moveTo);

  document.getElementById("pick-place").onclick = () => {
    hint.hidden = false;
    holder.querySelector('.tile > a[tabindex="0"]')?.focus({ preventScroll: true });
  };
  hint.querySelector("button").onclick = () => (hint.hidden = true);
  document.getElementById("stop-selecting").addEventListener("click", () => (hint.hidden = true));
  addEventListener("keydown", (event) => event.key === "Escape" && !isTyping(event) && (hint.hidden = true));
  holder.addEventListener("click", (event) => {
    const tile = event.target.closest(".tile");
    if (!selection.ids.size) hint.hidden = true;
    if (hint.hidden || !tile) return;
    event.preventDefault();
    event.stopPropagation();
    hint.hidden = true;
    move(selection.chosen, "before", tile.dataset.id);
  }, { capture: true });

  // A tile's link can be dragged as it is.
  holder.addEventListener("dragstart", ({ target }) => {
    const id = target.closest?.(".tile")?.dataset.id;
    dragged = !id || !byHand() ? null : selection.ids.has(Number(id)) ? selection.runs : id;
  });
  holder.addEventListener("dragover", (event) => {
    const drop = dropAt(event);
    if (!drop) return marker.remove();
    event.preventDefault();
    const { left, right, top, height } = drop.box;
    Object.assign(marker.style, { left: `${drop.after ? right : left - 4}px`, top: `${top}px`, height: `${height}px` });
    document.body.append(marker);
  });
  holder.addEventListener("drop", (event) => {
    const drop = dropAt(event);
    if (!drop) return;
    event.preventDefault();
    move(dragged, drop.after ? "after" : "before", drop.id);
    stopDragging();
  });
  function stopDragging() {
    dragged = null;
    marker.remove();
  }
  holder.addEventListener("dragend", stopDragging);

  grid.addEventListener("outline", showOrder);
  showOrder();
}
