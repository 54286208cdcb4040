// A canvas that shows one picture, or two side by side, and can be zoomed and panned.

/** CSS pixels to a pixel of the frame: at most, where a grid appears, and when going to one pixel. */
const MAX_ZOOM = 64, GRID_ZOOM = 12, CLOSE_ZOOM = 24;

class Stage {
  /** @type {HTMLCanvasElement[]} The second is shown to the right of the split. */
  pictures = [];
  /** The share of the canvas that the first picture has. */
  split = 0.5;
  /** @type {Point} */ size = [1, 1];
  /** @type {Point} The place in the frame that is in the middle of the canvas. */
  centre = [0, 0];
  /** CSS pixels to a pixel of the frame. Any less than fits the frame is taken as that. */
  wantedZoom = 0;
  /** @type {Point} The pixel that was last chosen. The pointer never moves it but by a click. */
  chosen = [0, 0];
  /** Whether the chosen pixel is read even while the pointer is over another. */
  isPinned = false;
  /** @type {?Point} Where the pointer is on the canvas. */
  pointer = null;
  /** @type {?Point} A pixel to put a ring round. */
  ringed = null;

  /** @param {HTMLCanvasElement} canvas @param {() => void} onChange Called when the zoom or the cursor may have changed. */
  constructor(canvas, onChange) {
    this.canvas = canvas;
    this.onChange = onChange;
    new ResizeObserver(() => this.draw()).observe(canvas);
    listenForGestures(this);
  }

  /** @returns {Point} */
  get room() { return [this.canvas.clientWidth, this.canvas.clientHeight]; }
  get fittingZoom() { return Math.min(this.room[0] / this.size[0], this.room[1] / this.size[1], MAX_ZOOM); }
  get zoom() { return clamp(this.wantedZoom, this.fittingZoom, MAX_ZOOM); }
  /** The pixel under the pointer. */
  get hovered() { return this.pointer && this.pixelAt(this.pointer); }
  /** The pixel that is being read. */
  get cursor() { return this.isPinned ? this.chosen : this.hovered ?? this.chosen; }

  /** The place in the frame that a spot of the canvas shows. @param {Point} spot */
  placeAt(spot) {
    return point((axis) => this.centre[axis] + (spot[axis] - this.room[axis] / 2) / this.zoom);
  }

  /** @param {Point} spot */
  pixelAt(spot) {
    const place = this.placeAt(spot);
    return point((axis) => clamp(Math.floor(place[axis]), 0, this.size[axis] - 1));
  }

  /** @param {?Point} spot */
  hover(spot) {
    this.pointer = spot;
    this.draw();
  }

  /** @param {Point} pixel */
  pin(pixel) {
    this.chosen = pixel;
    this.isPinned = true;
    this.draw();
  }

  unpin() {
    this.isPinned = false;
    this.draw();
  }

  /** Zooms by a factor, and brings a place in the frame to a spot of the canvas. @param {Point} place @param {Point} spot @param {number} factor */
  carry(place, spot, factor) {
    if (factor !== 1) this.wantedZoom = this.zoom * factor;
    this.centre = point((axis) => place[axis] - (spot[axis] - this.room[axis] / 2) / this.zoom);
    this.draw();
  }

  /** @param {Point} spot @param {number} factor */
  zoomAbout(spot, factor) {
    this.carry(this.placeAt(spot), spot, factor);
  }

  /** Zooms about the cursor, or about the middle if the cursor is out of sight. @param {number} factor */
  zoomBy(factor) {
    const { cursor, room } = this;
    const spot = point((axis) => room[axis] / 2 + (cursor[axis] + 0.5 - this.centre[axis]) * this.zoom);
    const isInSight = spot.every((offset, axis) => offset >= 0 && offset <= room[axis]);
    this.zoomAbout(isInSight ? spot : point((axis) => room[axis] / 2), factor);
  }

