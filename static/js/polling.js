// Asks the server again and again, and less often the longer nothing happens.

const LONGEST_PAUSE = 60_000;

/**
 * `ask` resolves to true if something is going on. `shortest` gives the least pause in milliseconds.
 * Returns a function that asks at once.
 */
export function poll(ask, shortest) {
  let timer = null;
  let stirred = 0;
  let asked = 0;

  async function now() {
    clearTimeout(timer);
    asked = performance.now();
    if (!document.hidden && (await ask())) stirred = performance.now();
    clearTimeout(timer);
    timer = setTimeout(now, Math.max(shortest(), Math.min((performance.now() - stirred) / 4, LONGEST_PAUSE)));
  }

  function stir() {
    stirred = performance.now();
    if (stirred - asked > 2 * shortest()) return now();
  }

  for (const type of ["pointermove", "pointerdown", "keydown", "wheel"]) addEventListener(type, stir, { passive: true });
  document.addEventListener("visibilitychange", now);
  return now;
}
