// Dragging a rectangle on the map: after the button is pressed, or with Shift held.

const LEAST_PIXELS = 8;

export const outlineOf = (bounds) => L.rectangle(bounds, { className: "chosen-area", weight: 2, fillOpacity: 0.1, interactive: false });

/** `chosen` gets the bounds. */
export function connectChoosing(map, button, hint, chosen) {
  const holder = map.getContainer();
  const isOn = () => button.ariaPressed === "true";
  let drag = null;

  function turn(on) {
    drag?.outline.remove();
    drag = null;
    button.ariaPressed = on;
    hint.hidden = !on;
    holder.parentElement.classList.toggle("choosing", on);
    for (const gesture of [map.dragging, map.touchZoom]) gesture[on ? "disable" : "enable"]();
    if (on) holder.focus();
  }

  function finish(bounds) {
    turn(false);
    chosen(bounds);
  }

  button.onclick = () => turn(!isOn());
  holder.addEventListener("pointerdown", (event) => {
    if (!(isOn() || event.shiftKey) || event.button || drag || event.target.closest("a")) return;
    turn(true);
    const start = map.mouseEventToLatLng(event);
    drag = { start, pointer: event.pointerId, outline: outlineOf([start, start]).addTo(map) };
    holder.setPointerCapture(event.pointerId);
  }, { capture: true });
  holder.addEventListener("pointermove", (event) => {
    if (drag?.pointer === event.pointerId) drag.outline.setBounds([drag.start, map.mouseEventToLatLng(event)]);
  });
  holder.addEventListener("pointerup", (event) => {
    if (drag?.pointer !== event.pointerId) return;
    const end = map.mouseEventToLatLng(event);
    if (map.project(end).distanceTo(map.project(drag.start)) < LEAST_PIXELS) turn(true);
    else finish(L.latLngBounds(drag.start, end));
  });
  holder.addEventListener("pointercancel", () => drag && turn(true));
  document.addEventListener("keydown", ({ key, target }) => {
    if (isOn() && key === "Escape") turn(false);
    else if (isOn() && key === "Enter" && target === holder) finish(map.getBounds());
  });
}
