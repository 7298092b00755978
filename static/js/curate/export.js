// Each form sends the search as it is typed, and Enter in the folder's field writes to that folder.

const search = document.getElementById("q");
for (const form of search ? document.querySelectorAll("main form.card") : []) {
  form.addEventListener("formdata", ({ formData }) => formData.set("q", search.value));
}

document.getElementById("to")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  document.getElementById("deliver").click();
});
