// Keys and swipes in a shared album's viewer. Its links work without this.

const SWIPE = 60;
const stage = document.querySelector(".shared-stage");
const picture = stage.querySelector("img");
const follow = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.click();

// Stepping replaces the page, so that Back returns to the album where it was left.
for (const link of stage.querySelectorAll("a")) {
  link.onclick = (event) => {
    event.preventDefault();
    location.replace(link.href);
  };
}

document.addEventListener("keydown", (event) => {
  if (!event.altKey && !event.metaKey && !event.ctrlKey) follow(event.key);
});

let start = null;
stage.addEventListener("touchstart", ({ touches }) => {
  start = touches.length === 1 && visualViewport.scale <= 1 ? touches[0].clientX : null;
}, { passive: true });
stage.addEventListener("touchend", ({ changedTouches: [touch] }) => {
  if (start !== null && Math.abs(touch.clientX - start) > SWIPE) follow(touch.clientX > start ? "ArrowLeft" : "ArrowRight");
});

picture.decode().then(
  () => {
    const next = stage.querySelector("[data-preview]");
    if (next) new Image().src = next.dataset.preview;
  },
  // The original may be on a disk that is unplugged.
  () => (picture.src = picture.dataset.fallback),
);
