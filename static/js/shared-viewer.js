// Keys and swipes in a shared album's viewer. Its links work without this.

import { connectPlayer } from "./video/player.js";
import { connectSwiping } from "./video/swiping.js";

const stage = document.querySelector(".shared-stage");
const picture = stage.querySelector("img");
const follow = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.click();

// Stepping replaces the page, so that Back returns to the album where it was left.
for (const link of stage.querySelectorAll("a")) {
  link.onclick = (event) => {
    event.preventDefault();
    location.replace(link.href);
  };
}

document.addEventListener("keydown", (event) => {
  // A video that has the focus seeks with the arrows.
  if (event.target.controls && event.key !== "Escape") return;
  if (!event.altKey && !event.metaKey && !event.ctrlKey) follow(event.key);
});

connectSwiping(stage, (step) => follow(step > 0 ? "ArrowRight" : "ArrowLeft"));
connectPlayer();

picture.decode().then(
  () => {
    const next = stage.querySelector("[data-preview]");
    if (next) new Image().src = next.dataset.preview;
  },
  // The original may be on a disk that is unplugged.
  () => (picture.src = picture.dataset.fallback),
);
