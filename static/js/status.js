// Shows background work in the top bar, and tells the page when the library has changed.

import { getText } from "./requests.js";

const holder = document.getElementById("status");
let shown = "";
let timer = null;

export async function checkStatus() {
  clearTimeout(timer);
  if (!document.hidden) await getText(holder.dataset.url).then(show, () => {});
  clearTimeout(timer);
  timer = setTimeout(checkStatus, holder.querySelector("[data-busy]") ? 1500 : 6000);
}

function show(html) {
  if (html !== shown) {
    const { open } = holder.querySelector("details") ?? {};
    const focused = holder.contains(document.activeElement);
    holder.innerHTML = shown = html;
    holder.querySelector("details")?.toggleAttribute("open", Boolean(open));
    if (focused) holder.querySelector("summary")?.focus();
  }
  const { revision, busy } = holder.firstElementChild.dataset;
  const detail = { revision: Number(revision), busy: busy !== undefined };
  document.dispatchEvent(new CustomEvent("library-status", { detail }));
}

if (holder) {
  checkStatus();
  document.addEventListener("visibilitychange", checkStatus);
}
