// Flags, stars and colour labels. A mark shows at once, and is sent in its turn.
//
// A photo here is {id, rating, picked, label, revision}: what the server said of it, and as of which
// revision. Marks that the server did not have by then are laid over that.

import { UNREACHABLE, inTurn, newKey, post } from "../requests.js";
import { keptInBrowser } from "../storage.js";
import { showError, toast } from "../toasts.js";

export const REJECTED = -1;
export const COLOURS = ["red", "yellow", "green", "blue", "purple"];
const RETRY_MS = 3000;
const KEYS = {
  p: ["flag", "picked"],
  x: ["flag", "rejected"],
  u: ["flag", "none"],
  ...Object.fromEntries([..."012345"].map((stars) => [stars, ["rate", stars === "0" ? "" : stars]])),
  6: ["label", "Red"],
  7: ["label", "Yellow"],
  8: ["label", "Green"],
  9: ["label", "Blue"],
};
const advancing = keptInBrowser("advance after marking", false);
// Oldest first. The revision of one that is not saved yet is Infinity.
let made = [];

const announce = () => document.dispatchEvent(new Event("marked"));
export const hasUnsavedMarks = () => made.some(({ revision }) => revision === Infinity);

/** As the server does it: a photo is never both picked and rejected. */
function applied(photo, { kind, value }) {
  if (kind === "label") return { ...photo, label: value };
  if (kind === "rate") return { ...photo, rating: Number(value) };
  if (value === "rejected") return { ...photo, picked: false, rating: REJECTED };
  return { ...photo, picked: value === "picked", rating: Math.max(photo.rating, 0) };
}

export const withMarks = (photo) => made.filter(({ ids, revision }) => revision > photo.revision && ids.has(photo.id)).reduce(applied, photo);

/** Once every photo on the page is at least as new as the revision. */
export function forgetMarks(upTo) {
  made = made.filter(({ revision }) => revision > upTo);
}

function has(photo, { kind, value }) {
  const { rating, picked, label } = withMarks(photo);
  if (kind === "label") return label.toLowerCase() === value.toLowerCase();
  return kind === "rate" ? rating === Number(value) : value === "picked" ? picked : rating === REJECTED;
}

const allHave = (photos, mark) => photos.length > 0 && photos.every((photo) => has(photo, mark));
const markOf = ({ dataset, value }) => ({ kind: dataset.mark, value });

/** The mark that a key press asks for, if any. As in Lightroom, a label's key also takes it off. */
export function markForKey(event) {
  const [kind, value] = KEYS[event.key.toLowerCase()] ?? [];
  if (!kind || event.ctrlKey || event.metaKey || event.altKey) return null;
  return { kind, value, toggles: kind === "label", advances: advancing.get() || event.getModifierState("CapsLock") };
}

/** The mark that a click asks for, if any. The second half of a double click is not meant for the next photo. */
export function markForClick({ target, detail }) {
  const button = target.closest("button[data-mark]");
  return button && detail < 2 ? { ...markOf(button), toggles: true, advances: advancing.get() } : null;
}

/** A lost connection holds the mark back, with those behind it, for as long as it lasts. */
async function send(url, fields) {
  for (const key = newKey(); ; ) {
    try {
      return await post(url, fields, key);
    } catch (error) {
      if (error.message !== UNREACHABLE) throw error;
      toast({ message: "The server cannot be reached. Keep this page open: your marks are saved once it is back.", error: true });
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

/**
 * `ids` is a set, `runs` the same as the server takes it, and `photos` all of them if all are known.
 * Resolves to the server's answer, or to nothing if it refused.
 */
export function setMark(url, asked, { ids, runs, photos }) {
  const takesOff = asked.toggles && allHave(photos, asked);
  const mark = { kind: asked.kind, value: !takesOff ? asked.value : asked.kind === "flag" ? "none" : "", ids, revision: Infinity };
  made.push(mark);
  announce();
  return inTurn(async () => {
    try {
      const outcome = await send(url, { do: mark.kind, value: mark.value, photos: runs });
      mark.revision = outcome.revision;
      toast(outcome);
      return outcome;
    } catch (error) {
      made = made.filter((one) => one !== mark);
      announce();
      showError(error);
    }
  });
}

export const justOne = (photo) => ({ ids: new Set([photo.id]), runs: String(photo.id), photos: [photo] });

/** Lights the buttons of a bar for what all the photos have. */
export function showMarks(bar, photos) {
  const buttons = [...bar.querySelectorAll("[data-mark]")];
  for (const button of buttons) button.ariaPressed = allHave(photos, markOf(button));
  const stars = buttons.filter(({ dataset }) => dataset.mark === "rate");
  const lit = stars.findIndex(({ ariaPressed }) => ariaPressed === "true");
  stars.forEach((star, place) => star.classList.toggle("lit", place <= lit));
  const label = photos.length === 1 ? withMarks(photos[0]).label : "";
  bar.querySelector(".other-label").textContent = COLOURS.includes(label.toLowerCase()) ? "" : label;
  showAdvancing();
}

function showAdvancing() {
  for (const button of document.querySelectorAll("[data-advancing]")) button.ariaPressed = advancing.get();
}

showAdvancing();
document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-advancing]")) return;
  advancing.set(!advancing.get());
  showAdvancing();
});

// A link waits for the marks, so that none is lost and the next page shows them all.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !hasUnsavedMarks() || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goOnceSaved(link.href);
});
export const goOnceSaved = (url) => inTurn(() => location.assign(url), { writes: false });
