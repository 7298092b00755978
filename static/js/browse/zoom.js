// Zooming, panning and swiping on a picture, by mouse, wheel and touch.

const DEEPEST = 12;
const SWIPE = 60;

/**
 * `swiped(step)` gets 1 for the next photo and -1 for the one before.
 * `moved(view)` is told of each zoom and pan, and another picture can `follow(view)`.
 */
export function connectZoom(canvas, swiped, moved = () => {}) {
  const picture = canvas.firstElementChild;
  const image = picture.querySelector("img:last-of-type");
  const pointers = new Map();
  let [scale, x, y] = [1, 0, 0];
  let start = null;

  const sides = ["width", "height"].map((side) => image.getAttribute(side));
  /** The picture's width and height on screen, when it is not zoomed. */
  const fitted = () => sides.map((side) => side * Math.min(image.width / sides[0], image.height / sides[1]));
  /** The scale at which one pixel of the photo is one of the screen. */
  const actualScale = () => image.dataset.pixels / (fitted()[0] * devicePixelRatio);

  function apply() {
    show();
    const [width, height] = fitted();
    moved({ scale, across: x / width, down: y / height });
  }

  function follow(view) {
    const [width, height] = fitted();
    [scale, x, y] = [view.scale, view.across * width, view.down * height];
    show();
  }

  function show() {
    const within = (shift, side, room) => {
      const spare = Math.max((side * scale - room) / 2, 0);
      return Math.min(Math.max(shift, -spare), spare);
    };
    const [width, height] = fitted();
    [x, y] = [within(x, width, canvas.clientWidth), within(y, height, canvas.clientHeight)];
    picture.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    picture.style.setProperty("--zoom", scale);
    canvas.classList.toggle("zoomed", scale > 1);
    if (scale > 1 && image.dataset.original) sharpen();
  }

  function sharpen() {
    const original = Object.assign(new Image(), { src: image.dataset.original });
    delete image.dataset.original;
    canvas.dataset.sharpening = "loading";
    original.decode().then(() => {
      image.src = original.src;
      delete canvas.dataset.sharpening;
    }, () => (canvas.dataset.sharpening = "failed"));
  }

  /** The point under `at` stays where it is. */
  function zoomBy(factor, at) {
    const box = canvas.getBoundingClientRect();
    const [atX, atY] = at ? [at.clientX - box.x - box.width / 2, at.clientY - box.y - box.height / 2] : [0, 0];
    const next = Math.min(Math.max(scale * factor, 1), Math.max(DEEPEST, 2 * actualScale()));
    [x, y, scale] = [atX - ((atX - x) * next) / scale, atY - ((atY - y) * next) / scale, next];
    apply();
  }

  const toggle = (at, closer = 2.5) => zoomBy(scale > 1 ? 0 : closer, at);
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;

  canvas.ondblclick = toggle;
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), event);
  };
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    start = pointers.size === 1 && scale === 1 ? event : null;
  };
  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((one) => one !== event);
    if (other) zoomBy(apart(event, other) / apart(last, other), other);
    else if (start) picture.style.transform = `translateX(${event.clientX - start.clientX}px)`;
    else {
      [x, y] = [x + event.clientX - last.clientX, y + event.clientY - last.clientY];
      apply();
    }
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    const across = start && event.type === "pointerup" ? start.clientX - event.clientX : 0;
    if (Math.abs(across) > Math.max(SWIPE, Math.abs(start?.clientY - event.clientY))) swiped(Math.sign(across));
    start = null;
    apply();
  };
  return { zoomBy, toggle, follow, actualScale };
}
