// Copying keywords. The browser keeps which photo they come from, for every tab.

import { keptInBrowser } from "../storage.js";
import { toast } from "../toasts.js";

const source = keptInBrowser("photo to copy keywords from");

/** Ctrl+C belongs to any text that is selected. */
export const hasSelectedText = () => !getSelection().isCollapsed;

export function copyKeywords({ id, name = "this photo" }) {
  source.set(id);
  toast({ message: `Copied the keywords of ${name}. Now paste them on other photos` });
}

/** `act` is what `connectActions` returned. */
export function pasteKeywords(act) {
  if (source.get()) act("copy-keywords", source.get());
  else toast({ message: "Copy the keywords of a photo first.", error: true });
}
