// Plays the page's video or Live Photo: the original where the browser can, and else a conversion.

import { feed } from "./segments.js";

let stopping = null;

function playsOriginal(video) {
  const { original, originalType, hdr } = video.dataset;
  // On an ordinary screen, some browsers show HDR washed out.
  return original && originalType && video.canPlayType(originalType) && (!hdr || matchMedia("(dynamic-range: high)").matches);
}

/** Plays from `moment` until the signal `stopped` is aborted. */
export function playVideo(player, moment, stopped) {
  const video = player.querySelector("video");
  stopped.addEventListener("abort", () => {
    video.onerror = null;
    video.removeAttribute("src");
    video.load();
  });
  const problem = player.querySelector("[role=alert]");
  // A browser may refuse to start with sound. Its own play button is there then.
  const play = () => video.play().catch(() => {});
  const convert = (from) => {
    video.onerror = video.onloadedmetadata = null;
    feed(video, from, stopped).catch((error) => {
      if (stopped.aborted) return;
      problem.firstElementChild.textContent = error instanceof TypeError ? "The server cannot be reached." : error.message;
      problem.hidden = false;
    });
    play();
  };
  problem.hidden = true;
  if (!playsOriginal(video)) return convert(moment);
  // Browsers promise more than they keep: some then fail, and some play only the sound.
  video.onerror = () => convert(video.currentTime || moment);
  video.onloadedmetadata = () => video.videoWidth || convert(moment);
  video.src = `${video.dataset.original}#t=${moment}`;
  play();
}

export function stopPlayer() {
  stopping?.abort();
}

export function connectPlayer() {
  stopPlayer();
  const player = document.getElementById("player");
  if (!player) return;
  const video = player.querySelector("video");
  const live = document.getElementById("live");

  function begin(moment) {
    stopPlayer();
    stopping = new AbortController();
    playVideo(player, moment, stopping.signal);
  }

  function showMotion(shown) {
    player.hidden = !shown;
    live.ariaPressed = shown;
    if (shown) begin(0);
    else stopPlayer();
  }

  player.querySelector("[role=alert] button").onclick = () => begin(video.currentTime);
  if (!live) return begin(Number(video.dataset.moment));
  live.onclick = () => showMotion(player.hidden);
  video.onended = () => showMotion(false);
}

// Choosing a face shows the frame in which it was seen.
addEventListener("click", ({ target }) => {
  const [face, video] = [target.closest("[data-seen-at]"), document.querySelector("#player video")];
  if (!face || !video) return;
  video.pause();
  video.currentTime = Number(face.dataset.seenAt);
});

addEventListener("keydown", (event) => {
  const video = document.querySelector("#player video");
  if (event.key !== " " || !video || event.target !== document.body) return;
  event.preventDefault();
  const live = document.getElementById("live");
  if (live) live.click();
  else if (video.paused) video.play().catch(() => {});
  else video.pause();
});
