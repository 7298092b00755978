// Sends files a few at a time, then follows what the workers make of them.

import { byId, counted, element, icon } from "../elements.js";
import { UNREACHABLE, csrfToken, failure, getJson, post } from "../requests.js";
import { checkStatus } from "../status.js";
import { showError } from "../toasts.js";
import { folderOf, isHidden, onDrop } from "./dropping.js";

const AT_ONCE = 3;
const ASKED_AT_ONCE = 200;
const THUMBNAILS_SHOWN = 48;
const { outcomes, limit: photoLimit, videoLimit, videoSuffixes } = byId("uploader").dataset;
const isVideo = ({ name }) => videoSuffixes.split(" ").some((suffix) => name.toLowerCase().endsWith(suffix));
const isSidecar = ({ name }) => /\.(xmp|json)$/i.test(name);

const waiting = [];
const sending = new Set();
// By the server's file id: the uploads that a worker has yet to read.
const unread = new Map();
// Those that may succeed another time, such as after a lost connection.
let retriable = [];
const tally = { files: 0, bytes: 0, bytesDone: 0, added: 0, known: 0, failed: 0, paired: 0, waiting: 0 };

function enqueue(uploads) {
  for (const upload of uploads) {
    waiting.push(upload);
    tally.files += 1;
    tally.bytes += upload.file.size;
  }
  sendMore();
}

function take(files) {
  const keywords = byId("keywords").value;
  const sidecarsLast = files.toSorted((one, other) => isSidecar(one) - isSidecar(other));
  enqueue(sidecarsLast.map((file) => ({ file, keywords })));
}

function sendMore() {
  while (waiting.length && sending.size < AT_ONCE) {
    // A sidecar that overtook its picture could be taken for an earlier one's of that name.
    if (isSidecar(waiting[0].file) && [...sending].some(({ file }) => !isSidecar(file))) break;
    const upload = Object.assign(waiting.shift(), { sent: 0 });
    sending.add(upload);
    send(upload).then(() => {
      sending.delete(upload);
      tally.bytesDone += upload.file.size;
      sendMore();
    });
  }
  show();
}

async function send(upload) {
  const limit = isVideo(upload.file) ? videoLimit : photoLimit;
  if (upload.file.size > limit) return fail(upload, `The file is larger than ${(limit / 1e6).toLocaleString("en-GB")} MB.`);
  const body = new FormData();
  body.append("keywords", upload.keywords);
  body.append("modified", Math.round(upload.file.lastModified));
  body.append("folder", folderOf(upload.file));
  body.append("file", upload.file);
  // Unlike fetch, this reports the progress of a request's body.
  const request = new XMLHttpRequest();
  request.open("POST", location.pathname);
  request.setRequestHeader("X-CSRFToken", csrfToken);
  request.setRequestHeader("X-Requested-With", "fetch");
  request.upload.onprogress = ({ loaded }) => {
    upload.sent = Math.min(loaded, upload.file.size);
    show();
  };
  await new Promise((ended) => {
    request.onloadend = ended;
    request.send(body);
  });
  if (request.status === 200) {
    const { id, known, sidecar } = JSON.parse(request.responseText);
    if (sidecar) tally[sidecar] += 1;
    else unread.set(id, [...(unread.get(id) ?? []), { ...upload, known }]);
  } else {
    fail(upload, request.status ? failure(request.status, request.responseText) : UNREACHABLE);
    if (![400, 413].includes(request.status)) retriable.push(upload);
  }
}

/** `id` is the server's, if it has the file. */
function fail(upload, cause, id = "") {
  const { name } = upload.file;
  tally.failed += 1;
  const told = element("span", { class: "grow" }, cause.startsWith(name) ? cause : `${name}: ${cause}`);
  const button = element("button", { class: "icon-button small", "data-dismiss": "", "aria-label": `Dismiss ${name}` }, icon("close"));
  upload.line = element("li", { "data-file": id }, icon("warning"), told, button);
  byId("failures").append(upload.line);
}

async function dismiss(lines) {
  const ids = lines.map((line) => line.dataset.file).filter(Boolean);
  if (ids.length) await post(location.pathname, { dismiss: ids });
  for (const line of lines) line.remove();
  retriable = retriable.filter(({ line }) => line.isConnected);
  show();
}

async function follow() {
  const asked = new URLSearchParams([...unread.keys()].slice(0, ASKED_AT_ONCE).map((id) => ["file", id]));
  const finished = unread.size ? await getJson(`${outcomes}?${asked}`).catch(() => ({})) : {};
  for (const [id, { problem, page, thumbnail }] of Object.entries(finished)) {
    const uploads = unread.get(Number(id));
    unread.delete(Number(id));
    for (const upload of uploads) {
      if (page) tally[upload.known ? "known" : "added"] += 1;
      else fail(upload, problem, id);
    }
    if (page) byId("arrived").prepend(element("a", { href: page }, element("img", { src: thumbnail, alt: uploads[0].file.name, loading: "lazy" })));
    byId("arrived").children[THUMBNAILS_SHOWN]?.remove();
  }
  if (Object.keys(finished).length) {
    show();
    checkStatus();
  }
  setTimeout(follow, 700);
}

function show() {
  const left = waiting.length + sending.size;
  let headline = tally.added || !tally.failed ? `${counted(tally.added, "photo")} added` : "No photos added";
  if (left) headline = `Uploading ${tally.files - left + 1} of ${counted(tally.files, "file")}`;
  else if (unread.size) headline = `Reading ${counted(unread.size, "file")}`;
  const notes = [
    tally.known && `${tally.known} already in the library`,
    tally.paired && `${counted(tally.paired, "sidecar")} paired`,
    tally.waiting && `${counted(tally.waiting, "sidecar")} waiting for a picture`,
    tally.failed && `${tally.failed} failed`,
    left ? "Keep this page open" : unread.size && "All uploaded; you can leave this page",
  ];
  if (byId("headline").textContent !== headline) byId("headline").textContent = headline;
  byId("tally").textContent = notes.filter(Boolean).join(" · ");
  byId("sent").value = [...sending].reduce((bytes, { sent }) => bytes + sent, tally.bytesDone) / (tally.bytes || 1);
  byId("see").hidden = left > 0 || !(tally.added + tally.known + unread.size);
  byId("retry").hidden = !retriable.length;
  byId("batch").hidden = !tally.files;
}

function takeChosen(input) {
  // The chosen folder's own name does not count as hidden.
  take([...input.files].filter((file) => !isHidden(file.webkitRelativePath.replace(/^[^/]*/, ""))));
  input.value = "";
}

byId("uploader").addEventListener("change", ({ target }) => takeChosen(target));
// On a slow link, files may be chosen before this script arrives.
for (const input of byId("uploader").querySelectorAll("input[type=file]")) if (input.files.length) takeChosen(input);
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-dismiss]");
  if (!button) return;
  const line = button.closest("li");
  dismiss(line ? [line] : [...button.closest("section").querySelectorAll(".failures li")]).catch(showError);
});
byId("retry").onclick = () => {
  const uploads = retriable.splice(0);
  for (const { line } of uploads) line.remove();
  tally.failed -= uploads.length;
  tally.files -= uploads.length;
  enqueue(uploads);
};
addEventListener("beforeunload", (event) => waiting.length + sending.size && event.preventDefault());
onDrop(take);
follow();
