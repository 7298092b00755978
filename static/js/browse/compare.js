// A few photos side by side. They zoom and pan together, and the keys mark the one that is outlined.

import { byId, isTyping } from "../elements.js";
import { cameBack, getText, inTurn, withParams } from "../requests.js";
import { showError } from "../toasts.js";
import { keyOf } from "./keys.js";
import { leaveFor } from "./leaving.js";
import { justOne, markForClick, markForKey, setMark, showMarks } from "./marks.js";
import { connectZoom } from "./zoom.js";

const [page, holder] = [byId("compare"), byId("panes")];
const panes = () => [...holder.children];
const photoOf = (pane) => JSON.parse(pane.dataset.marks);
const current = () => holder.querySelector('[aria-current="true"]');
const zooms = new Map(panes().map((pane) => [pane, connectZoom(pane.querySelector(".canvas"), () => {}, share)]));
let view = { scale: 1, across: 0, down: 0 };

function share(latest = view) {
  view = latest;
  for (const [pane, zoom] of zooms) {
    zoom.follow(view);
    pane.querySelector(".magnification").textContent = `${Math.round((100 * view.scale) / zoom.actualScale())}%`;
  }
  byId("zoom").ariaPressed = view.scale > 1;
}

/** To real pixels, unless the photo is so small that it shows them already. */
function toggleZoom(at) {
  const zoom = zooms.get(current());
  zoom.toggle(at, zoom.actualScale() > 1 ? zoom.actualScale() : undefined);
}

/** The number of columns that shows the photos largest. */
function arrange() {
  const count = zooms.size;
  const area = (columns) => {
    const [width, height] = [holder.clientWidth / columns, holder.clientHeight / Math.ceil(count / columns) - holder.querySelector("footer").offsetHeight];
    const shapes = panes().map(({ dataset }) => dataset.width / dataset.height);
    return shapes.reduce((sum, shape) => sum + Math.min(width, height * shape) ** 2 / shape, 0);
  };
  const choices = count > 2 ? [count, 2, 1] : [count, 1];
  holder.style.setProperty("--columns", choices.reduce((best, columns) => (area(columns) > area(best) ? columns : best)));
  share();
}

function showAllMarks() {
  showMarks(byId("marks"), [photoOf(current())]);
  for (const pane of panes()) showMarks(pane.querySelector(".mark-bar"), [photoOf(pane)]);
}

function choose(pane) {
  for (const one of panes()) one.ariaCurrent = one === pane;
  showAllMarks();
}

const beside = (pane, direction) => panes().at((panes().indexOf(pane) + direction) % zooms.size);

function drop(pane) {
  const next = pane.nextElementSibling ?? pane.previousElementSibling;
  if (!next) return;
  zooms.delete(pane);
  pane.remove();
  choose(current() ?? next);
  arrange();
  if (zooms.size > 1) history.replaceState(null, "", withParams(location.href, { photos: panes().map((one) => photoOf(one).id) }));
  else inTurn(() => location.replace(next.querySelector("a").href), { writes: false });
}

function give(mark) {
  if (byId("marks").disabled) return;
  setMark(page.dataset.url, mark, justOne(photoOf(current())));
  if (mark.advances && current().nextElementSibling) choose(current().nextElementSibling);
}

const close = () => inTurn(() => leaveFor(byId("close").href), { writes: false });

for (const pane of panes()) {
  pane.addEventListener("pointerdown", ({ target }) => target.closest(".drop") || choose(pane));
  pane.querySelector(".canvas").ondblclick = toggleZoom;
  pane.querySelector(".drop").onclick = ({ detail }) => detail < 2 && drop(pane);
}
byId("zoom").onclick = () => toggleZoom();
byId("close").onclick = (event) => {
  event.preventDefault();
  close();
};
byId("marks").onclick = (event) => {
  const mark = markForClick(event);
  if (mark) give(mark);
};

const KEYS = {
  ArrowRight: () => choose(beside(current(), 1)),
  ArrowLeft: () => choose(beside(current(), -1)),
  Escape: close,
  d: () => drop(current()),
  z: toggleZoom,
  "+": () => zooms.get(current()).zoomBy(1.5),
  "-": () => zooms.get(current()).zoomBy(1 / 1.5),
};
function pressed(event) {
  const [key, mark] = [keyOf(event), markForKey(event)];
  if (isTyping(event) || !(mark || key in KEYS) || (event.repeat && !"+-".includes(key))) return;
  event.preventDefault();
  if (mark) give(mark);
  else KEYS[key]();
}
document.addEventListener("keydown", pressed);
document.addEventListener("marked", showAllMarks);

/** Without loading the page again, which would lose the zoom. */
function readMarks() {
  inTurn(async () => {
    const fresh = new DOMParser().parseFromString(await getText(location.href, { cache: "no-store" }), "text/html");
    for (const pane of panes()) pane.dataset.marks = (fresh.getElementById(pane.id) ?? pane).dataset.marks;
    showAllMarks();
  }, { writes: false }).catch(showError);
}
document.addEventListener("undone", (event) => {
  event.preventDefault();
  readMarks();
});
addEventListener("pageshow", ({ persisted }) => (persisted || cameBack) && readMarks());

new ResizeObserver(arrange).observe(holder);
showAllMarks();
const { earlyKeys } = window;
window.earlyKeys = null;
earlyKeys.forEach(pressed);
