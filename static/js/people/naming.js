// Naming faces in the viewer, in a small dialog beside the face.

import { byId } from "../elements.js";
import { inTurn, post } from "../requests.js";
import { showError, toast } from "../toasts.js";
import { showOutlines, startDrawing } from "./outlines.js";

const [viewer, dialog] = [byId("viewer"), byId("face-dialog")];
const form = dialog.querySelector("form");
const cause = dialog.querySelector(".field-error");
// What the dialog is about: a face, or a photo and a rectangle.
let subject = null;
let sending = false;

export const toggleOutlines = () => viewer.classList.toggle("outlining");

/** Whether there was any drawing to stop. */
export function stopDrawing() {
  const wasDrawing = Boolean(viewer.querySelector(".drawing"));
  if (wasDrawing) showOutlines();
  return wasDrawing;
}

function open(mark, fields, face) {
  const { name = "", person, ...links } = face?.dataset ?? {};
  const is = (state) => Boolean(face?.classList.contains(state));
  const offered = { name: true, confirm: person && !is("given"), deny: person, ignore: face && !person && !is("ignored"), show: is("ignored") };
  subject = { fields, person };
  form.reset();
  if (cause) cause.hidden = true;
  for (const button of form.querySelectorAll("button")) button.hidden = !offered[button.value];
  for (const spot of form.querySelectorAll("[data-name]")) spot.textContent = name;
  for (const link of form.querySelectorAll("[data-link]")) Object.assign(link, { href: links[link.dataset.link], hidden: !links[link.dataset.link] });
  if (form.elements.name) form.elements.name.placeholder = person ? "Someone else" : "Add a name";
  mark.classList.add("chosen");
  dialog.showModal();
  const box = mark.getBoundingClientRect();
  const within = (wanted, size, room) => `${Math.max(Math.min(wanted, room - size - 8), 8)}px`;
  dialog.style.left = within(box.x + (box.width - dialog.offsetWidth) / 2, dialog.offsetWidth, innerWidth);
  dialog.style.top = within(box.bottom + 8, dialog.offsetHeight, innerHeight);
}

async function send(action, update) {
  const { fields, person } = subject;
  const verbs = { name: fields.box ? "draw" : "name", confirm: `confirm ${person}`, deny: `deny ${person}` };
  const sent = { ...fields, do: verbs[action] ?? action, name: form.elements.name.value };
  try {
    toast(await post(form.action, sent));
  } catch (error) {
    if (!dialog.open) throw error;
    return Object.assign(cause, { hidden: false, textContent: error.message });
  }
  if (subject.fields === fields) dialog.close();
  await update();
}

/** `update()` brings the panel up to date. */
export function connectFaces(photoId, update) {
  viewer.addEventListener("click", ({ target }) => {
    const face = target.closest("[data-face]")?.dataset.face;
    if (face) open(byId(`mark-${face}`), { face }, byId(`face-${face}`));
    if (target.closest("#show-faces")) toggleOutlines();
    if (target.closest("#draw-face") && !stopDrawing()) {
      toast({ message: "Drag a rectangle around the face." });
      startDrawing((mark, box) => open(mark, { photo: photoId(), box: box.join() }));
    }
  });
  for (const type of ["pointerover", "pointerout"]) {
    viewer.addEventListener(type, ({ target }) => {
      const face = target.closest("#people [data-face]")?.dataset.face;
      if (face && !dialog.open) byId(`mark-${face}`).classList.toggle("chosen", type === "pointerover");
    });
  }
  dialog.addEventListener("close", showOutlines);
  dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    inTurn(() => send(event.submitter?.value ?? "name", update))
      .catch(showError)
      .finally(() => (sending = false));
  });
}
