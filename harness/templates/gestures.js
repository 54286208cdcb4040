// What the mouse and fingers do on the stage.

/** How far a pointer may move in CSS pixels, and still click. */
const CLICK_SLOP = 5;

/** @param {Stage} stage */
function listenForGestures(stage) {
  const { canvas } = stage;
  /** @type {Map<number, Point>} Where each pointer that is down was last. */
  const held = new Map();
  /** @type {?Point} Where the gesture began, for as long as it may be a click. */
  let pressed = null;

  /** @param {MouseEvent} event @returns {Point} */
  const spotOf = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  /** @param {Point} a @param {Point} b */
  const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  /** The middle of the pointers that are down, and how far apart the first two are. */
  const grip = () => {
    const [a, b = a] = held.values();
    return { middle: point((axis) => (a[axis] + b[axis]) / 2), span: distance(a, b) };
  };

  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, spotOf(event));
    pressed = held.size === 1 ? spotOf(event) : null;
  });
  canvas.addEventListener('pointermove', (event) => {
    const spot = spotOf(event);
    if (!held.has(event.pointerId)) return stage.hover(spot);
    if (pressed && distance(pressed, spot) < CLICK_SLOP) return;
    pressed = null;
    const before = grip();
    held.set(event.pointerId, spot);
    const { middle, span } = grip();
    stage.carry(stage.placeAt(before.middle), middle, before.span && span ? span / before.span : 1);
  });
  canvas.addEventListener('pointerup', (event) => {
    if (held.delete(event.pointerId) && pressed) stage.pin(stage.pixelAt(pressed));
  });
  canvas.addEventListener('pointercancel', (event) => held.delete(event.pointerId));
  canvas.addEventListener('pointerleave', () => stage.hover(null));
  canvas.addEventListener('dblclick', (event) => stage.zoomAbout(spotOf(event), 4));
  canvas.addEventListener('wheel', (event) => {
    // With nothing to zoom out of, the wheel scrolls the page.
    if (event.deltaY > 0 && stage.zoom === stage.fittingZoom) return;
    event.preventDefault();
    stage.zoomAbout(spotOf(event), 2 ** clamp(-event.deltaY / (event.deltaMode ? 6 : 200), -1, 1));
  }, { passive: false });
}

