// Not a module, so it runs before the page shows. The viewer takes over the keys pressed until it has loaded.

window.earlyKeys = [];
addEventListener("keydown", (event) => window.earlyKeys?.push(event));
