// The place dialog. Choosing a town fills in the position, and choosing a position shows its town.

import { byId, icon } from "../elements.js";
import { getJson, withParams } from "../requests.js";
import { showError } from "../toasts.js";
import { basemap } from "./basemap.js";

const [dialog, name, position] = ["place-dialog", "place-name", "place-position"].map(byId);
const USUAL_HINT = name.placeholder;
const WORLD = [[30, 0], 1];
// What the person entered stays when the other field changes. What was filled in for them does not.
const entered = new Set();
let opening = null;
let pin = null;

const lookUp = (params) => getJson(withParams(name.dataset.complete, params));

async function start() {
  const made = await basemap(dialog.querySelector(".map"));
  const { map } = made;
  map.setView(...WORLD);
  const look = L.divIcon({ className: "pin", html: icon("place"), iconSize: [36, 36], iconAnchor: [18, 32] });
  pin = L.marker([0, 0], { icon: look, interactive: false, keyboard: false });
  const choose = (point) => {
    const { lat, lng } = point.wrap();
    position.value = `${lat.toFixed(5)}, ${lng.toFixed(5)}`;
    pin.setLatLng(point).addTo(map);
    positionEntered();
  };
  map.on("click", ({ latlng }) => choose(latlng));
  map.on("keydown", ({ originalEvent: { key, target } }) => key === "Enter" && target === map.getContainer() && choose(map.getCenter()));
  return made;
}

async function showPin(point) {
  const { map, nearest } = await (opening ??= start());
  pin.setLatLng(point).addTo(map);
  map.setView(point, Math.max(nearest, map.getZoom()), { animate: false });
}

/** Resolves to the position as the server reads it, or to nothing while it cannot. */
async function positionEntered() {
  const asked = position.value;
  entered.add(position);
  if (!entered.has(name)) name.value = "";
  const found = asked.trim() && (await lookUp({ position: asked }).catch(() => null));
  if (asked !== position.value) return;
  name.placeholder = found?.name || USUAL_HINT;
  return found?.position;
}

position.addEventListener("input", () => entered.has(name) || (name.value = ""));
position.addEventListener("change", async () => {
  const point = await positionEntered();
  if (point) showPin(point);
});
name.addEventListener("input", () => {
  entered.add(name);
  if (entered.has(position)) return;
  position.value = "";
  pin?.remove();
});
name.addEventListener("completed", async () => {
  const asked = name.value;
  // Until the answer comes, the name alone says it all.
  position.value = "";
  entered.clear();
  const [town] = (await lookUp({ q: asked }).catch(showError))?.options ?? [];
  if (!town || asked !== name.value) return;
  position.value = `${town.latitude}, ${town.longitude}`;
  showPin([town.latitude, town.longitude]);
});

// On the window, so that the dialog is open by now.
addEventListener("click", async ({ target }) => {
  const { dataset } = target.closest('[data-open="place-dialog"]') ?? {};
  if (!dataset) return;
  entered.clear();
  Object.assign(name, { value: dataset.place ?? "", placeholder: USUAL_HINT }).select();
  position.value = dataset.position ?? "";
  try {
    const { map } = await (opening ??= start());
    map.invalidateSize();
    pin.remove();
    if (position.value) showPin(position.value.split(",").map(Number));
  } catch (error) {
    opening = null;
    showError(error);
  }
});
// On a slow link, the dialog may be opened before this script arrives.
if (dialog.open) opening = start();
