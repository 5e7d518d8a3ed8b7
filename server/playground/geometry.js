// Where a picture's pixels lie on the canvas, and their x, y and r.

import { inspect, keyword } from "./api.js";

/**
 * @import {Inspection, Job} from "./api.js"
 *
 * @typedef {object} Axis
 * @property {number} canvas pixels along the whole canvas
 * @property {number} first the canvas's pixel at which the picture starts
 * @property {number} count pixels along the picture
 * @property {number} centre
 * @property {number} pitch
 * @property {boolean} wraps as with center=fft
 *
 * @typedef {[Axis, Axis]} Geometry
 */

/**
 * Splits at the first comma outside brackets. A single value stands for both.
 * @param {string} text
 */
function splitPair(text) {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    depth += Number(text[at] === "(") - Number(text[at] === ")");
    if (text[at] === "," && depth === 0) return [text.slice(0, at), text.slice(at + 1)];
  }
  return [text, text];
}

/**
 * Only the daemon reads formulas, so it is asked for one pixel of a constant such as 1/w.
 * @param {string} f
 * @param {Job} job
 * @param {AbortSignal} signal
 */
async function evaluate(f, job, signal) {
  if (Number.isFinite(Number(f))) return Number(f);
  const { width, height, center } = job.values;
  const pixel = await inspect({ values: { width, height, center, window: "0,0,1,1", f } }, signal);
  return pixel.max ?? NaN;
}

/**
 * @param {Job} job one that the daemon has accepted
 * @param {Inspection} inspection
 * @param {AbortSignal} signal
 * @returns {Promise<Geometry>}
 */
export async function locate(job, inspection, signal) {
  const { width, height = width, pitch = "1", window = "all" } = job.values;
  const pitches = await Promise.all(splitPair(pitch).map((f) => evaluate(f, job, signal)));
  const [x, y] = [inspection.width, inspection.height].map((count, i) => ({
    canvas: Number([width, height][i]),
    first: Number(window.split(",")[i]) || 0,
    count,
    centre: inspection.center[i],
    pitch: pitches[i],
    wraps: keyword(job, "center") === "fft",
  }));
  return [x, y];
}

/**
 * @param {Axis} axis
 * @param {number} index of a pixel in the picture
 * @returns {number} its x or y
 */
export function coordinate({ canvas, first, centre, pitch, wraps }, index) {
  const pixel = first + index;
  return (pixel - centre - (wraps && pixel >= canvas / 2 ? canvas : 0)) * pitch;
}
