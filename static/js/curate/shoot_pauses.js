// A step takes no answer before its photos have been seen, or while the next page is on its way.
// Keys and clicks that come then were meant for another page.

import { cameBack } from "../requests.js";

// About the least time in which anyone takes in a page.
const LOOKING_MS = 400;
// The browser may be stopped before the next page comes.
const LEAVING_MS = 5000;

/** The form's submit buttons come disabled. It is `inert` while the page is being left. */
export function pauseBetweenPages(form) {
  const buttons = form.querySelectorAll("button:disabled");
  let waiting = null;

  function resumeAfter(delay) {
    clearTimeout(waiting?.timer);
    waiting = { delay, timer: setTimeout(resume, delay) };
  }

  function resume() {
    waiting = null;
    form.inert = false;
    for (const button of buttons) button.disabled = false;
  }

  function leave() {
    form.inert = true;
    resumeAfter(LEAVING_MS);
  }

  // Whoever is still typing, or pressing Enter again and again, has not looked yet.
  addEventListener("keydown", ({ key }) => waiting && /^(\S|Enter)$/u.test(key) && resumeAfter(waiting.delay));
  // Safari on phones sends no `beforeunload`.
  form.addEventListener("formdata", leave);
  addEventListener("beforeunload", leave);
  document.addEventListener("undone", leave);

  // A page that Back has brought is about to be loaded again.
  if (cameBack) return leave();
  const pictures = form.querySelectorAll(".questions > li:is(:first-child, :has(:checked)) img");
  Promise.allSettled([...pictures].map((picture) => picture.decode())).then(() => waiting || resumeAfter(LOOKING_MS));
}
