// Keeps "Empty the trash" in step with the photos that the page shows.

import { getText } from "../requests.js";

const form = document.getElementById("empty-trash");

document.getElementById("grid").addEventListener("refreshed", async ({ detail: { revision } }) => {
  if (!form || revision <= form.elements.since.value) return;
  const page = new DOMParser().parseFromString(await getText(location.href).catch(() => ""), "text/html");
  const fresh = page.getElementById(form.id);
  // A question that is being read stands as it was asked.
  if (!fresh || document.querySelector("dialog[open]")) return;
  form.dataset.confirm = fresh.dataset.confirm;
  form.elements.since.value = fresh.elements.since.value;
});
