// The map of a list of photos. The view is kept in the address, so Back and bookmarks return to it.

import { byId, counted, element } from "../elements.js";
import { withParams } from "../requests.js";
import { MAX_ZOOM, areaOf, basemap, boundsOf, follow } from "./basemap.js";
import { connectChoosing, outlineOf } from "./choosing.js";

const MARKER_PIXELS = 52;
const MARGIN = [48, 48];
// Photos this close together are listed, as zooming in would hardly part them.
const ONE_SPOT_METRES = 100;
const { library, search, markers, params } = byId("map").dataset;
const start = JSON.parse(byId("start").textContent);
const { map, nearest } = await basemap(byId("map").querySelector(".map"));
const compact = new Intl.NumberFormat("en", { notation: "compact" });
let { revision } = start;
let shown = new Map();

function searchUrl(area) {
  const weaker = new URLSearchParams(params).get("weaker");
  return withParams(search, { q: `${start.query} area:${area}`.trim(), ...(weaker && { weaker }) });
}

// As many decimals as tell one pixel from the next.
const roundedArea = (bounds) => areaOf(bounds, Math.max(1, Math.ceil(Math.log10((256 * 2 ** map.getZoom()) / 360))));

function markerFor({ latitude, longitude, count, area, place, version, cover_id: cover }) {
  const photo = `${library}photos/${cover}/`;
  const label = counted(count, "photo") + (place && `${count > 1 ? " around" : " in"} ${place}`);
  const href = count > 1 ? searchUrl(area.join(",")) : `${photo}?${params}`;
  const picture = element("img", { src: `${photo}thumbnail?v=${version}`, alt: "" });
  const link = element("a", { href, title: label, "aria-label": label }, picture);
  if (count > 1) link.append(element("span", {}, compact.format(count)));
  link.onclick = (event) => {
    if (map.dragging.moved() && event.detail) return event.preventDefault();
    const bounds = boundsOf(area);
    const isOneSpot = bounds.getSouthWest().distanceTo(bounds.getNorthEast()) < ONE_SPOT_METRES;
    if (isOneSpot || map.getZoom() === MAX_ZOOM || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    map.getContainer().focus();
    const fitting = map.getBoundsZoom(bounds, false, L.point(MARGIN).multiplyBy(2));
    map.setView(bounds.getCenter(), Math.max(fitting, map.getZoom() + 1));
  };
  const icon = L.divIcon({ className: "cluster", html: link, iconSize: [MARKER_PIXELS, MARKER_PIXELS] });
  return L.marker([latitude, longitude], { icon, keyboard: false, riseOnHover: true }).addTo(map);
}

/** Markers that are as before stay, and so does the focus on one. */
function show(found) {
  const before = shown;
  shown = new Map();
  for (const cluster of found.clusters) {
    const key = JSON.stringify(cluster);
    shown.set(key, before.get(key) ?? markerFor(cluster));
  }
  for (const [key, marker] of before) if (!shown.has(key)) marker.remove();
  const count = found.clusters.reduce((sum, cluster) => sum + cluster.count, 0);
  byId("in-view").textContent = count ? `Show ${counted(count, "photo")} in view` : "No photos in view";
  byId("in-view").classList.toggle("primary", count > 0);
  ({ revision } = found);
}

function viewInAddress() {
  const [zoom, ...middle] = location.hash.slice(1).split("/").map(Number);
  return middle.length === 2 && [zoom, ...middle].every(Number.isFinite) && [middle, Math.round(zoom)];
}

const refresh = follow(map, `${markers}?${params}`, show);
map.on("moveend", () => {
  const { lat, lng } = map.getCenter();
  history.replaceState(null, "", `#${map.getZoom()}/${lat.toFixed(5)}/${lng.toFixed(5)}`);
  byId("in-view").href = searchUrl(roundedArea(map.getBounds()));
});
connectChoosing(map, byId("choose-area"), byId("map-hint"), (bounds) => location.assign(searchUrl(roundedArea(bounds))));
document.addEventListener("library-status", ({ detail }) => detail.revision > revision && refresh());
addEventListener("hashchange", () => viewInAddress() && map.setView(...viewInAddress()));

if (viewInAddress()) map.setView(...viewInAddress());
else map.fitBounds(boundsOf(start.chosen ?? start.extent), { padding: MARGIN, maxZoom: start.chosen ? MAX_ZOOM : nearest });
if (start.chosen) outlineOf(boundsOf(start.chosen)).addTo(map);
