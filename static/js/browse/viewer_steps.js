// The photo that the viewer shows. Stepping replaces the address, so that Back always leads to the list.
//
// A step shows the next picture at once and then fetches its panel. Keys that are pressed meanwhile wait
// for that, in order, so they do what they would have done on a fast link.

import { byId, element } from "../elements.js";
import { showOutlines } from "../people/outlines.js";
import { getText, inTurn } from "../requests.js";
import { showError } from "../toasts.js";
import { connectPlayer, stopPlayer } from "../video/player.js";
import { connectSwiping } from "../video/swiping.js";
import { showMarks } from "./marks.js";
import { restoreDrafts } from "./wording.js";
import { connectZoom } from "./zoom.js";

const viewer = byId("viewer");
const READS = { writes: false };
const waitingInputs = [];
// The link that is being followed.
let arriving = null;
let watching = null;
export let zoom = null;

export const photoId = () => byId("stage").dataset.photo;
export const isArriving = () => Boolean(arriving);
/** As marks.js takes it. It is known as soon as the picture shows. */
export const photoOnScreen = () => JSON.parse((arriving ?? byId("stage")).dataset.marks);
const fetchView = (url) => getText(url, { cache: "no-store" });
const showItsMarks = () => showMarks(byId("marks"), [photoOnScreen()]);

export function connect() {
  restoreDrafts();
  zoom = connectZoom(byId("canvas"), step);
  connectPlayer();
  if (byId("player")) connectSwiping(byId("player"), step);
  document.title = `${byId("stage").dataset.title} · Tagkin`;
  viewer.dispatchEvent(new Event("shown"));
  showItsMarks();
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
  connect();
}

export function whenShown(input) {
  if (arriving) waitingInputs.push(input);
  else input();
}

/** For an input that needs the picture but not its panel. */
export function whenOnScreen(input) {
  if (waitingInputs.length && arriving) waitingInputs.push(input);
  else input();
}

/** While a photo arrives, the panel and tools are still those of the last, and must not be used. */
function setArriving(link) {
  arriving = link;
  viewer.ariaBusy = isArriving();
  viewer.querySelector(".arriving")?.remove();
  if (link) {
    const { preview, width, height } = link.dataset;
    const image = element("img", { src: preview, alt: "", width: 2 * width, height: 2 * height });
    byId("canvas").after(element("div", { class: "arriving" }, image));
  }
  byId("details").inert = byId("tools").inert = isArriving();
  showItsMarks();
}

export async function follow(link) {
  const focused = document.activeElement;
  if (byId("details").contains(focused)) focused.blur();
  setArriving(link);
  stopPlayer();
  try {
    replaceView(await inTurn(() => fetchView(link.href), READS), link.href);
    if (focused.id && document.activeElement === document.body) byId(focused.id)?.focus({ preventScroll: true });
  } catch (error) {
    waitingInputs.length = 0;
    connectPlayer();
    showError(error);
  }
  setArriving(null);
  viewer.dispatchEvent(new Event("arrived"));
  while (!arriving && waitingInputs.length) waitingInputs.shift()();
}

/** Only the parts that a change can touch: the picture, the arrows and half-typed text stay. */
export async function update() {
  const shown = photoId();
  const fresh = document.createElement("template");
  fresh.innerHTML = await fetchView(location.href);
  if (arriving || shown !== photoId()) return;
  keepingFocus(() => {
    for (const part of fresh.content.querySelectorAll("[data-changes]")) byId(part.id).replaceWith(part);
  });
  if (!viewer.querySelector(".drawing, .face-mark.chosen")) showOutlines();
  watchAnalysis();
}

export function step(direction) {
  viewer.dispatchEvent(new Event("stepping"));
  whenShown(() => {
    const link = byId(direction > 0 ? "next" : "previous");
    if (link) follow(link);
  });
}

export const reload = async () => replaceView(await fetchView(location.href), location.href);

// Undoing a change to one photo leads back to that photo.
document.addEventListener("undone", (event) => {
  event.preventDefault();
  const { photos } = event.detail;
  const url = photos.length === 1 ? location.href.replace(/photos\/\d+/, `photos/${photos[0]}`) : location.href;
  inTurn(async () => {
    const html = await fetchView(url);
    if (!arriving) replaceView(html, url);
  }, READS).catch(showError);
});
document.addEventListener("marked", showItsMarks);
addEventListener("beforeunload", (event) => waitingInputs.length && event.preventDefault());
