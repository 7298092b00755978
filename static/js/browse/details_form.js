// The form that sets fields on a selection. A field has a name, and so is sent, only while it has been changed.

const dialog = document.getElementById("details-dialog");

function noteChange(field) {
  const clearing = dialog.querySelector(`[data-clears="${field.id}"]`);
  if (clearing && field.value) clearing.checked = false;
  const isChanged = field.options ? !field.selectedOptions[0].defaultSelected : field.value !== field.defaultValue;
  const isSent = isChanged || Boolean(clearing?.checked);
  field.name = isSent ? field.dataset.field : "";
  field.closest(".field").classList.toggle("changed", isSent);
  if (clearing) field.placeholder = clearing.checked ? "None" : "Mixed";
  dialog.querySelector(".primary").disabled = !dialog.querySelector(".changed");
}

dialog?.addEventListener("input", ({ target }) => {
  const field = target.dataset.clears ? document.getElementById(target.dataset.clears) : target;
  if (target.checked) field.value = "";
  noteChange(field);
});
