// Keyword completion for any input with data-complete="URL". data-complete-as says what the
// input holds: a "query", a "list" of keywords between commas, or (the default) one keyword.

import { element, icon } from "./elements.js";
import { getJson, withParams } from "./requests.js";

const list = element("div", { id: "completions", class: "options", role: "listbox", popover: "manual", "aria-label": "Keywords" });
let asking = null;

function close(input) {
  asking?.abort();
  list.remove();
  input.setAttribute("aria-expanded", "false");
  input.removeAttribute("aria-activedescendant");
}

async function offer(input) {
  asking?.abort();
  asking = new AbortController();
  const url = withParams(input.dataset.complete, { q: input.value, as: input.dataset.completeAs ?? "" });
  const found = await getJson(url, { signal: asking.signal }).catch(() => null);
  if (!found || document.activeElement !== input) return;
  // With nothing left to add, the list would only cover the form's buttons.
  if (found.options.every(({ value }) => value === input.value)) return close(input);
  list.replaceChildren(...found.options.map(optionFor));
  // Beside the input, so that it stays usable inside a modal dialog.
  (input.closest("label") ?? input).after(list);
  list.showPopover();
  const box = input.getBoundingClientRect();
  const width = Math.min(Math.max(box.width, 280), innerWidth - 16);
  const fits = box.bottom + list.offsetHeight < innerHeight || box.top < list.offsetHeight;
  list.style.width = `${width}px`;
  list.style.left = `${Math.min(box.left, innerWidth - width - 8)}px`;
  list.style.top = `${fits ? box.bottom + 4 : box.top - list.offsetHeight - 4}px`;
  list.onpointerdown = (event) => event.preventDefault();
  list.onclick = (event) => choose(input, event.target.closest("[role=option]"));
  input.setAttribute("aria-expanded", "true");
  input.removeAttribute("aria-activedescendant");
}

function optionFor({ label, value, count }, place) {
  return element(
    "div",
    { id: `completion-${place}`, role: "option", "data-value": value },
    icon("tag"),
    element("span", { class: "grow truncate" }, label),
    element("span", { class: "count" }, count.toLocaleString("en-GB")),
  );
}

function choose(input, option) {
  if (!option) return;
  input.value = option.dataset.value;
  close(input);
  if (input.dataset.completeAs === "query" || "completeSubmits" in input.dataset) input.form.requestSubmit();
}

function steer(input, event) {
  const options = [...list.children];
  const place = options.findIndex((option) => option.ariaSelected === "true");
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    const next = options.at(event.key === "ArrowDown" ? (place + 1) % options.length : Math.max(place, 0) - 1);
    for (const option of options) option.ariaSelected = option === next;
    input.setAttribute("aria-activedescendant", next.id);
  } else if (event.key === "Enter" && place >= 0) choose(input, options[place]);
  else if (event.key === "Escape") close(input);
  else return;
  event.preventDefault();
}

function on(type, handle) {
  document.addEventListener(type, (event) => event.target.dataset?.complete && handle(event.target, event));
}

on("focusin", (input) => {
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false", autocomplete: "off" });
  input.setAttribute("aria-controls", list.id);
});
on("input", offer);
on("focusout", close);
on("keydown", (input, event) => {
  if (list.isConnected) steer(input, event);
  if (event.key === "Enter") close(input);
});
