// What is done to the selection. It outlasts each action, but for the photos that leave the list.

import { byId, isTyping } from "../elements.js";
import { inTurn, withParams } from "../requests.js";
import { showError, toast } from "../toasts.js";
import { connectActions, offerAgain } from "./actions.js";
import { copyKeywords, hasSelectedText, pasteKeywords } from "./clipboard.js";
import "./details_form.js";
import { keyOf } from "./keys.js";
import { goOnceSaved } from "./marks.js";
import { idsOf } from "./tiles.js";

const MOST_EXAMPLES = 200;
// A selection travels in the address, which proxies limit.
const LONGEST_RUNS = 2000;
const MOST_COMPARED = 4;
const refuse = (message) => toast({ message, error: true });

/** Returns a function that brings the list and the selection up to date. */
export function connectSelectionActions(grid, cursor, selection) {
  const bar = byId("selection");

  function catchUp() {
    const open = document.querySelector("dialog[open][data-shows-selection]");
    if (!open) return Promise.all([grid.refresh(), selection.reconcile()]);
    // The dialog keeps its photos, so that one keyword can be exchanged for another in a search for the first.
    open.addEventListener("close", catchUpInTurn, { once: true });
    return Promise.all([grid.refresh(), offerAgain(open, selection.runs)]);
  }
  const catchUpInTurn = () => inTurn(catchUp, { writes: false }).catch(showError);

  const inHand = () => (selection.ids.size || selection.isGrowing ? selection.chosen : (cursor.tile?.dataset.id ?? ""));
  const act = connectActions(bar.dataset.url, inHand, catchUp);
  document.addEventListener("undone", (event) => {
    event.preventDefault();
    catchUpInTurn();
  });

  function copy() {
    const photo = selection.ids.size ? (selection.photos[0] ?? { id: [...selection.ids][0] }) : cursor.tile?.item.tile;
    if (!photo || selection.ids.size > 1) refuse("Select just one photo to copy keywords from.");
    else copyKeywords(photo);
  }

  function compare() {
    const ids = selection.ids.size || !cursor.tile ? [...selection.ids] : idsOf(cursor.tile.item.tile);
    if (ids.length < 2 || ids.length > MOST_COMPARED) return refuse(`Select from 2 to ${MOST_COMPARED} photos to compare.`);
    goOnceSaved(withParams(byId("compare").dataset.url, { photos: ids }));
  }

  function teach() {
    if (selection.ids.size > MOST_EXAMPLES) return refuse(`Teach with at most ${MOST_EXAMPLES} photos. A few are enough.`);
    goOnceSaved(`${byId("teach").dataset.url}?${new URLSearchParams([...selection.ids].map((id) => ["photo", id]))}`);
  }

  function keyword() {
    if (selection.runs.length > LONGEST_RUNS) return refuse("These photos are too scattered. Add them to an album, and keyword that.");
    goOnceSaved(withParams(byId("keyword-selected").dataset.url, { photos: selection.runs }));
  }
  byId("keyword-selected")?.addEventListener("click", keyword);

  const paste = () => pasteKeywords(act);
  for (const [id, action] of Object.entries({ "copy-keywords": copy, "paste-keywords": paste, compare, teach })) {
    byId(id)?.addEventListener("click", action);
  }
  byId("zip").onsubmit = ({ target }) => void (target.elements.photos.value = selection.runs);
  selection.addEventListener("change", () => (byId("compare").hidden = selection.ids.size < 2 || selection.ids.size > MOST_COMPARED));

  function open(dialog) {
    const opener = bar.querySelector(`[data-open="${dialog}"]`);
    if (opener && !selection.ids.size && cursor.tile) selection.replace([cursor.tile.item.tile.id]);
    opener?.click();
  }
  const KEYS = {
    Delete: () => bar.querySelector('[data-do="trash"]')?.click(),
    c: compare,
    t: () => open("tag-dialog"),
    e: () => open("details-dialog"),
    "Ctrl+c": () => byId("copy-keywords") && (selection.ids.size || cursor.tile) && copy(),
    "Ctrl+v": () => byId("paste-keywords") && paste(),
  };
  document.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (!(key in KEYS) || event.repeat || isTyping(event) || (key === "Ctrl+c" && hasSelectedText())) return;
    event.preventDefault();
    KEYS[key]();
  });
  return catchUpInTurn;
}
