// The viewer: its tools and its readout. There is one, which moves to the scene that is shown.

/** @typedef {{ names: string[], planes: Planes[], worst: ?Point, isBad: (index: number) => boolean }} Pair */

const FLICKER_MS = 450;

/** @param {string} selector @param {ParentNode} parent @returns {any} */
const find = (selector, parent = document) => parent.querySelector(selector);
/** @param {string} selector @param {ParentNode} parent @returns {any[]} */
const findAll = (selector, parent = document) => [...parent.querySelectorAll(selector)];

/** Shows which button of a group is chosen. @param {HTMLButtonElement[]} buttons @param {(button: HTMLButtonElement) => boolean} isChosen */
function press(buttons, isChosen) {
  for (const button of buttons) button.setAttribute('aria-pressed', String(isChosen(button)));
}

class Viewer {
  element = find('#viewer');
  readout = find('#readout');
  stage = new Stage(find('#stage canvas'), () => this.read());
  mode = 'slider';
  /** Which frame the CPU's is compared with. */
  other = 'judged';
  /** @type {?HTMLButtonElement} The one cause to show, if not all. */
  picked = null;
  /** @type {?Frames} */ frames = null;
  /** @type {HTMLButtonElement[]} */ legend = [];
  flicker = 0;

  constructor() {
    for (const button of findAll('#modes button')) button.onclick = () => this.setMode(button.value);
    for (const button of findAll('#pairs button')) button.onclick = () => this.compareWith(button.value);
    find('#gain').oninput = () => this.paint();
    find('#split').oninput = () => {
      this.stage.split = find('#split').valueAsNumber / 100;
      this.stage.draw();
    };
    find('#worst').onclick = () => this.goToWorst();
    find('#fit').onclick = () => this.stage.fit();
    find('#zoom-out').onclick = () => this.stage.zoomBy(1 / 2);
    find('#zoom-in').onclick = () => this.stage.zoomBy(2);
  }

  /** Moves into a scene's section. @param {HTMLElement} section @param {Frames} frames */
  open(section, frames) {
    const { width, height, worst } = frames.packed;
    find('.viewer-place', section).append(this.element);
    find('.readout-place', section).append(this.readout);
    this.frames = frames;
    this.picked = null;
    this.legend = findAll('.legend button', section);
    for (const button of this.legend) button.onclick = () => this.setMode('causes', this.picked === button ? null : button);
    find('#pairs').hidden = !frames.baseline;
    Object.assign(this.stage, { size: [width, height], cursor: [width >> 1, height >> 1], wantedZoom: 0 });
    this.compareWith(frames.baseline && !worst ? 'baseline' : 'judged');
  }

  /** The two frames that are compared. @param {Frames} frames @returns {Pair} */
  pair({ cpu, judged, baseline, causes, packed }) {
    if (baseline && this.other === 'baseline') {
      const isBad = (/** @type {number} */ index) => Frames.distance(baseline, cpu, index) > 0;
      return { names: ['Baseline', 'CPU'], planes: [baseline, cpu], worst: packed.mostChanged, isBad };
    }
    const isBad = (/** @type {number} */ index) => causes[index] >= this.legend.length - 2;
    return { names: ['CPU', this.element.dataset.side], planes: [cpu, judged], worst: packed.worst, isBad };
  }

  /** @param {string} other */
  compareWith(other) {
    if (!this.frames) return;
    this.other = other;
    if (other === 'baseline' && this.mode === 'causes') this.mode = 'slider';
    this.stage.ringed = this.pair(this.frames).worst;
    this.stage.cursor = this.stage.ringed ?? this.stage.cursor;
    this.paint();
  }

  /** @param {string} mode @param {?HTMLButtonElement} picked */
  setMode(mode, picked = null) {
    this.mode = mode;
    this.picked = picked;
    if (mode === 'causes' && this.other !== 'judged') this.compareWith('judged');
    else this.paint();
  }

  /** Goes to the worst pixel, or if none is bad, to the one that differs most. */
  goToWorst() {
    if (!this.frames) return;
    const { planes: [a, b], worst } = this.pair(this.frames);
    let most = 0;
    for (let index = 0; !worst && index < a[0].length; index++) {
      if (Frames.distance(a, b, index) > Frames.distance(a, b, most)) most = index;
    }
    this.stage.goTo(worst ?? this.pixelAt(most));
  }

