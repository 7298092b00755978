// Finding and making elements. Text goes in as text, never as markup.

const SPRITE = new URL("../icons/sprite.svg", import.meta.url).pathname;

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "use")).setAttribute("href", `${SPRITE}#${name}`);
  return svg;
}

export const counted = (count, noun) => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

/** Whether a key press belongs to a field or a dialog rather than to the page's shortcuts. */
export function isTyping(event) {
  // A dialog that has just closed keeps the focus until the page is next drawn.
  if (event.target.closest?.("dialog:not([open])")) return false;
  return Boolean(event.target.closest?.("input:not([type=checkbox]), textarea, select, dialog"));
}
