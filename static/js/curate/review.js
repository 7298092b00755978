// Answering a grid of suggestions by click or key. A photo's answer is its hidden field's name.

import { element, isTyping } from "../elements.js";

const NEXT = { unanswered: "confirmed", confirmed: "rejected", rejected: "unanswered" };
const SPOKEN = { unanswered: "not answered", confirmed: "right", rejected: "wrong" };
// A second press meant for the last batch must not answer one that nobody has seen.
const SETTLING_MS = 400;

const closer = document.getElementById("closer");
const form = () => document.getElementById("review");
const tiles = () => [...form().querySelectorAll(".questions > li")];
const answerOf = (tile) => tile.querySelector("input").name;
const current = () => form().querySelector(".picture[tabindex='0']")?.parentElement;
let arrived = -Infinity;
let byKey = false;

function say(tile, answer) {
  if (form().matches(".htmx-request")) return;
  tile.querySelector("input").name = tile.dataset.answer = answer;
  for (const button of tile.querySelectorAll("[data-say]")) button.ariaPressed = button.dataset.say === answer;
  const marked = tiles().filter((one) => answerOf(one) !== "unanswered").length;
  for (const rest of form().querySelectorAll("[data-rest]")) rest.textContent = marked ? "the rest" : "all";
  document.getElementById("save").textContent = marked ? `Save ${marked}` : "Skip";
  document.getElementById("said").textContent = `${tile.querySelector("img").alt}: ${SPOKEN[answer]}`;
}

function focus(tile) {
  if (!tile) return;
  current().querySelector(".picture").tabIndex = -1;
  Object.assign(tile.querySelector(".picture"), { tabIndex: 0 }).focus();
}

function lookCloser(tile) {
  const picture = tile.querySelector(".picture");
  const { alt, src } = picture.firstElementChild;
  const image = element("img", { src: picture.dataset.preview, alt });
  image.addEventListener("error", () => (image.src = src), { once: true });
  closer.querySelector("img")?.remove();
  closer.append(image);
  closer.showModal();
}

document.addEventListener("click", ({ target, detail }) => {
  if (closer.contains(target)) return closer.close();
  const tile = target.closest(".questions > li");
  if (!tile) return;
  byKey = detail === 0;
  focus(tile);
  const wanted = target.closest("[data-say]")?.dataset.say;
  if (target.closest(".closer")) lookCloser(tile);
  else if (wanted) say(tile, wanted === answerOf(tile) ? "unanswered" : wanted);
  else say(tile, NEXT[answerOf(tile)]);
});

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (closer.open && ["z", "y", "n"].includes(key)) {
    closer.close();
    if (key === "z") return;
  } else if (isTyping(event) || !current()) return;
  // Enter on a link or another button is that one's.
  if (key === "enter" && !event.target.matches("body, .picture")) return;

  const all = tiles();
  const place = all.indexOf(current());
  const columns = all.filter((tile) => tile.offsetTop === all[0].offsetTop).length;
  const step = { arrowleft: -1, arrowright: 1, arrowup: -columns, arrowdown: columns }[key];
  const answer = { y: "confirmed", n: "rejected" }[key];
  const button = [...form().querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
  if (step) focus(event.target.matches(".picture") ? all[place + step] : all[place]);
  else if (answer) {
    say(all[place], answer);
    focus(all[place + 1]);
  } else if (key === "z") lookCloser(all[place]);
  else if (!button) return;
  else if (!event.repeat) button.click();
  byKey = true;
  event.preventDefault();
});

document.addEventListener("htmx:confirm", (event) => {
  if (performance.now() - arrived < SETTLING_MS) event.preventDefault();
});

document.addEventListener("htmx:afterSwap", () => {
  arrived = performance.now();
  scrollTo(0, 0);
  if (byKey) focus(current());
});
