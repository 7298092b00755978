// Titles and captions that are typed and not yet saved. The browser keeps each until the server has it.
//
// A draft has the `text`, and the saved text that it started from as `seen`. One that is `held` could not
// be saved, or is from an earlier visit, and waits for the person's choice.

import { inTurn, newKey, post } from "./requests.js";
import { keptInBrowser, keptInTab } from "./storage.js";
import { toast } from "./toasts.js";

const drafts = new Map();
const sentOnLeaving = keptInTab("drafts sent on leaving", []);

export const draftAt = (key) => drafts.get(key);

export function earlierDraftAt(key) {
  const stored = keptInBrowser(key).get();
  return stored && { ...stored, held: true };
}

export function keep(draft, changes = {}) {
  drafts.set(draft.key, Object.assign(draft, changes, { actionKey: newKey() }));
  keptInBrowser(draft.key).set(draft);
  return draft;
}

export function drop(draft) {
  drafts.delete(draft.key);
  // Another tab may be typing by now.
  const stored = keptInBrowser(draft.key);
  if (stored.get()?.text === draft.text) stored.set(null);
}

const send = ({ url, photo, name, text, seen, actionKey }) => post(url, { photos: photo, do: name, value: text, seen }, actionKey);
const announce = (type, detail) => document.dispatchEvent(new CustomEvent(type, { cancelable: true, detail }));

/** A page that shows the failure beside the text cancels `draft-not-saved`. */
export function save(draft) {
  inTurn(async () => {
    if (drafts.get(draft.key) !== draft || draft.held) return;
    const { text } = draft;
    try {
      const outcome = await send(draft);
      if (outcome.undo) toast(outcome);
    } catch (error) {
      keep(draft, { held: true });
      const link = [`Back to your ${draft.name}`, draft.page];
      if (announce("draft-not-saved", { draft, error })) toast({ message: error.message, error: true, link });
      return;
    }
    if (draft.text === text) drop(draft);
    else keep(draft, { seen: text });
    announce("draft-saved", { draft, text });
  });
}

// Back and reload leave a field without a change event. The next page sends the same action again, to learn its outcome.
addEventListener("pagehide", () => {
  const unsent = [...drafts.values()].filter((draft) => !draft.held);
  sentOnLeaving.set(unsent);
  for (const draft of unsent) {
    send(draft).catch(() => {});
    drafts.delete(draft.key);
  }
});

function followUp() {
  for (const draft of sentOnLeaving.get()) {
    drafts.set(draft.key, draft);
    save(draft);
  }
  sentOnLeaving.set(null);
}

addEventListener("pageshow", ({ persisted }) => persisted && followUp());
followUp();
