// Short messages at the foot of the page, with Undo where a change allows it.

import { element, isTyping } from "./elements.js";
import { cameBack, post } from "./requests.js";

const shelf = document.getElementById("toasts");
const CARRIED = "toast after reload";

export function toast({ message, undo, error }) {
  const shown = element("div", { class: error ? "toast error" : "toast" }, element("span", {}, message));
  shelf.replaceChildren(shown);
  arm(shown, undo);
}

export function showError(error) {
  if (error.name !== "AbortError") toast({ message: error.message, error: true });
}

export function reloadWith(outcome) {
  sessionStorage.setItem(CARRIED, JSON.stringify(outcome));
  location.reload();
}

function arm(shown, undo) {
  if (undo) {
    shown.appendChild(element("button", { "aria-keyshortcuts": "Control+Z" }, "Undo")).onclick = () => {
      shown.remove();
      post(undo).then(undone, showError);
    };
  }
  const expire = () => (shown.matches(":hover, :focus-within") ? setTimeout(expire, 2000) : shown.remove());
  setTimeout(expire, undo || shown.matches(".error") ? 15000 : 5000);
}

/** A page that can update itself cancels the `undone` event; any other is loaded again. */
function undone(outcome) {
  if (document.dispatchEvent(new Event("undone", { cancelable: true }))) reloadWith(outcome);
  else toast(outcome);
}

if (cameBack) shelf.replaceChildren();
for (const shown of shelf.children) arm(shown, shown.dataset.undo);
if (sessionStorage.getItem(CARRIED)) {
  toast(JSON.parse(sessionStorage.getItem(CARRIED)));
  sessionStorage.removeItem(CARRIED);
}
document.addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping(event)) {
    shelf.querySelector("button")?.click();
  }
});
