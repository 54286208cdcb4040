// The viewer: its tools and its readout. There is one, which moves to the scene that is shown.

/** @typedef {{ names: string[], planes: Planes[], worst: ?Point, isBad: (index: number) => boolean }} Pair */
/** @typedef {{ name: string, indices: Uint32Array }} Sought Some pixels in order, and what they are called. */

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
  /** @type {?HTMLButtonElement} The one cause to show and to step through, if not all. */
  picked = null;
  /** @type {?Frames} */ frames = null;
  /** @type {HTMLButtonElement[]} By each cause's place. One that no pixel has is left out. */
  legend = [];
  /** @type {Sought} What Previous and Next go through. */
  sought = { name: '', indices: new Uint32Array() };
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
    find('#previous').onclick = () => this.step(-1);
    find('#next').onclick = () => this.step(1);
    find('#unpin').onclick = () => this.stage.unpin();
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
    this.legend = [];
    for (const button of findAll('.legend button', section)) {
      this.legend[button.dataset.place] = button;
      button.onclick = () => this.pick(this.picked === button ? null : button);
    }
    find('#pairs').hidden = !frames.baseline;
    Object.assign(this.stage, { size: [width, height], chosen: [width >> 1, height >> 1], isPinned: false, pointer: null, wantedZoom: 0 });
    this.compareWith(frames.baseline && !worst ? 'baseline' : 'judged');
  }

  /** The two frames that are compared. @param {Frames} frames @returns {Pair} */
  pair({ cpu, judged, baseline, causes, packed }) {
    if (baseline && this.other === 'baseline') {
      const isBad = (/** @type {number} */ index) => Frames.distance(baseline, cpu, index) > 0;
      return { names: ['Baseline', 'CPU'], planes: [baseline, cpu], worst: packed.mostChanged, isBad };
    }
    const isBad = (/** @type {number} */ index) => 'fails' in this.legend[causes[index]].dataset;
    return { names: ['CPU', this.element.dataset.side], planes: [cpu, judged], worst: packed.worst, isBad };
  }

  /** @param {string} other */
  compareWith(other) {
    if (!this.frames) return;
    this.other = other;
    if (other === 'baseline' && this.mode === 'causes') this.mode = 'slider';
    this.stage.ringed = this.pair(this.frames).worst;
    if (other === 'baseline') this.picked = null;
    if (!this.stage.isPinned) this.stage.chosen = this.stage.ringed ?? this.stage.chosen;
    this.sought = this.seek(this.frames);
    this.paint();
  }

  /** @param {string} mode */
  setMode(mode) {
    this.mode = mode;
    if (mode === 'causes' && this.other !== 'judged') this.compareWith('judged');
    else this.paint();
  }

  /** @param {?HTMLButtonElement} cause */
  pick(cause) {
    this.picked = cause;
    if (cause) this.mode = 'causes';
    this.compareWith('judged');
    this.stage.canvas.scrollIntoView({ block: 'nearest' });
  }

  /** The pixels of the picked cause; or else the bad ones; or else all that differ. @param {Frames} frames @returns {Sought} */
  seek(frames) {
    const { planes: [a, b], worst, isBad } = this.pair(frames), { picked } = this;
    /** @param {string} name @param {(index: number) => boolean} isSought */
    const sought = (name, isSought) => {
      const indices = new Uint32Array(a[0].length);
      let count = 0;
      for (let index = 0; index < indices.length; index++) if (isSought(index)) indices[count++] = index;
      return { name, indices: indices.slice(0, count) };
    };
    if (picked) return sought(String(picked.dataset.name), (index) => this.legend[frames.causes[index]] === picked);
    if (worst) return sought(this.other === 'baseline' ? 'changed' : 'failing', isBad);
    return sought('differing', (index) => Frames.distance(a, b, index) > 0);
  }

  /** Goes to the ringed pixel if it is among those sought, or else to the one of them that differs most. */
  goToWorst() {
    if (!this.frames) return;
    const { planes: [a, b], worst } = this.pair(this.frames), { indices } = this.sought;
    if (worst && indices.includes(this.indexOf(worst))) return this.stage.goTo(worst);
    const further = (/** @type {number} */ most, /** @type {number} */ index) => (
      Frames.distance(a, b, index) > Frames.distance(a, b, most) ? index : most
    );
    this.stage.goTo(this.pixelAt(indices.reduce(further, indices[0] ?? 0)));
  }

  /** Goes from the chosen pixel to the next that is sought, row by row. @param {1 | -1} way */
  step(way) {
    const { indices } = this.sought, from = this.indexOf(this.stage.chosen);
    const rank = way > 0 ? countBelow(indices, from + 1) : countBelow(indices, from) - 1;
    if (indices.length) this.stage.goTo(this.pixelAt(indices[(rank + indices.length) % indices.length]));
  }

  /** @param {Point} pixel */
  indexOf([x, y]) { return y * this.stage.size[0] + x; }

  /** @param {number} index @returns {Point} */
  pixelAt(index) { return [index % this.stage.size[0], Math.floor(index / this.stage.size[0])]; }

  /** Makes the pictures that the mode needs, and brings the tools up to date. */
  paint() {
    const { frames, mode } = this, gain = 2 ** find('#gain').valueAsNumber;
    if (!frames) return;
    press(findAll('#modes button'), (button) => button.value === mode);
    press(findAll('#pairs button'), (button) => button.value === this.other);
    press(this.legend.filter(Boolean), (button) => button === this.picked);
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
    const { frames } = this, index = this.indexOf(this.stage.cursor);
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
    this.tellSought(index);
    this.peek(frames);
    find('#unpin').hidden = !this.stage.isPinned;
    find('#cause').hidden = this.other !== 'judged';
    find('#cause i').style.background = cause.dataset.color;
    write('#cause b', String(cause.dataset.name));
    write('#cause small', cause.title);
  }

  /** Says what Previous and Next go through, and which of those the pixel at `index` is. @param {number} index */
  tellSought(index) {
    const { name, indices } = this.sought, rank = countBelow(indices, index);
    const which = indices[rank] === index ? `${(rank + 1).toLocaleString('en')} of ` : '';
    write('#sought', `${which}${indices.length.toLocaleString('en')} ${name}`);
    for (const button of findAll('#steps button')) button.disabled = indices.length === 0;
  }

  /** While a pixel is pinned, writes the values of the one under the pointer on the stage. @param {Frames} frames */
  peek(frames) {
    const { hovered, isPinned } = this.stage, { names, planes } = this.pair(frames);
    if (!hovered || !isPinned) return void write('#peek', '');
    const values = planes.map((each) => each.map((plane) => frames.text(plane[this.indexOf(hovered)])).join(' '));
    write('#peek', [hovered.join(', '), ...names.map((name, side) => `${name} ${values[side]}`)].join(' · '));
  }
}

/** How many of some sorted numbers are below a value. @param {Uint32Array} sorted @param {number} value */
function countBelow(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Sets an element's text if it differs, so that a screen reader says it once. @param {string} selector @param {string} text @returns {HTMLElement} */
function write(selector, text) {
  const element = find(selector);
  if (element.textContent !== text) element.textContent = text;
  return element;
}

