// Starts a page that has a grid, keeps it up to date, and remembers where it was scrolled to.

import { counted, isTyping } from "../elements.js";
import { cameBack } from "../requests.js";
import { showError } from "../toasts.js";
import { connectActions } from "./actions.js";
import { connectArranging } from "./arranging.js";
import { Grid } from "./grid.js";
import { connectMonths } from "./months.js";
import { Selection } from "./selection.js";

const MOST_EXAMPLES = 200;
const CARRIED_PLACE = "place on the next page";
const byId = (id) => document.getElementById(id);

const grid = new Grid(byId("grid"), JSON.parse(byId("outline").textContent));
const selection = new Selection(grid);
const months = connectMonths(grid);
connectArranging(grid, selection);
const refresh = () => grid.refresh().catch(showError);

grid.addEventListener("outline", () => {
  const { count, exact } = grid.outline;
  byId("count").textContent = count ? `${exact ? "" : "More than "}${counted(count, "photo")}` : "";
  for (const part of document.querySelectorAll("[data-with-photos]")) part.hidden = !count;
  for (const part of document.querySelectorAll("[data-without-photos]")) part.hidden = count > 0;
  grid.holder.dispatchEvent(new CustomEvent("refreshed", { detail: grid.outline }));
});

connectActions(byId("selection").dataset.url, () => selection.chosen, (action, runs) => {
  // Photos that were chosen while the action was on its way are the start of the next.
  if (action !== "turn") selection.deselect(runs);
  return grid.refresh();
});
byId("zip").onsubmit = ({ target }) => void (target.elements.photos.value = selection.runs);
byId("teach")?.addEventListener("click", ({ currentTarget }) => {
  if (selection.ids.size > MOST_EXAMPLES) return showError(new Error(`Teach with at most ${MOST_EXAMPLES} photos. A few are enough.`));
  location.assign(`${currentTarget.dataset.url}?${new URLSearchParams([...selection.ids].map((id) => ["photo", id]))}`);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Delete" && !event.repeat && !isTyping(event)) document.querySelector('#selection [data-do="trash"]')?.click();
});

document.addEventListener("undone", (event) => {
  event.preventDefault();
  refresh();
});
document.addEventListener("library-status", ({ detail }) => {
  byId("main").classList.toggle("busy", detail.busy);
  // A ranked list would reshuffle under the reader as suggestions improve.
  const settled = grid.outline.byDate || grid.outline.order === "album" || !grid.outline.count;
  if (detail.revision > grid.outline.revision && settled && !selection.active) grid.refresh().catch(() => {});
});

// The browser cannot restore the position itself, as the height above it is only an estimate.
history.scrollRestoration = "manual";
let saving = null;
const remember = () => history.replaceState({ place: grid.place, scrollY }, "");
addEventListener("scroll", () => {
  clearTimeout(saving);
  saving = setTimeout(remember, 200);
}, { passive: true });
document.addEventListener("click", ({ target }) => {
  if (target.closest("a")) remember();
  if (target.closest("[data-keeps-place]")) sessionStorage.setItem(CARRIED_PLACE, JSON.stringify({ place: grid.place }));
});
addEventListener("pageshow", ({ persisted }) => persisted && refresh());

const saved = history.state ?? JSON.parse(sessionStorage.getItem(CARRIED_PLACE));
sessionStorage.removeItem(CARRIED_PLACE);
if (saved?.place) await grid.jumpTo(saved.place).catch(showError);
else if (saved) scrollTo(0, saved.scrollY);
else months.toMonth(location.hash.slice(1));
grid.draw();
if (cameBack) refresh();
