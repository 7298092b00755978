// Swiping from one picture to the next, where the browser's own handling of touches must stay.

const SWIPE = 60;
// A video's controls take this much of its lower edge, and dragging there seeks.
const CONTROLS = 90;

/** `swiped(step)` gets 1 for the next photo and -1 for the one before. */
export function connectSwiping(area, swiped) {
  let start = null;
  area.addEventListener("touchstart", ({ touches, target }) => {
    const isSeeking = target.controls && touches[0].clientY > target.getBoundingClientRect().bottom - CONTROLS;
    start = touches.length === 1 && visualViewport.scale <= 1 && !isSeeking ? touches[0].clientX : null;
  }, { passive: true });
  area.addEventListener("touchend", ({ changedTouches: [touch] }) => {
    if (start !== null && Math.abs(touch.clientX - start) > SWIPE) swiped(Math.sign(start - touch.clientX));
  });
}
