// Shows background work in the top bar, and tells the page when the library has changed.

import { poll } from "./polling.js";
import { getText } from "./requests.js";

const holder = document.getElementById("status");
let shown = "";

export const checkStatus = holder
  ? poll(() => getText(holder.dataset.url).then(show, () => false), () => (isBusy() ? 1500 : 6000))
  : () => {};

function isBusy() {
  return Boolean(holder.querySelector("[data-busy]"));
}

/** Returns whether anything is going on. */
function show(html) {
  const changed = html !== shown;
  if (changed) {
    const { open } = holder.querySelector("details") ?? {};
    const focused = holder.contains(document.activeElement);
    holder.innerHTML = shown = html;
    holder.querySelector("details")?.toggleAttribute("open", Boolean(open));
    if (focused) holder.querySelector("summary")?.focus();
  }
  const { revision, busy } = holder.firstElementChild.dataset;
  const detail = { revision: Number(revision), busy: busy !== undefined };
  document.dispatchEvent(new CustomEvent("library-status", { detail }));
  return changed || isBusy();
}

checkStatus();
