// One gesture, one action. The server answers a request that it has had before without acting again
// (views/repeats.py); this is for repeats that would look new to it.

import { inTurn, newKey } from "./requests.js";

const ACTING = "#trash, [data-do], [data-undo], [data-dismiss], [data-open], dialog *";
const on = (type, handle) => addEventListener(type, handle, { capture: true });

function acts(target) {
  const button = target.closest?.("button");
  return Boolean(button?.matches(ACTING) || (button?.form && button.type === "submit"));
}

// The second click of a double click lands on whatever the first has put there: the next photo's
// button, a dialog or another page.
let firstClickActed = true;
on("click", (event) => {
  if (event.detail === 1) firstClickActed = acts(event.target);
  else if (event.detail > 1 && firstClickActed) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
});

// A key that is held down presses the focused button again and again.
on("keydown", (event) => event.repeat && event.key === "Enter" && acts(event.target) && event.preventDefault());

// A form that is sent again after Back is a new action, though its page is the same.
let visit = newKey();
on("pageshow", ({ persisted }) => persisted && (visit = newKey()));
on("formdata", ({ target, formData }) => target.getAttribute("method") === "post" && formData.set("visit", visit));

on("htmx:configRequest", ({ detail }) => detail.verb !== "get" && (detail.headers["Idempotency-Key"] = newKey()));
on("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  if (requestConfig.verb === "get") return;
  const answered = new Promise((resolve) => xhr.addEventListener("loadend", resolve));
  inTurn(() => answered);
});
