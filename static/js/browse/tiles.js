// The elements of the grid: tiles and headings.

import { element, icon } from "../elements.js";
import { COLOURS, REJECTED, withMarks } from "./marks.js";

const DAY = 86_400_000;
const dates = (options) => new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", year: "numeric", ...options });
const LONG_DAY = dates({ weekday: "short", day: "numeric", month: "short" });
const SHORT_DAY = dates({ day: "numeric", month: "short" });
const TINY_DAY = dates({ day: "numeric", month: "numeric", year: "2-digit" });
const MONTH = dates({ month: "long" });
const MATCHES = {
  given: ["tag", "Tagged"],
  text: ["file", "In the name, caption, text or details"],
  suggested: ["sparkle", "Suggested"],
  written: ["file", "Written in the photo"],
};

/** `month` is such as "2019-05". */
export const monthName = (month) => MONTH.format(new Date(`${month}-01T00:00Z`));

/** Such as 0:07 or 1:02:03. */
const runningTime = (seconds) => new Date(Math.max(seconds, 1) * 1000).toISOString().slice(11, 19).replace(/^(00:)?0?/, "");

export function headingFor({ heading, undated, width }, matches) {
  if (heading in MATCHES) {
    const [symbol, label] = MATCHES[heading];
    return element("h2", {}, icon(symbol), label, element("span", { class: "count" }, matches[heading].toLocaleString("en-GB")));
  }
  const [day, span] = heading.split(" ").map(Number);
  const [time, room] = [day * DAY, undated ? width - 110 : width];
  const year = new Date(time).getUTCFullYear();
  const format = room > 150 ? LONG_DAY : room > 90 ? SHORT_DAY : TINY_DAY;
  // By span: a day, a month, a year, about a year, a decade.
  const date = [format.format(time).replace(",", ""), MONTH.format(time), year, `About ${year}`, `${year}s`][span - 1];
  const label = !undated ? date : room > 60 ? `No date · file of ${date}` : "No date";
  return element("h2", {}, element("button", { "data-day": day, "data-span": span, title: "Select these", tabindex: -1 }, label));
}

/** The photos that a tile stands for: all the frames of a folded stack. */
export const idsOf = (tile) => tile.stack?.ids ?? [tile.id];

export function tileFor(tile, library, params) {
  const address = `${library}photos/${tile.id}/`;
  const image = element("img", { src: `${address}thumbnail?v=${tile.version}`, alt: tile.name, decoding: "async", draggable: false });
  image.style.background = `#${tile.colour.toString(16).padStart(6, "0")}`;
  const link = element("a", { href: params ? `${address}?${params}` : address, tabindex: -1 }, image);
  const box = element("button", { role: "checkbox", "aria-checked": false, tabindex: -1 }, icon("check"));
  const made = element("div", { class: "tile", "data-id": tile.id }, link, box);
  showBadges(made, tile);
  return made;
}

function showStack(made, { name, stack, frameOf, frame }) {
  made.querySelector(".stack-count")?.remove();
  made.classList.toggle("stacked", Boolean(stack));
  made.classList.toggle("frame", Boolean(frameOf));
  const size = (stack ?? frameOf)?.ids.length;
  made.lastChild.ariaLabel = stack ? `Select all ${size} photos of the burst with ${name}` : `Select ${name}`;
  if (!size) return;
  const label = stack ? `Open this burst of ${size} photos` : `Fold this burst of ${size} photos`;
  const attributes = { "aria-expanded": !stack, "aria-label": label, title: `${label} (B)`, tabindex: -1 };
  const count = element("span", {}, stack ? String(size) : `${frame}/${size}`);
  made.lastChild.before(element("div", { class: "stack-count" }, element("button", attributes, icon(stack ? "copies" : "left"), count)));
}

/** They can change while the tile's picture stays. */
export function showBadges(made, tile) {
  const { match, rating, picked, label: colour, favourite, offline, undated, duration, has_motion: hasMotion } = withMarks(tile);
  if (made.item?.tile !== tile) showStack(made, tile);
  made.classList.toggle("offline", offline);
  made.classList.toggle("rejected", rating === REJECTED);
  const swatch = COLOURS.includes(colour.toLowerCase()) ? colour.toLowerCase() : "";
  const marks = [
    offline && ["offline", icon("offline")],
    undated && ["no date", "?"],
    match === "suggested" && ["suggested", icon("sparkle")],
    picked && ["picked", icon("flag")],
    rating === REJECTED && ["rejected", icon("reject")],
    colour && [`label ${colour}`, element("i", { class: `swatch ${swatch}` })],
    rating > 0 && [`rated ${rating}`, String(rating), icon("star")],
    favourite && ["favourite", icon("heart")],
    hasMotion && ["Live Photo", "Live"],
    duration && [`video, ${runningTime(duration)}`, icon("play"), runningTime(duration)],
  ].filter(Boolean);
  made.querySelector(".marks")?.remove();
  if (!marks.length) return;
  const label = marks.map(([words]) => words).join(", ");
  const parts = marks.flatMap(([, ...shown]) => shown);
  made.firstChild.append(element("span", { class: "marks", role: "img", "aria-label": label, title: label }, ...parts));
}
