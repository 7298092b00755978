// Not a module, so it runs before the page shows. Its scripts take over the keys pressed until they have loaded.

window.earlyKeys = [];
addEventListener("keydown", (event) => window.earlyKeys?.push(event));
