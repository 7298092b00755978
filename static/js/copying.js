// Copies the field before a button marked data-copy.

import { toast } from "./toasts.js";

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  const field = button?.previousElementSibling;
  if (!field) return;
  field.select();
  // navigator.clipboard is absent over plain HTTP, which is how a home network is reached.
  const copied = document.execCommand("copy");
  // While the field has the focus, keys count as typing.
  if (copied) button.focus();
  toast({ message: copied ? "Copied" : "Selected: now copy it" });
});
