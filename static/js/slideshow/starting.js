// A button with data-slideshow="address of the list's slides" starts one, and so does the key S.
// A viewer's button also has data-at, the photo to start at.

import { isTyping } from "../elements.js";
import { showSlides } from "./slideshow.js";

function firstOnScreen() {
  const top = document.querySelector(".topbar")?.offsetHeight;
  return [...document.querySelectorAll("#grid .tile")].find((tile) => tile.getBoundingClientRect().bottom > top)?.dataset.id;
}

async function start({ dataset: { slideshow, at } }) {
  if (document.querySelector(".slideshow")) return;
  document.querySelector("video")?.pause();
  const last = await showSlides(slideshow, at ?? firstOnScreen() ?? "");
  if (at && last && last.photo !== at) location.replace(last.page + location.search);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-slideshow]");
  if (button) start(button);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || event.repeat || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
  const button = document.querySelector("[data-slideshow]");
  if (button && !button.closest("[hidden], [inert]")) start(button);
});
