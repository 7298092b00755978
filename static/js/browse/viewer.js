// The viewer. Stepping replaces the address, so that Back always leads to the list.
//
// A step shows the next picture at once and then fetches its panel. Keys that are pressed meanwhile wait
// for that, in order, so they do what they would have done on a fast link.

import { element, isTyping } from "../elements.js";
import { connectFaces, stopDrawing, toggleOutlines } from "../people/naming.js";
import { showOutlines } from "../people/outlines.js";
import { getText, inTurn } from "../requests.js";
import { asksToUndo, showError, undoLast } from "../toasts.js";
import { connectPlayer, stopPlayer } from "../video/player.js";
import { connectSwiping } from "../video/swiping.js";
import { connectActions } from "./actions.js";
import { restoreDrafts } from "./wording.js";
import { connectZoom } from "./zoom.js";

const byId = (id) => document.getElementById(id);
const viewer = byId("viewer");
const photoId = () => byId("stage").dataset.photo;
const wide = matchMedia("(min-width: 801px)");
const DETAILS = `details toggled on a ${wide.matches ? "wide" : "narrow"} screen`;
// A second Delete within this time of the first is a bounce, not meant for the photo that follows.
const BOUNCE_MS = 300;
const READS = { writes: false };
const waitingInputs = [];
let arriving = false;
let trashedAt = -Infinity;
let movingOnFromTrash = false;
let zoom = null;
let watching = null;

function connect() {
  zoom = connectZoom(byId("canvas"), step);
  connectPlayer();
  if (byId("player")) connectSwiping(byId("player"), step);
  document.title = `${byId("stage").dataset.title} · Tagkin`;
  showDetailsState();
  showOutlines();
  watchAnalysis();
  // The neighbours wait their turn, as the server may have to make each preview.
  const links = [byId("next"), byId("previous")].filter(Boolean);
  byId("photo").decode().then(() => links.forEach((link) => (new Image().src = link.dataset.preview)), () => {});
}

function watchAnalysis() {
  clearTimeout(watching);
  if (viewer.querySelector("[data-waiting]")) watching = setTimeout(() => update().catch(() => {}), 3000);
}

function keepingFocus(replace) {
  const { id } = document.activeElement;
  replace();
  if (id && document.activeElement === document.body) byId(id)?.focus({ preventScroll: true });
}

function replaceView(html, url) {
  keepingFocus(() => {
    // Leaving a field saves it.
    document.activeElement.blur();
    viewer.innerHTML = html;
  });
  history.replaceState(null, "", url);
  window.htmx.process(viewer);
  restoreDrafts();
  connect();
}

function whenShown(input) {
  if (arriving) waitingInputs.push(input);
  else input();
}

/** While a photo arrives, the panel and tools are still those of the last, and must not be used. */
function setArriving(link) {
  arriving = Boolean(link);
  viewer.ariaBusy = arriving;
  viewer.querySelector(".arriving")?.remove();
  if (link) {
    const { preview, width, height } = link.dataset;
    const image = element("img", { src: preview, alt: "", width: 2 * width, height: 2 * height });
    byId("canvas").after(element("div", { class: "arriving" }, image));
  }
  byId("details").inert = byId("tools").inert = arriving;
}

async function follow(link) {
  const focused = document.activeElement;
  if (byId("details").contains(focused)) focused.blur();
  setArriving(link);
  stopPlayer();
  try {
    replaceView(await inTurn(() => getText(link.href, { cache: "no-store" }), READS), link.href);
    if (focused.id && document.activeElement === document.body) byId(focused.id)?.focus({ preventScroll: true });
  } catch (error) {
    waitingInputs.length = 0;
    connectPlayer();
    showError(error);
  }
  setArriving(null);
  movingOnFromTrash = false;
  while (!arriving && waitingInputs.length) waitingInputs.shift()();
}

/** Only the parts that a change can touch: the picture, the arrows and half-typed text stay. */
async function update() {
  const shown = photoId();
  const fresh = document.createElement("template");
  fresh.innerHTML = await getText(location.href, { cache: "no-store" });
  if (arriving || shown !== photoId()) return;
  keepingFocus(() => {
    for (const part of fresh.content.querySelectorAll("[data-changes]")) byId(part.id).replaceWith(part);
  });
  if (!viewer.querySelector(".drawing, .face-mark.chosen")) showOutlines();
  watchAnalysis();
}

function step(direction) {
  trashedAt = -Infinity;
  movingOnFromTrash = false;
  whenShown(() => {
    const link = byId(direction > 0 ? "next" : "previous");
    if (link) follow(link);
  });
}