  /** Goes to the next pixel that is bad, or that has the picked cause. */
  goToNext() {
    if (!this.frames) return;
    const { causes } = this.frames, { isBad } = this.pair(this.frames), { picked } = this;
    for (let step = 1; step <= causes.length; step++) {
      const index = (this.cursorIndex + step) % causes.length;
      if (picked ? this.legend[causes[index]] === picked : isBad(index)) return this.stage.goTo(this.pixelAt(index));
    }
  }

  get cursorIndex() { return this.stage.cursor[1] * this.stage.size[0] + this.stage.cursor[0]; }

  /** @param {number} index @returns {Point} */
  pixelAt(index) { return [index % this.stage.size[0], Math.floor(index / this.stage.size[0])]; }

  /** Makes the pictures that the mode needs, and brings the tools up to date. */
  paint() {
    const { frames, mode } = this, gain = 2 ** find('#gain').valueAsNumber;
    if (!frames) return;
    press(findAll('#modes button'), (button) => button.value === mode);
    press(findAll('#pairs button'), (button) => button.value === this.other);
    press(this.legend, (button) => button === this.picked);
    find('#amplifier').hidden = mode !== 'difference';
    find('#amplifier output').value = `×${gain}`;
    find('#split').hidden = mode !== 'slider';
    clearInterval(this.flicker);

    const { names, planes } = this.pair(frames);
    if (mode === 'causes') return this.show([frames.causeMap(this.causeColors())], this.picked?.dataset.name ?? 'Causes');
    if (mode === 'difference') return this.show([frames.difference(planes[0], planes[1], gain)], `|${names[1]} − ${names[0]}| × ${gain}`);
    const pictures = planes.map((each) => frames.picture(each));
    if (mode === 'slider') return this.show(pictures, ...names);
    let side = 1;
    const swap = () => {
      side = 1 - side;
      this.show([pictures[side]], ...names.map((name, index) => (index === side ? name : '')));
    };
    swap();
    this.flicker = setInterval(swap, FLICKER_MS);
  }

  /** The legend's colours, or white for the picked cause on black. */
  causeColors() {
    return this.legend.map((button) => {
      const color = this.picked ? (button === this.picked ? '#ffffff' : '#000000') : String(button.dataset.color);
      return [1, 3, 5].map((start) => parseInt(color.slice(start, start + 2), 16));
    });
  }

  /** @param {HTMLCanvasElement[]} pictures @param {string[]} names What to write in the left and right corners. */
  show(pictures, ...names) {
    [find('#left-name').textContent, find('#right-name').textContent = ''] = names;
    this.stage.pictures = pictures;
    this.stage.draw();
  }

  /** Writes out the zoom, and both values of the pixel at the cursor. */
  read() {
    const { frames, cursorIndex: index } = this;
    if (!frames) return;
    const { names, planes } = this.pair(frames), cause = this.legend[frames.causes[index]];
    write('#zoom', `${Math.round(100 * this.stage.zoom)}%`);
    write('#place', this.stage.cursor.join(', '));
    names.forEach((name, side) => {
      const color = planes[side].slice(0, 3).map((plane) => frames.shown[plane[index]]);
      write(`#readout thead th:nth-of-type(${side + 1})`, name).style.setProperty('--pixel', `rgb(${color})`);
    });
    for (const channel of CHANNELS) {
      const [a, b] = planes.map((each) => each[channel][index]), row = `#readout tbody tr:nth-child(${channel + 1})`;
      [frames.text(a), frames.text(b), b > a ? `+${b - a}` : `${b - a}`].forEach((text, column) => {
        write(`${row} td:nth-of-type(${column + 1})`, text).classList.toggle('same', a === b);
      });
    }
    find('#cause').hidden = this.other !== 'judged';
    find('#cause i').style.background = cause.dataset.color;
    write('#cause b', String(cause.dataset.name));
    write('#cause small', cause.title);
  }
}

/** Sets an element's text if it differs, so that a screen reader says it once. @param {string} selector @param {string} text @returns {HTMLElement} */
function write(selector, text) {
  const element = find(selector);
  if (element.textContent !== text) element.textContent = text;
  return element;
}

