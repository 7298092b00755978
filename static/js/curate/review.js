// Answering a grid of suggestions by click or key. A photo's answer is its hidden field's name.

import { isTyping } from "../elements.js";
import { csrfToken } from "../requests.js";
import { keptInTab } from "../storage.js";
import { arrowStep, closer, lookCloser } from "./tiles.js";

const NEXT = { unanswered: "confirmed", confirmed: "rejected", rejected: "unanswered" };
const SPOKEN = { unanswered: "not answered", confirmed: "right", rejected: "wrong" };
// A second press meant for the last batch must not answer one that nobody has seen.
const SETTLING_MS = 400;
const BATCHES_KEPT = 20;

const address = location.pathname + location.search;
const form = () => document.getElementById("review");
const tiles = (batch = form()) => [...batch.querySelectorAll(".questions > li")];
const answerOf = (tile) => tile.querySelector("input").name;
const current = () => form().querySelector(".picture[tabindex='0']")?.parentElement;
const photoOf = (tile) => tile.querySelector("input").value;
const marked = (batch) => tiles(batch).filter((tile) => answerOf(tile) !== "unanswered");
// The tiles that are marked and not saved. They outlast Back, reload and Undo.
const unsavedOn = (page) => keptInTab(`marks on ${page}`);
const unsaved = unsavedOn(address);
const marksOf = (batch) => ({ since: batch.elements.since.value, tiles: marked(batch).map((tile) => tile.outerHTML) });
// Each saved batch as it stood, with the address that undoes it.
const batches = keptInTab("reviewed batches", []);
// Whether this page came in place of a batch, as when review goes on to the next keyword.
const wentOn = keptInTab("review went on", false);
let sent = null;
let arrived = wentOn.get() ? performance.now() : -Infinity;
wentOn.set(false);
let byKey = false;

function say(tile, answer) {
  if (form().matches(".htmx-request")) return;
  tile.querySelector("input").name = tile.dataset.answer = answer;
  for (const button of tile.querySelectorAll("[data-say]")) button.ariaPressed = button.dataset.say === answer;
  noteMarks();
  document.getElementById("said").textContent = `${tile.querySelector("img").alt}: ${SPOKEN[answer]}`;
}

function noteMarks() {
  const { length } = marked();
  for (const rest of form().querySelectorAll("[data-rest]")) rest.textContent = length ? "the rest" : "all";
  document.getElementById("save").textContent = length ? `Save ${length}` : "Skip";
  unsaved.set(length ? marksOf(form()) : null);
}

const parsed = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;

function restoreMarks() {
  const [kept, list] = [unsaved.get(), form().querySelector(".questions")];
  if (!list) return;
  for (const tile of kept?.tiles.map(parsed).reverse() ?? []) {
    const twin = tiles().find((one) => photoOf(one) === photoOf(tile));
    if (twin) twin.replaceWith(tile);
    else list.prepend(tile);
  }
  // The marks are as old as the page that they were made on.
  if (kept) form().elements.since.value = Math.min(kept.since, form().elements.since.value);
  tiles().forEach((tile, place) => (tile.querySelector(".picture").tabIndex = place ? -1 : 0));
  noteMarks();
}

function focus(tile) {
  if (!tile) return;
  current().querySelector(".picture").tabIndex = -1;
  Object.assign(tile.querySelector(".picture"), { tabIndex: 0 }).focus();
}

document.addEventListener("click", ({ target, detail }) => {
  const tile = target.closest(".questions > li");
  if (!tile) return;
  byKey = detail === 0;
  focus(tile);
  const wanted = target.closest("[data-say]")?.dataset.say;
  if (target.closest(".closer")) lookCloser(tile.querySelector(".picture"));
  else if (wanted) say(tile, wanted === answerOf(tile) ? "unanswered" : wanted);
  else say(tile, NEXT[answerOf(tile)]);
});

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (closer.open && ["z", "y", "n"].includes(key)) {
    closer.close();
    if (key === "z") return;
  } else if (isTyping(event) || !current()) return;
  // Enter on a link or another button is that one's.
  if (key === "enter" && !event.target.matches("body, .picture")) return;

  const all = tiles();
  const place = all.indexOf(current());
  const step = arrowStep(key, all);
  const answer = { y: "confirmed", n: "rejected" }[key];
  const button = [...form().querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
  if (step) focus(event.target.matches(".picture") ? all[place + step] : all[place]);
  else if (answer) {
    say(all[place], answer);
    focus(all[place + 1]);
  } else if (key === "z") lookCloser(all[place].querySelector(".picture"));
  else if (!button) return;
  else if (!event.repeat) button.click();
  byKey = true;
  event.preventDefault();
});

document.addEventListener("htmx:confirm", (event) => {
  if (performance.now() - arrived < SETTLING_MS) event.preventDefault();
});

function welcomeBatch() {
  arrived = performance.now();
  scrollTo(0, 0);
  if (byKey) focus(current());
}

document.addEventListener("htmx:configRequest", () => (sent = form().outerHTML));
document.addEventListener("toast", ({ detail: { undo } }) => {
  if (undo) batches.set([...batches.get(), { undo, page: address, html: sent }].slice(-BATCHES_KEPT));
});
// What follows may be another keyword's page rather than a batch.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
  if (xhr.status === 200) unsaved.set(null);
  if (xhr.getResponseHeader("HX-Redirect")) wentOn.set(true);
});
document.addEventListener("htmx:afterSwap", welcomeBatch);

document.addEventListener("undone", (event) => {
  const batch = batches.get().find(({ undo }) => undo === event.detail.url);
  if (!batch) return;
  // Review has gone on to another keyword. The reload that follows leads back.
  if (batch.page !== address) {
    unsavedOn(batch.page).set(marksOf(parsed(batch.html)));
    return history.replaceState(null, "", batch.page);
  }
  event.preventDefault();
  form().replaceWith(parsed(batch.html));
  form().elements.csrfmiddlewaretoken.value = csrfToken;
  window.htmx.process(form());
  restoreMarks();
  welcomeBatch();
});

restoreMarks();
