// Keeps the screen on. Browsers allow that only over HTTPS and on localhost.

let lock = null;
let wanted = false;

function apply() {
  lock?.then((held) => held?.release());
  // It is refused when the battery is low, for one.
  lock = wanted && !document.hidden ? navigator.wakeLock?.request("screen").catch(() => null) : null;
}

export function keepAwake(on) {
  wanted = on;
  apply();
}

// A tab that is hidden loses its lock.
document.addEventListener("visibilitychange", apply);
