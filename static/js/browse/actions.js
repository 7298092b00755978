// Buttons and forms with data-do="..." change the photos in hand, in the grid and in the viewer.

import { getText, post } from "../requests.js";
import { showError, toast } from "../toasts.js";

/** `photos()` gives the ids to act on; `afterwards(action)` brings the page up to date. */
export function connectActions(url, photos, afterwards) {
  // One at a time, so that quick changes reach the server in the order they were made.
  let queue = Promise.resolve();

  function act(action, value, form) {
    const fields = { photos: photos(), do: action, value };
    document.querySelector("dialog[open]")?.close();
    form?.reset();
    queue = queue.then(async () => {
      try {
        toast(await post(url, fields));
      } catch (error) {
        if (form) form.elements.value.value ||= value;
        return showError(error);
      }
      await afterwards(action, fields.photos)?.catch(showError);
    });
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-do]");
    if (button) act(button.dataset.do, button.value);
    const opener = target.closest("[data-choices]");
    if (opener) offer(opener, photos()).catch(showError);
  });
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.dataset.do) return;
    event.preventDefault();
    act(form.dataset.do, form.elements.value.value, form);
  });
  return act;
}

async function offer({ dataset }, photos) {
  const choices = document.querySelector(`#${dataset.open} .choices`);
  choices.replaceChildren();
  choices.innerHTML = (await getText(dataset.choices, { method: "POST", body: new URLSearchParams({ photos }) })).trim();
}
