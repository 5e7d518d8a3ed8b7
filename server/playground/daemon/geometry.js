// Where a picture's pixels lie: on the canvas, from the centre, and in a source's own coordinates.

import { changed, keyword, splitList, uses } from "../model/job.js";
import { inspect } from "./api.js";
import { ofSource } from "./values.js";

/**
 * @import {Inspection} from "./api.js"
 * @import {Job} from "../model/job.js"
 *
 * @typedef {object} Axis
 * @property {number} canvas pixels along the whole canvas
 * @property {number} first the canvas's pixel at which the picture starts
 * @property {number} count pixels along the picture
 * @property {number} centre with a source, the middle of the canvas
 * @property {number} pitch
 * @property {boolean} wraps as with center=fft
 * @property {number} origin the source's coordinate at the canvas's pixel 0
 * @property {number} scale the source's units a pixel; negative where it runs the other way
 *
 * @typedef {Axis[]} Geometry across, and down
 */

/**
 * Only the daemon reads formulas, so it is asked for one pixel of a constant such as 1/w.
 * @param {string} f
 * @param {Job} job
 * @param {AbortSignal} signal
 */
async function evaluate(f, job, signal) {
  if (Number.isFinite(Number(f))) return Number(f);
  return (await inspect(changed(job, { window: "0,0,1,1", f }), signal)).max ?? NaN;
}

/**
 * The size of the canvas that a window is cut from, which the source may have given.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
async function canvasOf(job, signal) {
  const { image } = job.uploads;
  // An image that is sent has to be read.
  const [w, h] = ["w", "h"].map((side) => (image ? `${side} + 0*(image>0)` : side));
  const { width = w, height = h } = job.values;
  const bare = changed(ofSource(job, ""), {}, image && { image });
  return [await evaluate(width, bare, signal), await evaluate(height, bare, signal)];
}

/**
 * @param {Job} job one that the daemon has accepted
 * @param {Inspection} inspection
 * @param {AbortSignal} signal
 * @returns {Promise<Geometry>}
 */
export async function locate(job, inspection, signal) {
  const { pitch = "1", window = "all", margin = "0", center } = job.values;
  const counts = [inspection.width, inspection.height];
  const size = uses(job, "window") ? await canvasOf(job, signal) : counts;
  const bare = { values: { width: `${size[0]}`, height: `${size[1]}`, center }, uploads: {} };
  const pitches = splitList(pitch);
  const view = inspection.source?.view;
  const isViewPitch = keyword(job, "pitch") === "view" || uses(job, "crs");
  const geometry = [];
  for (const [i, canvas] of size.entries()) {
    const scale = view ? (view[i + 2] - view[i]) / (canvas - 2 * Number(margin)) : 1;
    const step = isViewPitch ? `${Math.abs(scale)}` : pitches[i];
    geometry.push({
      canvas,
      first: Number(window.split(",")[i]) || 0,
      count: counts[i],
      centre: inspection.center?.[i] ?? Math.floor(canvas / 2),
      pitch: await evaluate(step ?? pitches[0], bare, signal),
      wraps: keyword(job, "center") === "fft",
      origin: view ? view[i] + (0.5 - Number(margin)) * scale : 0,
      scale,
    });
  }
  return geometry;
}

/**
 * The value of `window` that gives the picture.
 * @param {Geometry} geometry
 */
export function windowOf([x, y]) {
  return [x.first, y.first, x.count, y.count];
}

/**
 * @param {Axis} axis
 * @param {number} index of a pixel in the picture
 * @returns {number} its x or y, where there is no source
 */
export function fromCentre({ canvas, first, centre, pitch, wraps }, index) {
  const pixel = first + index;
  return (pixel - centre - (wraps && pixel >= canvas / 2 ? canvas : 0)) * pitch;
}

/**
 * @param {Geometry} geometry
 * @param {number[]} place in the picture, whose pixels' centres are at whole numbers
 */
export function toSource(geometry, place) {
  return geometry.map(({ first, origin, scale }, i) => origin + (first + place[i]) * scale);
}

/**
 * @param {Geometry} geometry
 * @param {number[]} position in the source's coordinates
 */
export function fromSource(geometry, position) {
  return geometry.map(({ first, origin, scale }, i) => (position[i] - origin) / scale - first);
}
