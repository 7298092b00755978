// The search belongs to the download form; the form that writes files sends it too, as typed.

document.getElementById("write").addEventListener("formdata", ({ formData }) => {
  formData.set("q", document.getElementById("q").value);
});
