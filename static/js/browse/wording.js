// The viewer's title and caption. A field's default value is the latest text that the server is known to have.

import { draftAt, drop, earlierDraftAt, keep, save } from "../drafts.js";
import { element } from "../elements.js";
import { showError } from "../toasts.js";

const viewer = document.getElementById("viewer");
const fields = () => [...viewer.querySelectorAll("[data-saves]")];
const keyOf = ({ dataset }) => `draft of the ${dataset.saves} of ${dataset.photo}`;
const fieldOf = (draft) => fields().find((field) => keyOf(field) === draft.key);
const withdrawChoice = (field) => field.parentElement.querySelector(".unsaved")?.remove();
// Fields drop and convert line breaks.
const same = (one, other) => one.replace(/\s/g, "") === other.replace(/\s/g, "");

function offerChoice(field, draft) {
  const theirs = field.defaultValue;
  const differs = !same(draft.seen, theirs);
  const mine = element("button", { class: "button small" }, differs ? "Save mine" : "Save");
  const discard = element("button", { class: "button small quiet" }, differs ? "Keep theirs" : "Discard");
  mine.onclick = () => save(keep(draft, { seen: theirs, held: false }));
  discard.onclick = () => {
    field.value = theirs;
    drop(draft);
    withdrawChoice(field);
  };
  const told = differs ? `Not saved: the ${draft.name} was ${theirs ? "changed meanwhile to" : "removed meanwhile."}` : "Not saved yet.";
  const quoted = differs && theirs ? [element("blockquote", {}, theirs)] : [];
  const parts = [element("p", {}, told), ...quoted, element("div", { class: "row" }, mine, discard)];
  withdrawChoice(field);
  field.after(element("div", { class: "notice warning small unsaved", role: "alert" }, ...parts));
}

export function restoreDrafts() {
  for (const field of fields()) {
    const draft = draftAt(keyOf(field)) ?? earlierDraftAt(keyOf(field));
    if (!draft) continue;
    field.value = draft.text;
    if (draft.held && draft.text.trim() === field.defaultValue.trim()) drop(draft);
    else if (draft.held) offerChoice(field, keep(draft));
  }
}

function typedIn(field) {
  const { saves: name, photo } = field.dataset;
  const key = keyOf(field);
  const fresh = { key, name, photo, url: viewer.dataset.url, page: location.href, seen: field.defaultValue };
  return keep(draftAt(key) ?? fresh, { text: field.value });
}

viewer.addEventListener("input", ({ target }) => target.dataset.saves && typedIn(target));
viewer.addEventListener("change", ({ target }) => target.dataset.saves && save(typedIn(target)));

document.addEventListener("draft-saved", ({ detail: { draft, text } }) => {
  const field = fieldOf(draft);
  if (!field) return;
  field.defaultValue = text;
  withdrawChoice(field);
});
document.addEventListener("draft-not-saved", (event) => {
  const { draft, error } = event.detail;
  const field = fieldOf(draft);
  if (!field?.offsetParent || field.closest("[inert]")) return;
  event.preventDefault();
  if (error.status === 409) field.defaultValue = error.current;
  else showError(error);
  offerChoice(field, draft);
});

// Text that was typed before this script ran.
for (const field of fields()) if (!same(field.value, field.defaultValue)) typedIn(field);