  fit() {
    this.wantedZoom = 0;
    this.draw();
  }

  /** Moves the cursor, and keeps it in sight. @param {Point} step */
  moveBy(step) {
    const pixel = point((axis) => clamp(this.cursor[axis] + step[axis], 0, this.size[axis] - 1));
    this.centre = point((axis) => {
      const reach = Math.max(this.room[axis] / 2 / this.zoom - 1, 0), middle = pixel[axis] + 0.5;
      return clamp(this.centre[axis], middle - reach, middle + reach);
    });
    this.pin(pixel);
  }

  /** Goes close to a pixel, and puts it a little to the right, clear of the split's handle. @param {Point} pixel */
  goTo(pixel) {
    this.wantedZoom = Math.max(this.zoom, CLOSE_ZOOM);
    this.centre = [pixel[0] + 0.5 - this.room[0] / 8 / this.zoom, pixel[1] + 0.5];
    this.pin(pixel);
  }

  draw() {
    const { canvas, room, zoom } = this, pen = canvas.getContext('2d');
    if (!pen || !room[0]) return;
    this.centre = point((axis) => {
      const half = Math.min(room[axis] / zoom, this.size[axis]) / 2;
      return clamp(this.centre[axis], half, this.size[axis] - half);
    });
    // With nothing to pan, a swipe scrolls the page.
    canvas.classList.toggle('zoomed', zoom > this.fittingZoom);
    [canvas.width, canvas.height] = room.map((side) => Math.round(side * devicePixelRatio));
    pen.scale(devicePixelRatio, devicePixelRatio);
    const origin = point((axis) => room[axis] / 2 - this.centre[axis] * zoom);
    this.drawPictures(pen, origin);
    if (zoom >= GRID_ZOOM) this.drawGrid(pen, origin);
    this.drawMarks(pen, origin);
    this.onChange();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Point} origin Where the frame's top left corner is. */
  drawPictures(pen, origin) {
    const { room, zoom, size } = this, divide = Math.round(this.split * room[0]);
    pen.imageSmoothingEnabled = zoom * devicePixelRatio < 1;
    pen.imageSmoothingQuality = 'high';
    this.pictures.forEach((picture, side) => {
      pen.save();
      pen.beginPath();
      pen.rect(side * divide, 0, ...room);
      pen.clip();
      pen.drawImage(picture, ...origin, size[0] * zoom, size[1] * zoom);
      pen.restore();
    });
    if (this.pictures.length === 2) outline(pen, new Path2D(`M${divide} 0v${room[1]}`));
  }

  /** @param {CanvasRenderingContext2D} pen @param {Point} origin */
  drawGrid(pen, origin) {
    const { room, zoom } = this;
    pen.fillStyle = '#80808038';
    for (let x = origin[0] % zoom; x < room[0]; x += zoom) pen.fillRect(Math.round(x), 0, 1, room[1]);
    for (let y = origin[1] % zoom; y < room[1]; y += zoom) pen.fillRect(0, Math.round(y), room[0], 1);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Point} origin */
  drawMarks(pen, origin) {
    const { zoom, ringed } = this, marks = new Path2D(), side = Math.max(zoom, 4) + 2;
    const middleOf = (/** @type {Point} */ pixel) => point((axis) => origin[axis] + (pixel[axis] + 0.5) * zoom);
    if (ringed) marks.arc(...middleOf(ringed), zoom + 12, 0, 2 * Math.PI);
    const [x, y] = middleOf(this.cursor);
    marks.rect(x - side / 2, y - side / 2, side, side);
    outline(pen, marks);
  }
}

/** Strokes a path so that it shows on any colour. @param {CanvasRenderingContext2D} pen @param {Path2D} path */
function outline(pen, path) {
  Object.assign(pen, { strokeStyle: '#0007', lineWidth: 4 }).stroke(path);
  Object.assign(pen, { strokeStyle: '#fff', lineWidth: 2 }).stroke(path);
}

