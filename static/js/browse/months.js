// Jumping to a month: by the list in the page's head, the track at the edge, or #2019-05.

import { element } from "../elements.js";
import { showError } from "../toasts.js";
import { monthName } from "./tiles.js";

const YEAR_LABEL_HEIGHT = 18;

export function connectMonths(grid) {
  const select = document.getElementById("months");
  const track = document.getElementById("scrubber");
  const thumb = track.querySelector(".thumb");
  let months = [];
  let resting = null;

  const monthAt = (position) => Math.max(months.findLastIndex((month) => month.position <= position), 0);
  const current = () => monthAt(grid.place?.position ?? 0);
  const jump = (position) => grid.jumpTo({ position }).catch(showError);

  function list() {
    let position = 0;
    const fresh = grid.outline.months.map(([key, count]) => ({ key, position: (position += count) - count }));
    select.hidden = !grid.outline.byDate;
    if (String(fresh.map(({ key }) => key)) !== String(months.map(({ key }) => key))) {
      select.replaceChildren(select.options[0], ...fresh.map(({ key }) => new Option(monthName(key), key)));
    }
    months = fresh;
    track.hidden = !months.length || grid.holder.offsetHeight < 2 * innerHeight;
    track.ariaValueMax = Math.max(months.length - 1, 0);
    labelYears();
  }

  function labelYears() {
    const labels = [];
    let free = 0;
    months.forEach(({ key, position }, place) => {
      const y = (position / grid.outline.length) * track.offsetHeight;
      if (key.slice(0, 4) === months[place - 1]?.key.slice(0, 4) || y < free) return;
      labels.push(element("span", {}, key.slice(0, 4)));
      labels.at(-1).style.top = `${y + 10}px`;
      free = y + YEAR_LABEL_HEIGHT;
    });
    track.firstChild.replaceChildren(...labels);
  }

  function point(position) {
    if (track.hidden) return;
    const place = monthAt(position);
    thumb.style.top = `${(100 * position) / grid.outline.length}%`;
    track.ariaValueNow = place;
    track.ariaValueText = thumb.firstChild.textContent = monthName(months[place].key);
  }

  function positionUnder({ clientY }) {
    const { top, height } = track.getBoundingClientRect();
    const { length } = grid.outline;
    return Math.min(Math.max(Math.floor(((clientY - top) / height) * length), 0), length - 1);
  }

  function toMonth(key) {
    const month = months.find((one) => one.key === key);
    if (month) jump(month.position);
  }

  let dragging = false;
  const follow = () => dragging || point(grid.place?.position ?? 0);
  track.onpointerdown = (event) => {
    dragging = true;
    track.setPointerCapture(event.pointerId);
    track.onpointermove(event);
  };
  track.onpointermove = (event) => {
    if (dragging) grid.scrollTo({ position: positionUnder(event) });
    point(positionUnder(event));
  };
  track.onpointerup = (event) => dragging && jump(positionUnder(event));
  track.onlostpointercapture = () => (dragging = false);
  track.onpointerleave = follow;
  track.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 12, PageUp: -12 }[event.key];
    if (!step) return;
    event.preventDefault();
    // Several months can start in one row, so the slider's own value is what moves.
    const from = Number(track.ariaValueNow) || current();
    const { position } = months[Math.min(Math.max(from + step, 0), months.length - 1)];
    jump(position).then(() => requestAnimationFrame(() => requestAnimationFrame(() => point(position))));
  };
  select.addEventListener("change", () => toMonth(select.value));
  select.addEventListener("blur", () => (select.value = ""));
  addEventListener("hashchange", () => toMonth(location.hash.slice(1)));
  addEventListener("resize", labelYears);
  addEventListener("scroll", () => {
    track.classList.add("moving");
    clearTimeout(resting);
    resting = setTimeout(() => track.classList.remove("moving"), 1200);
  }, { passive: true });
  grid.addEventListener("outline", list);
  grid.addEventListener("drawn", follow);
  list();
  return { toMonth };
}
