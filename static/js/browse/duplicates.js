// Settles a group in place, so that the page does not jump back to the top.

import { inTurn, post } from "../requests.js";
import { reloadWith, showError, toast } from "../toasts.js";

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches(".copies")) return;
  event.preventDefault();
  const fields = new FormData(form, event.submitter);
  form.inert = true;
  inTurn(() => post(form.action, fields)).then((outcome) => {
    const next = form.nextElementSibling;
    form.remove();
    if (!document.querySelector(".copies")) return reloadWith(outcome);
    next?.querySelector("button.primary")?.focus({ preventScroll: true });
    toast(outcome);
  }, (error) => {
    form.inert = false;
    showError(error);
  });
});
