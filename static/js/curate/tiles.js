// What the grids of review and of a shoot share.

import { element } from "../elements.js";

export const closer = document.getElementById("closer");
closer.addEventListener("click", () => closer.close());

/** `picture` holds an image, and has the address of a larger one. */
export function lookCloser(picture) {
  const { alt, src } = picture.querySelector("img");
  const image = element("img", { src: picture.dataset.preview, alt });
  image.addEventListener("error", () => (image.src = src), { once: true });
  closer.querySelector("img")?.remove();
  closer.append(image);
  closer.showModal();
}

/** How many tiles an arrow key moves by; undefined for another key. */
export function arrowStep(key, tiles) {
  const columns = tiles.filter((tile) => tile.offsetTop === tiles[0].offsetTop).length;
  return { arrowleft: -1, arrowright: 1, arrowup: -columns, arrowdown: columns }[key];
}
