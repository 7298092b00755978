// Files and whole folders dropped anywhere on the page.

/** Calls `take(files)` once every dropped folder has been read through. */
export function onDrop(take) {
  const highlight = (on) => document.body.classList.toggle("dragging", on);
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(true);
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || highlight(false));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    highlight(false);
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
    });
    take((await Promise.all(found)).flat());
  });
}

/** Such as .DS_Store, and a NAS's own thumbnails. */
export const isHidden = (path) => /(^|\/)(\.|@eaDir|Thumbs\.db$|desktop\.ini$)/.test(path);

const droppedFrom = new WeakMap();
/** The folder that a dropped or chosen file came in, if any. */
export const folderOf = (file) => droppedFrom.get(file) ?? file.webkitRelativePath.replace(/\/?[^/]*$/, "");

async function filesIn(folder) {
  const reader = folder.createReader();
  const files = [];
  // A folder is read a hundred entries at a time, until none come.
  for (let entries; (entries = await new Promise((ok, fail) => reader.readEntries(ok, fail))).length; ) {
    for (const entry of entries.filter(({ name }) => !isHidden(name))) {
      files.push(entry.isDirectory ? await filesIn(entry) : await new Promise((ok, fail) => entry.file(ok, fail)));
    }
  }
  for (const file of files.filter((one) => !Array.isArray(one))) droppedFrom.set(file, folder.fullPath);
  return files.flat();
}
