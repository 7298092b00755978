// One step of keywording a shoot: a plain form, with keys, and ticks that outlast the page.

import { counted, isTyping } from "../elements.js";
import { cameBack, inTurn, post } from "../requests.js";
import { keptInTab } from "../storage.js";
import { asksToUndo, showError, toast, undoLast } from "../toasts.js";
import { pauseBetweenPages } from "./shoot_pauses.js";
import { arrowStep, closer, lookCloser } from "./tiles.js";

const PAGES_KEPT = 40;
const BUTTONS = { a: "all", r: "none", k: "rename", s: "skip" };

// This tab's latest pages: the address, the ticks, the typed name, and what undoes the answer.
const pages = keptInTab("shoot pages", []);
const sent = keptInTab("shoot page sent");
const lastSent = sent.get();
sent.set(null);

function remember(page) {
  const [same, others] = [true, false].map((is) => pages.get().filter(({ url }) => (url === page.url) === is));
  pages.set([...others, { ...same[0], ...page }].slice(-PAGES_KEPT));
}

const undo = document.querySelector("[data-undo-at]")?.dataset.undoAt;
if (lastSent && undo && !cameBack) {
  remember({ url: lastSent.url, undo });
  if (lastSent.takenBack) undoLast();
}

// Undo reloads whatever is in the address bar, so it returns to the page that was answered.
document.addEventListener("undone", ({ detail }) => {
  const page = pages.get().find((one) => one.undo === detail.url);
  if (page) history.replaceState(null, "", page.url);
});

// A page from the browser's cache would not know of the answers given since.
addEventListener("pageshow", ({ persisted }) => (persisted || cameBack) && location.reload());

function run(form) {
  const tiles = [...form.querySelectorAll(".questions > li")];
  const boxes = tiles.map((tile) => tile.querySelector("[type=checkbox]"));
  const { name, keyword, save, shown, since } = form.elements;
  const press = (id) => document.getElementById(id)?.click();
  let anchor = null;

  // The address of this very page, whatever the next step has become since.
  const address = new URL(form.action);
  if (form.dataset.kind === "left") address.searchParams.set("left", form.dataset.start);
  else {
    address.searchParams.set("shown", shown.value);
    address.searchParams.set("likely", form.dataset.likely);
  }
  if (keyword) address.searchParams.set("keyword", keyword.value);
  const url = address.pathname + address.search;
  history.replaceState(null, "", url);

  function show() {
    const count = boxes.filter((box) => box.checked).length;
    const confirms = Boolean(keyword) && !name.value.trim();
    form.toggleAttribute("data-rejects", confirms);
    const [some, none] = confirms ? [`Confirm ${count}`, "None of these"] : [`Keyword ${counted(count, "photo")}`, "Keyword"];
    save.querySelector("span").textContent = count ? some : none;
  }

  function keep() {
    show();
    const ticks = Object.fromEntries(boxes.map((box) => [box.value, box.checked]));
    remember({ url, ticks, name: name.value });
  }

  function restore() {
    const kept = pages.get().find((page) => page.url === url);
    if (!kept?.ticks || (form.dataset.kind === "left" && kept.undo)) return;
    boxes.forEach((box, place) => {
      if (!("answered" in tiles[place].dataset)) box.checked = kept.ticks[box.value] ?? box.checked;
    });
    name.value = kept.name;
    if (kept.name) name.hidden = false;
  }

  function tick(wanted) {
    boxes.forEach((box, place) => (box.checked = wanted(place) ?? box.checked));
    keep();
  }

  async function giveGuess(chip, photo) {
    chip.disabled = true;
    try {
      const fields = { do: "confirm", value: chip.dataset.guess, photos: photo, since: since.value };
      toast(await inTurn(() => post(form.dataset.change, fields)));
      chip.className = "chip given";
    } catch (error) {
      chip.disabled = false;
      showError(error);
    }
  }

  form.addEventListener("click", ({ target, shiftKey, detail }) => {
    const [button, place] = [target.closest("button"), tiles.indexOf(target.closest("li"))];
    if (target === boxes[place]) {
      const [from, to] = shiftKey && anchor !== null ? [anchor, place].sort((a, b) => a - b) : [place, place];
      const { checked } = target;
      tick((other) => (from <= other && other <= to ? checked : null));
      anchor = place;
    } else if (button?.matches(".closer")) lookCloser(tiles[place].querySelector(".picture"));
    else if (button?.dataset.preview) lookCloser(button);
    else if (button?.dataset.guess) giveGuess(button, boxes[place].value);
    else if (button?.matches("#all, #none")) {
      tick(() => button.id === "all");
      // After a click, Enter is for saving and not for this button again.
      if (detail) button.blur();
    } else if (button?.id === "rename") {
      Object.assign(name, { hidden: false }).focus();
    }
  });
  name.addEventListener("input", keep);
  name.addEventListener("completed", keep);
  closer.addEventListener("close", () => document.activeElement.matches("button") && document.activeElement.blur());

  form.addEventListener("submit", (event) => {
    if (form.inert) return event.preventDefault();
    if (!keyword && !name.value.trim() && !event.submitter?.name) {
      name.focus();
      return event.preventDefault();
    }
    keep();
    sent.set({ url });
  });

  // Only the next page knows what undoes an answer that is on its way. This one would undo the one before.
  addEventListener("keydown", (event) => {
    if (!form.inert || !sent.get() || !asksToUndo(event)) return;
    event.stopPropagation();
    sent.set({ url, takenBack: true });
  }, { capture: true });

  document.addEventListener("keydown", (event) => {
    const [key, inName] = [event.key.toLowerCase(), event.target === name];
    if (event.defaultPrevented || event.altKey || form.inert) return;
    if (event.ctrlKey || event.metaKey) return void (key === "z" && inName && !name.value && undoLast());
    if (key === "z" && closer.open) return closer.close();
    if (key === "enter" && event.repeat) return event.preventDefault();
    const leavesName = inName && key === "arrowdown" && name.ariaExpanded !== "true";
    if (isTyping(event) && !leavesName) return;

    const place = boxes.indexOf(event.target);
    const step = arrowStep(key, tiles);
    if (step) boxes[place < 0 ? 0 : place + step]?.focus();
    else if (key === "enter" && (place >= 0 || event.target.matches("body, main"))) press("save");
    // Where there is a name to type, letters go to it.
    else if (!name.hidden) return void (/^[\p{L}\p{N}+]$/u.test(key) && name.focus());
    else if (save.disabled) return;
    else if (key === "c" && place >= 0) tick((other) => other <= place);
    else if (key === "z" && tiles.length) lookCloser(tiles[Math.max(place, 0)].querySelector(".picture"));
    else if (key in BUTTONS && !event.repeat) press(BUTTONS[key]);
    else return;
    event.preventDefault();
  });

  restore();
  show();
  pauseBetweenPages(form);
}

const step = document.getElementById("step");
if (step) run(step);
