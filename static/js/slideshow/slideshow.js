// Shows a list one photo at a time, round and round. The next slide loads while this one shows.

import { element, icon } from "../elements.js";
import { getText, withParams } from "../requests.js";
import { showError } from "../toasts.js";
import { playVideo } from "../video/player.js";
import { connectSwiping } from "../video/swiping.js";
import { keepAwake } from "./awake.js";

const SECONDS = [3, 5, 10, 30];
const PACE = "seconds for each slide";
const REST_MS = 2500;

/** Resolves once its picture can be drawn. */
async function load(url, at) {
  const holder = document.createElement("template");
  holder.innerHTML = await getText(withParams(url, { at }), { cache: "no-store" });
  const slide = document.adoptNode(holder.content.firstElementChild);
  // The viewer beneath may have a player of its own.
  slide.querySelector(".player")?.removeAttribute("id");
  const picture = slide.querySelector("img");
  await picture.decode().catch(() => (picture.src = picture.dataset.fallback));
  return slide;
}

const button = (label, symbol, onclick) =>
  Object.assign(element("button", { class: "icon-button", "aria-label": label, title: label }, icon(symbol)), { onclick });

/** Resolves when the show is closed, with the `photo` and `page` of its last slide. */
export function showSlides(url, first) {
  const slides = element("div", { class: "slides", tabindex: -1, autofocus: "" });
  const caption = element("p");
  const toggle = button("Pause", "pause", () => setPaused(!paused));
  const pace = element("select", { "aria-label": "Time for each photo" }, ...SECONDS.map((one) => new Option(`${one} s`, one)));
  const [back, on] = [button("Previous", "left", () => step(-1)), button("Next", "right", () => step(1))];
  const controls = element("div", { class: "row" }, back, toggle, on, pace, button("End the slideshow", "close", () => dialog.close()));
  // A dialog cannot itself fill the screen.
  const screen = element("div", {}, slides, element("footer", {}, caption, controls));
  const dialog = element("dialog", { class: "slideshow", "aria-label": "Slideshow" }, screen);
  let [shown, coming, playing, timer, resting] = [];
  let paused = false;
  let steps = Promise.resolve();
  let waiting = 0;

  function wait() {
    clearTimeout(timer);
    if (paused || !dialog.open) return;
    timer = setTimeout(() => {
      const video = shown?.querySelector("video");
      const isPlaying = video && !video.ended && shown.querySelector("[role=alert]").hidden;
      if (isPlaying || document.hidden) wait();
      else step(1);
    }, pace.value * 1000);
  }

  function resume(video) {
    video.play().catch(({ name }) => {
      // Some browsers play sound only straight after a touch.
      if (name === "NotAllowedError" && !video.muted) resume(Object.assign(video, { muted: true }));
    });
  }

  function play(player) {
    const video = player.querySelector("video");
    video.controls = false;
    video.onplay = () => paused && video.pause();
    video.onended = () => step(1);
    player.querySelector("button").remove();
    playing = new AbortController();
    playVideo(player, 0, playing.signal);
    resume(video);
  }

  function show(slide) {
    playing?.abort();
    // The last one stays beneath, for the new one to fade in over.
    while (slides.children.length > 1) slides.firstChild.remove();
    shown?.setAttribute("aria-hidden", true);
    slides.append((shown = slide));
    const { title, date, next } = slide.dataset;
    caption.textContent = [title, date].filter(Boolean).join(" · ");
    if (slide.querySelector(".player")) play(slide.querySelector(".player"));
    coming = load(url, next).catch(() => null);
  }

  async function fetchSlide(direction) {
    if (!shown) return load(url, first);
    if (direction > 0) return (await coming) ?? load(url, shown.dataset.next);
    return shown.dataset.previous ? load(url, shown.dataset.previous) : null;
  }

  function failed(error) {
    // The server may be restarting, so the show tries again. A refusal is for good.
    if (error.status < 500) {
      dialog.close();
      return showError(error);
    }
    caption.textContent = error.message;
    wake();
  }

  function step(direction) {
    clearTimeout(timer);
    waiting++;
    steps = steps
      .then(() => dialog.open && fetchSlide(direction))
      .then((slide) => slide && dialog.open && show(slide))
      .catch(failed)
      .then(() => --waiting || wait());
  }

  function setPaused(now) {
    paused = now;
    toggle.ariaLabel = toggle.title = paused ? "Play" : "Pause";
    toggle.replaceChildren(icon(paused ? "play" : "pause"));
    const video = shown?.querySelector("video");
    if (paused) video?.pause();
    else if (video) resume(video);
    keepAwake(!paused);
    if (!waiting) wait();
    wake();
  }

  function wake() {
    dialog.classList.remove("resting");
    clearTimeout(resting);
    resting = setTimeout(() => dialog.classList.toggle("resting", !paused), REST_MS);
  }

  dialog.onkeydown = (event) => {
    // The page beneath has keys of its own.
    event.stopPropagation();
    const direction = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (event.target === pace || event.altKey || event.ctrlKey || event.metaKey) return;
    if (direction && !(event.repeat && waiting)) step(direction);
    else if (event.key === " " && !event.target.closest("button") && !event.repeat) setPaused(!paused);
  };
  dialog.onpointermove = dialog.onclick = wake;
  connectSwiping(slides, step);
  pace.value = localStorage.getItem(PACE) ?? SECONDS[1];
  pace.onchange = () => {
    localStorage.setItem(PACE, pace.value);
    if (!waiting) wait();
  };

  document.body.appendChild(dialog).showModal();
  // In full screen the browser keeps Escape to itself.
  screen.onfullscreenchange = () => document.fullscreenElement === screen || dialog.close();
  screen.requestFullscreen?.().catch(() => {});
  step(1);
  setPaused(false);

  return new Promise((resolve) => {
    dialog.onclose = () => {
      clearTimeout(timer);
      playing?.abort();
      keepAwake(false);
      dialog.remove();
      resolve(shown?.dataset);
    };
  });
}