async function close() {
  document.activeElement.blur();
  const unsaved = () => viewer.querySelectorAll(".unsaved").length;
  const before = unsaved();
  await inTurn(() => {}, READS);
  // Text that has just been refused must be seen.
  if (unsaved() > before) return;
  const from = document.referrer && new URL(document.referrer);
  const isList = from && from.origin === location.origin && from.pathname.startsWith("/l/");
  if (isList && history.length > 1) history.back();
  else location.assign(byId("close").href);
}

function showDetailsState() {
  viewer.classList.toggle("toggled", localStorage.getItem(DETAILS) === "true");
  byId("toggle-details").ariaExpanded = viewer.matches(".toggled") !== wide.matches;
}

function toggleDetails() {
  localStorage.setItem(DETAILS, !viewer.matches(".toggled"));
  showDetailsState();
}

async function explain(link) {
  byId("why").replaceChildren();
  byId("why-dialog").showModal();
  await window.htmx.ajax("GET", link.href, { target: "#why" });
}

const act = connectActions(viewer.dataset.url, photoId, async (action, changed) => {
  if (arriving || changed !== photoId()) return;
  if (action === "turn") return replaceView(await getText(location.href, { cache: "no-store" }), location.href);
  const onward = (action === "trash" || action === "hide") && (byId("next") ?? byId("previous"));
  if (!onward) return update();
  movingOnFromTrash = true;
  follow(onward);
});

function trash() {
  if (movingOnFromTrash || performance.now() - trashedAt < BOUNCE_MS) return;
  trashedAt = performance.now();
  whenShown(() => byId("trash") && act("trash", ""));
}

const CLICKS = {
  "#next": () => step(1),
  "#previous": () => step(-1),
  "#close": close,
  "#trash": trash,
  "#zoom": () => zoom.toggle(),
  "#toggle-details": toggleDetails,
  "#full-screen": () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.()),
  "[data-why]": explain,
};
viewer.addEventListener("click", (event) => {
  const selector = Object.keys(CLICKS).find((one) => event.target.closest(one));
  if (!selector || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  CLICKS[selector](event.target.closest(selector));
});

const KEYS = {
  Escape: () => stopDrawing() || close(),
  p: toggleOutlines,
  i: toggleDetails,
  f: () => byId("favourite")?.click(),
  r: () => byId("hide") && act("turn", "right"),
  R: () => byId("hide") && act("turn", "left"),
  t: () => byId("new-keyword")?.focus(),
  z: () => zoom.toggle(),
  "+": () => zoom.zoomBy(1.5),
  "-": () => zoom.zoomBy(1 / 1.5),
  ...Object.fromEntries([..."012345"].map((stars) => [stars, () => byId("star-1") && act("rate", Number(stars) || "")])),
};
// These see to their own turn.
const MOVING_KEYS = { ArrowRight: () => step(1), ArrowLeft: () => step(-1), Delete: trash };
const REPEATING_KEYS = ["ArrowRight", "ArrowLeft", "+", "-"];

/** Keys that waited behind T are the keyword's letters. */
function typeOrDo(key) {
  const field = document.activeElement;
  if (field.id !== "new-keyword") KEYS[key]?.();
  else if (key === "Enter") field.form.requestSubmit();
  else if (key === "Backspace") field.value = field.value.slice(0, -1);
  else if ([...key].length === 1) field.value += key;
}

function pressed(event) {
  const { key } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (isTyping(event)) return key === "Escape" && viewer.contains(event.target) && event.target.blur();
  // A video that has the focus seeks with the arrows.
  if (event.target.controls && key.startsWith("Arrow")) return;
  if (key in KEYS || key in MOVING_KEYS) event.preventDefault();
  // A key that is held down must not act on photo after photo, nor run on after it is let go.
  if (event.repeat && (arriving || !REPEATING_KEYS.includes(key))) return;
  if (key in MOVING_KEYS) MOVING_KEYS[key]();
  else whenShown(() => typeOrDo(key));
}

// On the window, so that the completion list has had its turn with Escape.
addEventListener("keydown", pressed);
addEventListener("keydown", (event) => {
  if (!arriving || !asksToUndo(event)) return;
  event.stopPropagation();
  whenShown(undoLast);
}, { capture: true });

// Undoing a change to one photo leads back to that photo.
document.addEventListener("undone", (event) => {
  event.preventDefault();
  const { photos } = event.detail;
  const url = photos.length === 1 ? location.href.replace(/photos\/\d+/, `photos/${photos[0]}`) : location.href;
  trashedAt = -Infinity;
  inTurn(async () => {
    const html = await getText(url, { cache: "no-store" });
    if (!arriving) replaceView(html, url);
  }, READS).catch(showError);
});

connectFaces(photoId, update);
restoreDrafts();
connect();
const { earlyKeys } = window;
window.earlyKeys = null;
earlyKeys.forEach(pressed);
