// Choosing the picture to search by, and drawing a rectangle on it.

import { onDrop } from "./dropping.js";

// Of the picture's side. Anything smaller was a click, not a rectangle.
const SMALLEST = 0.03;
const KEY_STEP = 0.05;
const clamp = (value) => Math.min(Math.max(value, 0), 1);

function connectChooser(form) {
  function search([file]) {
    if (!file) return;
    const chosen = new DataTransfer();
    chosen.items.add(file);
    form.elements.picture.files = chosen.files;
    form.requestSubmit();
  }
  onDrop(search);
  document.addEventListener("paste", ({ clipboardData }) => search(clipboardData.files));
}

function connectRectangle(picture, form) {
  const rectangle = document.getElementById("rectangle");
  const field = form.elements.box;
  const applied = field.value ? field.value.split(",").map(Number) : null;
  let box = applied;
  let start = null;

  function draw() {
    rectangle.hidden = !box;
    if (box) rectangle.style.inset = [box[1], 1 - box[2], 1 - box[3], box[0]].map((part) => `${part * 100}%`).join(" ");
  }

  function search() {
    if (box && box[2] - box[0] >= SMALLEST && box[3] - box[1] >= SMALLEST) {
      field.value = box.map((part) => part.toFixed(3)).join();
      form.requestSubmit();
    } else box = applied;
    draw();
  }

  function pointOf({ clientX, clientY }) {
    const { x, y, width, height } = picture.getBoundingClientRect();
    return [clamp((clientX - x) / width), clamp((clientY - y) / height)];
  }

  picture.onpointerdown = (event) => {
    picture.setPointerCapture(event.pointerId);
    [start, box] = [pointOf(event), null];
  };
  picture.onpointermove = (event) => {
    if (!start) return;
    const [x, y] = pointOf(event);
    box = [Math.min(x, start[0]), Math.min(y, start[1]), Math.max(x, start[0]), Math.max(y, start[1])];
    draw();
  };
  picture.onpointerup = () => {
    start = null;
    search();
  };
  picture.onkeydown = (event) => {
    if (event.key === "Enter") return search();
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!move) return;
    event.preventDefault();
    box = (box ?? [0.25, 0.25, 0.75, 0.75]).map((part, side) => clamp(part + (event.shiftKey && side < 2 ? 0 : move[side % 2] * KEY_STEP)));
    draw();
  };
  addEventListener("pageshow", () => {
    box = applied;
    field.value = applied?.join() ?? "";
    draw();
  });
  draw();
}

const chooser = document.getElementById("picture-form");
if (chooser) connectChooser(chooser);
else connectRectangle(document.getElementById("example"), document.getElementById("similar-form"));
