// What the grid, the viewer and the comparison have in common in reading keys.

import { isTyping } from "../elements.js";

/** The key as if Caps Lock were off, since that makes marks advance. With Ctrl or ⌘, such as "Ctrl+c". */
export function keyOf({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const plain = !/^[a-z]$/i.test(key) ? key : shiftKey ? key.toUpperCase() : key.toLowerCase();
  return `${altKey ? "Alt+" : ""}${ctrlKey || metaKey ? "Ctrl+" : ""}${plain}`;
}

const held = [];
let holds = 0;

/** Keys that are pressed until the promise settles take effect then, in order. */
export function holdKeys(promise) {
  holds++;
  const release = () => {
    holds--;
    while (!holds && held.length) pressAgain(held.shift());
  };
  promise.then(release, release);
}

function pressAgain(event) {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
  const modifiers = { shiftKey, ctrlKey, metaKey, altKey, modifierCapsLock: event.getModifierState("CapsLock") };
  const target = document.activeElement;
  const unhandled = target.dispatchEvent(new KeyboardEvent("keydown", { key, ...modifiers, bubbles: true, cancelable: true }));
  if (unhandled && key === "Enter") target.click();
}

addEventListener("keydown", (event) => {
  const isBrowsers = /^(Tab|F\d+|Alt\+.*|Ctrl\+(?![acvz]$).*)$/.test(keyOf(event));
  if (!holds || isTyping(event) || isBrowsers) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!event.repeat) held.push(event);
}, { capture: true });

document.addEventListener("keydown", (event) => {
  if (event.key === "?" && !isTyping(event)) document.getElementById("keys-dialog").showModal();
});
