// The rectangles on the viewer's picture, and drawing a new one.

import { element } from "../elements.js";

// In pixels. Anything smaller was a click.
const SMALLEST = 8;
const clamp = (value) => Math.min(Math.max(value, 0), 1);

function place(mark, [left, top, right, bottom]) {
  mark.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
}

/** One for each face in the panel. */
export function showOutlines() {
  const photo = document.getElementById("photo");
  const layer = element("div", { class: "outlines" });
  const [width, height] = ["width", "height"].map((side) => photo.getAttribute(side));
  layer.style.setProperty("--ratio", width / height);
  layer.style.setProperty("--widest", `${width}px`);
  for (const face of document.querySelectorAll("#people:not([hidden]) [data-face]")) {
    const label = element("button", { tabindex: -1, "data-face": face.dataset.face }, face.textContent.trim());
    // The canvas would capture the pointer, and with it the click.
    label.onpointerdown = (event) => event.stopPropagation();
    const mark = element("div", { id: `mark-${face.dataset.face}`, class: `face-mark ${face.className}` }, label);
    place(mark, face.dataset.box.split(",").map(Number));
    layer.append(mark);
  }
  document.querySelector(".outlines")?.remove();
  photo.after(layer);
}

/** `drawn(mark, box)` is called once a rectangle has been dragged out. */
export function startDrawing(drawn) {
  const layer = document.querySelector(".outlines");
  const mark = element("div", { class: "face-mark chosen" });
  const at = ({ clientX, clientY }) => {
    const { x, y, width, height } = layer.getBoundingClientRect();
    return [clamp((clientX - x) / width), clamp((clientY - y) / height)];
  };
  layer.classList.add("drawing");
  layer.onpointerdown = (down) => {
    down.stopPropagation();
    layer.setPointerCapture(down.pointerId);
    const [x, y] = at(down);
    const boxTo = ([toX, toY]) => [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];
    layer.onpointermove = (move) => {
      place(mark, boxTo(at(move)));
      layer.append(mark);
    };
    layer.onpointerup = (up) => {
      layer.onpointermove = layer.onpointerup = null;
      const { width, height } = mark.getBoundingClientRect();
      if (Math.min(width, height) < SMALLEST) return mark.remove();
      layer.onpointerdown = null;
      layer.classList.remove("drawing");
      drawn(mark, boxTo(at(up)));
    };
  };
}
