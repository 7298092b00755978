// Keeps a part of the page up to date from the address in its data-live.

import { poll } from "../polling.js";
import { getText } from "../requests.js";

const part = document.querySelector("[data-live]");
let shown = null;
let pressing = false;

/** Replacing the part would swallow a click, close a list or drop text that is being copied. */
function isInUse() {
  const selection = getSelection();
  return pressing || part.querySelector("details[open]") || (!selection.isCollapsed && part.contains(selection.anchorNode));
}

async function refresh() {
  const html = await getText(part.dataset.live).catch(() => null);
  const changed = html !== null && html !== shown;
  if (changed && !isInUse()) {
    const focused = part.contains(document.activeElement) && document.activeElement.id;
    part.innerHTML = shown = html;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
  return changed || Boolean(document.querySelector("#status [data-busy]"));
}

part.addEventListener("pointerdown", () => (pressing = true));
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (pressing = false));
setTimeout(poll(refresh, () => 1500), 500);
