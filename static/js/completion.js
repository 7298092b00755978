// Completion for any input with data-complete="URL". data-complete-as says what the
// input holds: a "query", a "list" of keywords between commas, or (the default) one keyword.

import { element, icon } from "./elements.js";
import { getJson, withParams } from "./requests.js";

const list = element("div", { id: "completions", class: "options", role: "listbox", popover: "manual", "aria-label": "Completions" });
const ICONS = { keyword: "tag", date: "calendar", filter: "settings" };
let asking = null;
// The offer that is on its way.
let coming = null;

const isTab = (event) => event.key === "Tab" && !event.shiftKey;
const isQuery = (input) => input.dataset.completeAs === "query";

function close(input) {
  asking?.abort();
  coming = null;
  list.remove();
  input.setAttribute("aria-expanded", "false");
  input.removeAttribute("aria-activedescendant");
}

function offer(input) {
  const mine = (coming = fetchOptions(input).finally(() => coming === mine && (coming = null)));
}

// The list that shows is for less text, so Tab waits for the right one.
async function acceptOnArrival(input) {
  const typed = input.value;
  await coming;
  if (list.isConnected && input.value === typed) accept(input, list.firstElementChild);
}

async function fetchOptions(input) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  // A query is completed at the caret, unless that is inside a word or a quote.
  const whole = input.value;
  const caret = isQuery(input) ? input.selectionEnd : whole.length;
  const [typed, tail] = [whole.slice(0, caret), whole.slice(caret)];
  if (/^[^\s)]/.test(tail) || tail.match(/["“”„«»]/g)?.length % 2) return close(input);
  const url = withParams(input.dataset.complete, { q: typed, as: input.dataset.completeAs ?? "" });
  const found = await getJson(url, { signal }).catch(() => null);
  if (signal.aborted || document.activeElement !== input) return;
  if (!found) return close(input);
  // With nothing left to add, the list would only cover the form's buttons.
  if (found.options.every(({ value }) => value === typed)) return close(input);
  list.replaceChildren(...found.options.map(optionFor));
  list.dataset.tail = tail;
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
  list.onclick = (event) => {
    // The list is gone by the time that a menu around the input would look at the click.
    event.stopPropagation();
    choose(input, event.target.closest("[role=option]"));
  };
  input.setAttribute("aria-expanded", "true");
  input.removeAttribute("aria-activedescendant");
}

function optionFor({ label, value, count, kind }, place) {
  return element(
    "div",
    { id: `completion-${place}`, role: "option", "data-value": value },
    icon(ICONS[kind] ?? kind),
    element("span", { class: "grow truncate" }, label),
    element("span", { class: "count" }, count?.toLocaleString("en-GB") ?? ""),
  );
}

// Puts the option in the box. Returns whether it is whole, which a filter's name is not.
function accept(input, option) {
  const { value } = option.dataset;
  input.value = value + list.dataset.tail;
  input.setSelectionRange(value.length, value.length);
  close(input);
  input.dispatchEvent(new Event("completed"));
  const isWhole = !isQuery(input) || !value.endsWith(":");
  if (!isWhole) offer(input);
  return isWhole;
}

function choose(input, option) {
  if (option && accept(input, option) && (isQuery(input) || "completeSubmits" in input.dataset)) input.form.requestSubmit();
}

function steer(input, event) {
  const options = [...list.children];
  const place = options.findIndex((option) => option.ariaSelected === "true");
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    const next = options.at(event.key === "ArrowDown" ? (place + 1) % options.length : Math.max(place, 0) - 1);
    for (const option of options) option.ariaSelected = option === next;
    input.setAttribute("aria-activedescendant", next.id);
  } else if (event.key === "Enter" && place >= 0) choose(input, options[place]);
  else if (isTab(event) && (place >= 0 || isQuery(input))) accept(input, options[Math.max(place, 0)]);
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
  if (event.isComposing) return;
  if (coming && isTab(event) && isQuery(input)) {
    event.preventDefault();
    acceptOnArrival(input);
  } else if (list.isConnected) steer(input, event);
  if (event.key === "Enter" && !event.defaultPrevented) close(input);
});
