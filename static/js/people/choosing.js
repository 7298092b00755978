// Selecting faces. Each button says how many it will act on, and one that needs a selection waits for it.

const form = document.querySelector("form[data-faces]");
const boxes = [...(form?.querySelectorAll("input[name=face]") ?? [])];
let last = null;

function label() {
  const count = boxes.filter((box) => box.checked).length;
  for (const button of form.querySelectorAll("button[data-some]")) {
    button.dataset.none ??= button.textContent;
    button.textContent = count ? button.dataset.some.replace(/#(?=[^#]*$)/, count) : button.dataset.none;
    button.disabled = !count && !button.dataset.all;
  }
}

if (form) {
  form.addEventListener("click", ({ target, shiftKey }) => {
    const place = boxes.indexOf(target);
    if (place < 0) return;
    if (shiftKey && last !== null) {
      for (const box of boxes.slice(Math.min(place, last), Math.max(place, last))) box.checked = target.checked;
    }
    last = place;
    label();
  });
  // Back restores the ticks.
  addEventListener("pageshow", label);
  label();
}
