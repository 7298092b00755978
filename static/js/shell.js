// What every page has: toasts, menus, dialogs, confirmations and htmx's wiring.

import "./completion.js";
import "./drafts.js";
import "./repeats.js";
import "./status.js";
import { element, isTyping } from "./elements.js";
import { UNREACHABLE, csrfToken, failure } from "./requests.js";
import { toast } from "./toasts.js";

const on = (type, handle, options) => document.addEventListener(type, handle, options);

on("htmx:configRequest", ({ detail }) => (detail.headers["X-CSRFToken"] = csrfToken));
on("htmx:sendError", () => toast({ message: UNREACHABLE, error: true }));
on("htmx:responseError", ({ detail: { xhr } }) => toast({ message: failure(xhr.status, xhr.responseText), error: true }));
on("toast", ({ detail }) => toast(detail));

on("click", ({ target }) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target) || target.closest("a, button")) menu.open = false;
  }
  const opener = target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();
  if (target.closest("[data-close]")) target.closest("dialog").close();
});

on("change", ({ target }) => target.matches("[data-submit-on-change]") && target.form.requestSubmit());

on("keydown", (event) => {
  const menu = document.querySelector("details.menu[open]");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
    event.stopPropagation();
  } else if (event.key === "/" && !isTyping(event) && document.getElementById("search")) {
    event.preventDefault();
    document.getElementById("search").select();
  }
}, { capture: true });

let confirmed = null;
on("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.confirm || confirmed === form) return;
  event.preventDefault();
  event.stopPropagation();
  const cancel = element("button", { class: "button quiet", "data-close": "" }, "Cancel");
  const agree = element("button", { class: "button primary", "data-close": "" }, submitter?.textContent.trim() || "Go on");
  const question = element("p", { id: "question" }, form.dataset.confirm);
  const body = element("div", { class: "stack" }, question, element("div", { class: "row end" }, cancel, agree));
  const dialog = document.body.appendChild(element("dialog", { "aria-labelledby": "question" }, body));
  dialog.onclose = () => dialog.remove();
  agree.onclick = () => {
    confirmed = form;
    form.requestSubmit(submitter);
    confirmed = null;
  };
  dialog.showModal();
}, { capture: true });
