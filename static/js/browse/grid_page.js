// Starts a page that has a grid, keeps it up to date, and remembers where it was scrolled to.

import { byId, counted } from "../elements.js";
import { cameBack } from "../requests.js";
import { showError } from "../toasts.js";
import { connectArranging } from "./arranging.js";
import { connectCulling } from "./culling.js";
import { Cursor } from "./cursor.js";
import { Grid } from "./grid.js";
import { connectMonths } from "./months.js";
import { Selection } from "./selection.js";
import { connectSelectionActions } from "./selection_actions.js";
import { connectStacks } from "./stacks.js";

const CARRIED_PLACE = "place on the next page";
// Browsers limit what an entry of the history can hold.
const MOST_REMEMBERED = 50_000;

const grid = new Grid(byId("grid"), JSON.parse(byId("outline").textContent));
const cursor = new Cursor(grid);
const selection = new Selection(grid, cursor);
const months = connectMonths(grid);
const isCulling = connectCulling(grid, cursor, selection);
const catchUp = connectSelectionActions(grid, cursor, selection);
connectArranging(grid, selection);
connectStacks(grid, cursor, selection);

grid.addEventListener("outline", () => {
  const { count, exact } = grid.outline;
  byId("count").textContent = count ? `${exact ? "" : "More than "}${counted(count, "photo")}` : "";
  for (const part of document.querySelectorAll("[data-with-photos]")) part.hidden = !count;
  for (const part of document.querySelectorAll("[data-without-photos]")) part.hidden = count > 0;
  grid.holder.dispatchEvent(new CustomEvent("refreshed", { detail: grid.outline }));
});

document.addEventListener("library-status", ({ detail }) => {
  byId("main").classList.toggle("busy", detail.busy);
  // A ranked list would reshuffle under the reader as suggestions improve.
  const settled = grid.outline.byDate || grid.outline.order === "album" || !grid.outline.count;
  if (detail.revision > grid.outline.revision && settled && !selection.active && !isCulling()) grid.refresh().catch(() => {});
});

// The browser cannot restore the position itself, as the height above it is only an estimate.
history.scrollRestoration = "manual";
let saving = null;
function remember() {
  const selected = selection.ids.size <= MOST_REMEMBERED ? [...selection.ids] : [];
  history.replaceState({ place: grid.place, scrollY, opened: grid.opened, selected, cursor: cursor.tile?.item.tile.id }, "");
}
function rememberSoon() {
  clearTimeout(saving);
  saving = setTimeout(remember, 200);
}
addEventListener("scroll", rememberSoon, { passive: true });
selection.addEventListener("change", rememberSoon);
grid.addEventListener("outline", rememberSoon);
addEventListener("beforeunload", remember);
document.addEventListener("click", ({ target }) => {
  if (target.closest("a")) remember();
  if (target.closest("[data-keeps-place]")) sessionStorage.setItem(CARRIED_PLACE, JSON.stringify({ place: grid.place }));
});
addEventListener("pageshow", ({ persisted }) => persisted && catchUp());

const saved = history.state ?? JSON.parse(sessionStorage.getItem(CARRIED_PLACE));
sessionStorage.removeItem(CARRIED_PLACE);
grid.opened = saved?.opened ?? [];
if (saved?.selected?.length) selection.replace(saved.selected);
// The page came with its stacks folded.
if (grid.opened.length) await grid.refresh().catch(showError);
if (saved?.place) await grid.jumpTo(saved.place).catch(showError);
else if (saved) scrollTo(0, saved.scrollY);
else months.toMonth(location.hash.slice(1));
grid.draw();
if (!cursor.tile) cursor.rest(cursor.tileWith(saved?.cursor));
if (cameBack || selection.active) catchUp();
