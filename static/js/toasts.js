// Short messages at the foot of the page, and undoing what they tell of.

import { element, isTyping } from "./elements.js";
import { cameBack, inTurn, post } from "./requests.js";
import { keptInTab } from "./storage.js";

const STEPS_KEPT = 200;
const shelf = document.getElementById("toasts");
const carried = keptInTab("toast for the next page");
// The addresses that undo this tab's changes, oldest first.
const steps = keptInTab("undo", []);
const { history: historyUrl, home: homeUrl } = shelf.dataset;

/** `undo` is the address that undoes the change, and `link` is [label, address]. */
export function toast({ message, undo, error, link }) {
  const shown = element("div", { class: error ? "toast error" : "toast" }, element("span", {}, message));
  if (link) shown.append(element("a", { href: link[1] }, link[0]));
  shelf.replaceChildren(shown);
  arm(shown, undo);
}

export function showError(error) {
  if (error.name !== "AbortError") toast({ message: error.message, error: true });
}

export function reloadWith(outcome) {
  carried.set(outcome);
  location.reload();
}

const stepsWithout = (url) => steps.get().filter((step) => step !== url);

function arm(shown, undo) {
  if (undo) {
    steps.set([...stepsWithout(undo), undo].slice(-STEPS_KEPT));
    shown.append(element("button", { "data-undo": undo, "aria-keyshortcuts": "Control+Z" }, "Undo"));
  }
  const expire = () => (shown.matches(":hover, :focus-within") ? setTimeout(expire, 2000) : shown.remove());
  setTimeout(expire, shown.matches(".error, :has(a, button)") ? 15000 : 5000);
}

/** A page that can update itself cancels the `undone` event; any other is loaded again. */
async function undo(url) {
  const outcome = await post(url).catch((error) => {
    // A step that is refused must not bar the way to earlier ones.
    if (error.status === 400) steps.set(stepsWithout(url));
    throw error;
  });
  steps.set(stepsWithout(url));
  const event = new CustomEvent("undone", { cancelable: true, detail: { url, photos: outcome.photos } });
  if (!document.dispatchEvent(event)) return toast(outcome);
  // The page may have been about the very keyword or album that has gone.
  if ((await fetch(location.href, { method: "HEAD" })).status !== 404) return reloadWith(outcome);
  carried.set(outcome);
  location.replace(homeUrl);
}

/** In its turn, so that it finds a change that is still on its way. */
export function undoLast() {
  const nothing = { message: "Nothing more to undo in this tab", link: ["History", historyUrl] };
  inTurn(() => (steps.get().length ? undo(steps.get().at(-1)) : toast(nothing))).catch(showError);
}

export function asksToUndo(event) {
  const isUndoKey = event.key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.repeat;
  // A keyword's field keeps the focus after it has been sent and emptied.
  return isUndoKey && (!isTyping(event) || event.target.matches("form[data-do] > input:placeholder-shown"));
}

if (cameBack) shelf.replaceChildren();
for (const shown of shelf.children) arm(shown, shown.dataset.undoAt);
if (carried.get()) toast(carried.get());
carried.set(null);

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-undo]");
  if (!button) return;
  button.disabled = true;
  inTurn(() => undo(button.dataset.undo)).catch((error) => {
    button.disabled = false;
    showError(error);
  });
});
document.addEventListener("keydown", (event) => {
  if (!historyUrl || !asksToUndo(event)) return;
  event.preventDefault();
  undoLast();
});
