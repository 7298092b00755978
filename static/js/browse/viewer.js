// The viewer's buttons and keys.

import { byId, isTyping } from "../elements.js";
import { connectFaces, stopDrawing, toggleOutlines } from "../people/naming.js";
import { inTurn } from "../requests.js";
import { asksToUndo, undoLast } from "../toasts.js";
import { connectActions } from "./actions.js";
import { copyKeywords, hasSelectedText, pasteKeywords } from "./clipboard.js";
import { keyOf } from "./keys.js";
import { leaveFor } from "./leaving.js";
import { justOne, markForClick, markForKey, setMark } from "./marks.js";
import { connect, follow, isArriving, photoId, photoOnScreen, reload, step, update, whenOnScreen, whenShown, zoom } from "./viewer_steps.js";

const viewer = byId("viewer");
const wide = matchMedia("(min-width: 801px)");
const DETAILS = `details toggled on a ${wide.matches ? "wide" : "narrow"} screen`;
// A second Delete within this time of the first is a bounce, not meant for the photo that follows.
const BOUNCE_MS = 300;
let trashedAt = -Infinity;
let movingOnFromTrash = false;

async function close() {
  document.activeElement.blur();
  const unsaved = () => viewer.querySelectorAll(".unsaved").length;
  const before = unsaved();
  await inTurn(() => {}, { writes: false });
  // Text that has just been refused must be seen.
  if (unsaved() > before) return;
  leaveFor(byId("close").href);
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
  if (isArriving() || changed !== photoId()) return;
  if (action === "turn") return reload();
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

function expectDelete() {
  trashedAt = -Infinity;
  movingOnFromTrash = false;
}
viewer.addEventListener("stepping", expectDelete);
document.addEventListener("undone", expectDelete);
viewer.addEventListener("arrived", () => (movingOnFromTrash = false));

function give(mark) {
  if (byId("marks").disabled) return;
  setMark(viewer.dataset.url, mark, justOne(photoOnScreen()));
  if (mark.advances) step(1);
}

const copy = () => byId("copy-keywords") && copyKeywords(photoOnScreen());
const paste = () => byId("paste-keywords") && pasteKeywords(act);

const CLICKS = {
  "#next": () => step(1),
  "#previous": () => step(-1),
  "#close": close,
  "#trash": trash,
  "#zoom": () => zoom.toggle(),
  "#toggle-details": toggleDetails,
  "#full-screen": () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.()),
  "#copy-keywords": copy,
  "#paste-keywords": paste,
  "[data-why]": explain,
};
viewer.addEventListener("click", (event) => {
  const mark = markForClick(event);
  if (mark) return whenOnScreen(() => give(mark));
  const selector = Object.keys(CLICKS).find((one) => event.target.closest(one));
  if (!selector || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  CLICKS[selector](event.target.closest(selector));
});

const KEYS = {
  Escape: () => stopDrawing() || close(),
  o: toggleOutlines,
  i: toggleDetails,
  f: () => byId("favourite")?.click(),
  r: () => byId("hide") && act("turn", "right"),
  R: () => byId("hide") && act("turn", "left"),
  t: () => byId("new-keyword")?.focus(),
  a: () => byId("accept-all")?.click(),
  z: () => zoom.toggle(),
  "+": () => zoom.zoomBy(1.5),
  "-": () => zoom.zoomBy(1 / 1.5),
  "Ctrl+c": copy,
  "Ctrl+v": paste,
};
// These see to their own turn.
const MOVING_KEYS = { ArrowRight: () => step(1), ArrowLeft: () => step(-1), Delete: trash };
const REPEATING_KEYS = ["ArrowRight", "ArrowLeft", "+", "-"];

/** Keys that waited behind T are the keyword's letters. */
function typeOrDo(event) {
  const [field, mark, { key }] = [document.activeElement, markForKey(event), event];
  if (field.id !== "new-keyword") mark ? give(mark) : KEYS[keyOf(event)]?.();
  else if (key === "Enter") field.form.requestSubmit();
  else if (key === "Backspace") field.value = field.value.slice(0, -1);
  else if ([...keyOf(event)].length === 1) field.value += key;
}

function pressed(event) {
  const key = keyOf(event);
  if (event.defaultPrevented || (key === "Ctrl+c" && hasSelectedText())) return;
  if (isTyping(event)) return key === "Escape" && viewer.contains(event.target) && event.target.blur();
  // A video that has the focus seeks with the arrows.
  if (event.target.controls && key.startsWith("Arrow")) return;
  if (key in KEYS || key in MOVING_KEYS) event.preventDefault();
  // A key that is held down must not act on photo after photo, nor run on after it is let go.
  if (event.repeat && (isArriving() || !REPEATING_KEYS.includes(key))) return;
  if (key in MOVING_KEYS) MOVING_KEYS[key]();
  else if (markForKey(event)) whenOnScreen(() => typeOrDo(event));
  else whenShown(() => typeOrDo(event));
}

// On the window, so that the completion list has had its turn with Escape.
addEventListener("keydown", pressed);
addEventListener("keydown", (event) => {
  if (!isArriving() || !asksToUndo(event)) return;
  event.stopPropagation();
  whenShown(undoLast);
}, { capture: true });

viewer.addEventListener("shown", showDetailsState);
connectFaces(photoId, update);
connect();
const { earlyKeys } = window;
window.earlyKeys = null;
earlyKeys.forEach(pressed);
