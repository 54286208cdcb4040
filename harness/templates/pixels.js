// Unpacking what src/report/pixels.rs packed, and making pictures of it.

/** @typedef {[number, number]} Point */
/** @typedef {Uint16Array[]} Planes The stored values of red, green, blue and alpha, row by row. */
/**
 * @typedef {object} Packed
 * @property {number} width
 * @property {number} height
 * @property {boolean} isFloat
 * @property {string[]} cpu
 * @property {string[]} judged
 * @property {string} causes
 * @property {?Point} worst
 * @property {?string[]} baseline
 * @property {?Point} mostChanged
 */

const CHANNELS = [0, 1, 2, 3];

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {(axis: number) => number} part @returns {Point} */
const point = (part) => [part(0), part(1)];

/** @param {string} text @param {number} count @returns {Promise<Uint16Array>} */
async function inflate(text, count) {
  const letters = atob(text), stream = new Uint8Array(letters.length);
  for (let i = 0; i < stream.length; i++) stream[i] = letters.charCodeAt(i);
  const inflated = new Blob([stream]).stream().pipeThrough(new DecompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(inflated).arrayBuffer());
  const values = new Uint16Array(count);
  for (let i = 0, at = 0; at < bytes.length; i++) {
    let folded = bytes[at++];
    if (folded === 255) folded = bytes[at++] | bytes[at++] << 8;
    values[i] = folded >> 1 ^ -(folded & 1);
  }
  return values;
}

/** Adds `other` to `plane`. @param {Uint16Array} plane @param {Uint16Array} other */
function add(plane, other) {
  for (let i = 0; i < plane.length; i++) plane[i] += other[i];
  return plane;
}

/** The plane that has these residuals. @param {Uint16Array} residuals @param {number} width */
function restore(residuals, width) {
  const padded = new Int16Array(width + 1 + residuals.length);
  for (let i = 0; i < residuals.length; i++) {
    const corner = padded[i], above = padded[i + 1], left = padded[i + width];
    padded[i + width + 1] = residuals[i] + clamp(left + above - corner, Math.min(left, above), Math.max(left, above));
  }
  return new Uint16Array(padded.buffer).subarray(width + 1);
}

/** The f16 that a stored value stands for. Those rise with the f16, and 0x8000 is zero. @param {number} stored */
function halfFloat(stored) {
  const bits = Math.abs(stored - 0x8000), exponent = bits >> 10, fraction = bits & 1023;
  const magnitude = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return stored < 0x8000 ? -magnitude : magnitude;
}

/** @param {number} linear */
const toSrgb = (linear) => 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);

/** One scene's frames and causes, exactly as they were judged. */
class Frames {
  /** @param {Packed} packed */
  static async unpack(packed) {
    const count = packed.width * packed.height;
    const planes = (/** @type {string[]} */ texts) => Promise.all(texts.map((text) => inflate(text, count)));
    const cpu = (await planes(packed.cpu)).map((plane) => restore(plane, packed.width));
    for (const channel of [0, 2]) add(cpu[channel], cpu[1]);
    const fromCpu = async (/** @type {string[]} */ texts) => (await planes(texts)).map((plane, i) => add(plane, cpu[i]));
    const baseline = packed.baseline && await fromCpu(packed.baseline);
    return new Frames(packed, cpu, await fromCpu(packed.judged), baseline, await inflate(packed.causes, count));
  }

  /** @param {Packed} packed @param {Planes} cpu @param {Planes} judged @param {?Planes} baseline @param {Uint16Array} causes */
  constructor(packed, cpu, judged, baseline, causes) {
    this.packed = packed;
    this.cpu = cpu;
    this.judged = judged;
    this.baseline = baseline;
    /** Each pixel's cause, by its place among all. The first two, `identical` and `rounding`, are both packed as 0. */
    this.causes = causes.map((cause, index) => cause || Math.sign(Frames.distance(cpu, judged, index)));
    /** The sRGB byte that shows each stored value. */
    this.shown = new Uint8ClampedArray(65536).map((_, stored) => (packed.isFloat ? toSrgb(halfFloat(stored)) : stored));
  }

  /** How many steps apart two frames are at a pixel. @param {Planes} a @param {Planes} b @param {number} index */
  static distance(a, b, index) {
    let most = 0;
    for (let channel = 0; channel < 4; channel++) most = Math.max(most, Math.abs(a[channel][index] - b[channel][index]));
    return most;
  }

  /** A stored value as text. Five digits tell any two f16s apart. @param {number} stored */
  text(stored) {
    return String(this.packed.isFloat ? Number(halfFloat(stored).toPrecision(5)) : stored);
  }

  /** A frame, without its alpha. @param {Planes} planes */
  picture(planes) {
    return this.paint((index, channel) => this.shown[planes[channel][index]]);
  }

  /** How far apart each channel is. Alpha shows as grey. @param {Planes} a @param {Planes} b @param {number} gain */
  difference(a, b, gain) {
    return this.paint((index, channel) => {
      return gain * Math.max(Math.abs(a[channel][index] - b[channel][index]), Math.abs(a[3][index] - b[3][index]));
    });
  }

  /** @param {number[][]} colors The red, green and blue of each cause. */
  causeMap(colors) {
    return this.paint((index, channel) => colors[this.causes[index]][channel]);
  }

  /** @param {(index: number, channel: number) => number} value */
  paint(value) {
    const { width, height } = this.packed, image = new ImageData(width, height), bytes = image.data.fill(255);
    for (let index = 0; index < width * height; index++) {
      for (let channel = 0; channel < 3; channel++) bytes[4 * index + channel] = value(index, channel);
    }
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    canvas.getContext('2d')?.putImageData(image, 0, 0);
    return canvas;
  }
}

