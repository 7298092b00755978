// Buttons and forms with data-do="..." change the photos in hand, in the grid and in the viewer.

import { getText, inTurn, post } from "../requests.js";
import { showError, toast } from "../toasts.js";

// Two quarter turns are meant as a half.
const ADDING_UP = ["turn"];

/**
 * `photos()` gives the ids to act on, or a promise of them. It is asked at the moment of the gesture.
 * `afterwards(action, ids)` brings the page up to date.
 */
export function connectActions(url, photos, afterwards) {
  let underWay = null;

  function act(action, value, control) {
    const [form, chosen] = [control?.matches("form") ? control : null, photos()];
    const typed = form ? Object.fromEntries(new FormData(form)) : {};
    const fields = { ...typed, do: action, value, ...drawnAt(control) };
    const dialog = control?.closest("dialog");
    if (!control?.closest("[data-stays-open]")) dialog?.close();
    // A form that is fetched for each use keeps what was typed, in case that is refused.
    if (!form?.closest(".choices")) form?.reset();
    // Asked again before the page could show the first, it is the same action.
    const gesture = JSON.stringify([fields, chosen]);
    if (gesture === underWay?.gesture && !ADDING_UP.includes(action)) return;
    const mine = (underWay = { gesture });
    inTurn(async () => {
      const ids = await chosen;
      const outcome = await post(url, { ...fields, photos: ids }).catch((error) => {
        for (const [name, text] of Object.entries(typed)) form.elements[name].value ||= text;
        if (form && dialog) refuseIn(dialog, error);
        else showError(error);
      });
      // A form has been emptied, so what comes from it again was typed again.
      if (form && underWay === mine) underWay = null;
      if (!outcome) return;
      toast(outcome);
      await afterwards(action, ids);
    })
      .catch(showError)
      .finally(() => underWay === mine && (underWay = null));
  }

  document.addEventListener("click", ({ target, defaultPrevented }) => {
    if (defaultPrevented) return;
    const button = target.closest("button[data-do]");
    if (button) act(button.dataset.do, button.value, button);
    const opener = target.closest("[data-choices]");
    if (opener) offer(opener, photos()).catch(showError);
  });
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.dataset.do) return;
    event.preventDefault();
    act(event.submitter?.dataset.instead ?? form.dataset.do, form.elements.value?.value ?? "", form);
  });
  return act;
}

function drawnAt(control) {
  const part = control?.closest("[data-since]");
  return part ? { since: part.dataset.since } : {};
}

/** Opens the dialog again, with what was typed and why it was refused. */
function refuseIn(dialog, error) {
  const cause = Object.assign(dialog.querySelector(".field-error"), { hidden: false, textContent: error.message });
  dialog.showModal();
  dialog.addEventListener("close", () => (cause.hidden = true), { once: true });
}

const choicesFor = async (url, chosen) => getText(url, { method: "POST", body: new URLSearchParams({ photos: await chosen }) });

/** In its turn, so that it shows the changes that are still on their way. */
async function offer({ dataset }, chosen) {
  const choices = document.querySelector(`#${dataset.open} .choices`);
  choices.replaceChildren();
  choices.dataset.url = dataset.choices;
  choices.innerHTML = (await inTurn(() => choicesFor(dataset.choices, chosen), { writes: false })).trim();
  choices.querySelector("[autofocus]")?.focus();
}

/** Brings the parts with data-changes of an open dialog up to date. What is being typed stays. */
export async function offerAgain(dialog, chosen) {
  const fresh = document.createElement("template");
  fresh.innerHTML = await choicesFor(dialog.querySelector(".choices").dataset.url, chosen);
  for (const part of fresh.content.querySelectorAll("[data-changes]")) document.getElementById(part.id)?.replaceWith(part);
  if (!dialog.contains(document.activeElement)) dialog.querySelector("input")?.focus();
}
