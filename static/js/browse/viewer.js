// The viewer. Stepping replaces the address, so that Back always leads to the list.

import { isTyping } from "../elements.js";
import { getText } from "../requests.js";
import { showError } from "../toasts.js";
import { connectActions } from "./actions.js";
import { connectZoom } from "./zoom.js";

const byId = (id) => document.getElementById(id);
const viewer = byId("viewer");
const photoId = () => byId("stage").dataset.photo;
const wide = matchMedia("(min-width: 801px)");
const DETAILS = `details toggled on a ${wide.matches ? "wide" : "narrow"} screen`;
let zoom = null;
let stepping = Promise.resolve();
let waitingSteps = 0;
let watching = null;

function connect() {
  zoom = connectZoom(byId("canvas"), step);
  document.title = `${byId("stage").dataset.title} · Tagkin`;
  showDetailsState();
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

async function show(url) {
  const html = await getText(url, { cache: "no-store" });
  keepingFocus(() => {
    // Leaving a field saves it, and that must happen while its photo is still the one shown.
    document.activeElement.blur();
    viewer.innerHTML = html;
  });
  history.replaceState(null, "", url);
  window.htmx.process(viewer);
  connect();
}

/** Only the parts that a change can touch: the picture, the arrows and half-typed text stay. */
async function update() {
  const shown = photoId();
  const fresh = document.createElement("template");
  fresh.innerHTML = await getText(location.href, { cache: "no-store" });
  if (shown !== photoId()) return;
  keepingFocus(() => {
    for (const part of fresh.content.querySelectorAll("[data-changes]")) byId(part.id).replaceWith(part);
  });
  watchAnalysis();
}

function step(direction) {
  // A key that is held down must not run on after it is let go.
  if (waitingSteps > 2) return;
  waitingSteps += 1;
  stepping = stepping
    .then(() => {
      const link = byId(direction > 0 ? "next" : "previous");
      return link && show(link.href);
    })
    .catch(showError)
    .finally(() => (waitingSteps -= 1));
}

function close() {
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

const act = connectActions(viewer.dataset.url, photoId, (action, changed) => {
  const onward = action === "trash" && changed === photoId() && (byId("next") ?? byId("previous"));
  return onward ? show(onward.href) : update();
});

const CLICKS = {
  "#next": () => step(1),
  "#previous": () => step(-1),
  "#close": close,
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
viewer.addEventListener("change", ({ target }) => target.dataset.saves && act(target.dataset.saves, target.value));

const KEYS = {
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  Escape: close,
  Delete: () => byId("trash")?.click(),
  i: toggleDetails,
  f: () => byId("favourite")?.click(),
  t: () => byId("new-keyword")?.focus(),
  z: () => zoom.toggle(),
  "+": () => zoom.zoomBy(1.5),
  "-": () => zoom.zoomBy(1 / 1.5),
  ...Object.fromEntries([..."012345"].map((stars) => [stars, () => byId("star-1") && act("rate", Number(stars) || "")])),
};
// On the window, so that the completion list has had its turn with Escape.
addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!isTyping(event) && event.key in KEYS) {
    event.preventDefault();
    KEYS[event.key]();
  } else if (event.key === "Escape" && viewer.contains(event.target)) event.target.blur();
});
document.addEventListener("undone", (event) => {
  event.preventDefault();
  show(location.href).catch(showError);
});

connect();
