// A Leaflet map with the built-in outlines and towns, under street tiles if the server names some.

import { element } from "../elements.js";
import { getJson, withParams } from "../requests.js";
import { showError } from "../toasts.js";

export const MAX_ZOOM = 18;
// Nearer than this, the outlines have nothing to show.
const NEAREST_WITHOUT_TILES = 10, NEAREST_WITH_TILES = 15;
const LETTER_PIXELS = 7, LABEL_HEIGHT = 30, LABEL_GAP = 30;
const asset = (path) => new URL(`../../${path}`, import.meta.url).pathname;
const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));

async function loadLeaflet() {
  const sheet = element("link", { rel: "stylesheet", href: asset("vendor/leaflet/leaflet.css") });
  const styled = new Promise((resolve) => (sheet.onload = sheet.onerror = resolve));
  document.head.prepend(sheet);
  await Promise.all([import(asset("vendor/leaflet/leaflet.js")), styled]);
}

/** South, west, north and east, as the server takes them. */
export function areaOf(bounds, decimals = 5) {
  const edges = [clamp(bounds.getSouth(), 90), clamp(bounds.getWest(), 180), clamp(bounds.getNorth(), 90), clamp(bounds.getEast(), 180)];
  const outwards = (edge, place) => (place < 2 ? Math.floor : Math.ceil)(edge * 10 ** decimals) / 10 ** decimals;
  return edges.map(outwards).join(",");
}

export const boundsOf = ([south, west, north, east]) => L.latLngBounds([south, west], [north, east < west ? east + 360 : east]);

/** Calls `show` with the answer for each view that the map comes to rest on. Returns a function that asks again. */
export function follow(map, url, show) {
  let asking = null;
  function ask() {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    const view = { area: areaOf(map.getBounds()), zoom: Math.round(map.getZoom()) };
    getJson(withParams(url, view), { signal }).then(show, (error) => signal.aborted || showError(error));
  }
  map.on("moveend", ask);
  return ask;
}

/** The map has no view yet. `nearest` is the zoom at which to show one spot. */
export async function basemap(holder) {
  await loadLeaflet();
  const { tiles, credit, labels } = holder.dataset;
  const moves = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const map = L.map(holder, {
    minZoom: 0,
    maxZoom: MAX_ZOOM,
    maxBounds: [[-85, -200], [85, 200]],
    maxBoundsViscosity: 1,
    boxZoom: false,
    zoomAnimation: moves,
    inertia: moves,
  });
  map.attributionControl.setPrefix(false).addAttribution("Natural Earth, GeoNames");
  L.control.scale({ imperial: false }).addTo(map);
  // Under the tiles, so that they show wherever a tile fails to come.
  map.createPane("outlines").style.zIndex = 100;
  map.createPane("towns").style.zIndex = 150;
  map.getPane("towns").ariaHidden = true;
  if (tiles) {
    // Public tile servers ask to know the site. They are told no more than its host.
    const options = { referrerPolicy: "origin", noWrap: true, bounds: [[-85, -180], [85, 180]] };
    L.tileLayer(tiles, { ...options, attribution: element("span", {}, credit).innerHTML }).addTo(map);
  }
  drawOutlines(map).catch(showError);
  const towns = L.layerGroup().addTo(map);
  follow(map, labels, (found) => labelTowns(map, towns, found.towns));
  return { map, nearest: tiles ? NEAREST_WITH_TILES : NEAREST_WITHOUT_TILES };
}

async function drawOutlines(map) {
  const { step, land, lakes, borders } = await getJson(asset("map/outlines.json"));
  const decoded = (steps) => {
    const points = [];
    for (let at = 0, north = 0, east = 0; at < steps.length; at += 2) {
      points.push(L.latLng((north += steps[at]) * step, (east += steps[at + 1]) * step));
    }
    return points;
  };
  const options = { renderer: L.canvas({ pane: "outlines", padding: 0.5 }), interactive: false, weight: 1 };
  const area = (rings) => L.polygon(rings.map(decoded), { ...options, stroke: false, fillOpacity: 1 });
  const layers = { "--land": area(land), "--sea": area(lakes), "--border": L.polyline(borders.map(decoded), options) };
  function colour() {
    const style = getComputedStyle(map.getContainer());
    for (const [name, layer] of Object.entries(layers)) layer.setStyle({ color: style.getPropertyValue(name) });
  }
  colour();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", colour);
  L.layerGroup(Object.values(layers)).addTo(map);
}

/** The towns come largest first, and one whose label would crowd an earlier one is left out. */
function labelTowns(map, layer, towns) {
  layer.clearLayers();
  const taken = [];
  for (const { name, latitude, longitude } of towns) {
    const corner = map.project([latitude, longitude]);
    const box = L.bounds(corner, corner.add([name.length * LETTER_PIXELS + LABEL_GAP, LABEL_HEIGHT]));
    if (taken.some((other) => other.intersects(box))) continue;
    taken.push(box);
    const icon = L.divIcon({ className: "town", html: element("span", {}, name), iconSize: [0, 0] });
    L.marker([latitude, longitude], { icon, pane: "towns", interactive: false, keyboard: false }).addTo(layer);
  }
}
