// Copies the field before a button marked data-copy.

import { toast } from "./toasts.js";

document.addEventListener("click", ({ target }) => {
  const field = target.closest("[data-copy]")?.previousElementSibling;
  if (!field) return;
  field.select();
  // navigator.clipboard is absent over plain HTTP, which is how a home network is reached.
  toast({ message: document.execCommand("copy") ? "Copied" : "Selected: now copy it" });
});
