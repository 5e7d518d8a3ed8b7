// Chooses and fetches what to show for a job: the file itself where a browser can show it, and
// otherwise a PNG that stands in for it, with a note of how the two differ.

import { changed, inspect, keyword, render } from "./api.js";
import { locate } from "./geometry.js";
import { brief, grouped } from "./numbers.js";

/**
 * @import {Inspection, Job} from "./api.js"
 * @import {Geometry} from "./geometry.js"
 *
 * @typedef {object} Preview
 * @property {Inspection} inspection of the whole job
 * @property {Geometry} geometry
 * @property {Blob} image
 * @property {string[]} notes how `image` differs from the file; none if it is the file
 * @property {Headers} headers of the file if `isMeasured`, else of the stand-in
 * @property {boolean} isMeasured false for a file that is too large to make on each keystroke
 */

const MAX_PIXELS = 2 ** 25;
const MAX_SIDE = 16384;
const CROP_SIDE = 1024;
const SHOWN_FORMATS = ["", "png", "jpeg", "bmp"];
const FLOAT_FORMATS = ["npy", "tiff", "fits"];

/**
 * @param {Job} job
 * @param {string} name
 */
function uses(job, name) {
  return !["", "none"].includes(keyword(job, name));
}

/**
 * `range=auto` in numbers, as a window needs it.
 * @param {Inspection} inspection
 */
function fullRange({ min, max }) {
  if (min === null || max === null) return "0,1";
  return `${min},${max > min ? max : min + Math.max(1, Math.abs(min))}`;
}

/**
 * A window cannot be normalized, so the formula takes over the first frame's divisor.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
async function withoutNormalize(job, signal) {
  if (!uses(job, "normalize")) return job;
  const plain = changed(job, { normalize: "" });
  const { min, max, sum } = await inspect(plain, signal);
  const peak = Math.max(Math.abs(min ?? 0), Math.abs(max ?? 0));
  const divisor = keyword(job, "normalize") === "sum" ? sum : peak;
  const statements = (job.values.f || "table(r)").replace(/;\s*$/, "").split(";");
  const result = statements.pop();
  return changed(plain, { f: [...statements, `(${result})/${divisor}`].join(";") });
}

/**
 * The part of an image that lies nearest to its centre. It is cut out, not scaled down, because
 * the same formula on a smaller canvas is another picture.
 * @param {Geometry} geometry
 * @returns {Geometry}
 */
function cropped(geometry) {
  const [x, y] = geometry.map((axis) => {
    const count = Math.min(axis.count, CROP_SIDE);
    const last = axis.first + axis.count - count;
    const first = Math.max(axis.first, Math.min(Math.round(axis.centre - count / 2), last));
    return { ...axis, first, count };
  });
  return [x, y];
}

/**
 * @param {Job} job
 * @param {Inspection} inspection
 * @returns {[Job, string]} the job as a PNG, and the note
 */
function asPng(job, inspection) {
  const format = keyword(job, "format");
  const png = changed(job, { format: "" });
  if (!FLOAT_FORMATS.includes(format))
    return [png, `Browsers cannot show ${format}. This is a PNG of the same pixels.`];
  const grey = changed(png, { depth: "", levels: "" });
  const held = `The ${format} file holds floats, which browsers cannot show.`;
  if (uses(job, "wrap")) return [grey, `${held} Here one period runs from black to white.`];
  const { min, max } = inspection;
  const stretched = changed(grey, { range: fullRange(inspection) });
  if (min === null) return [stretched, `${held} None of them is finite.`];
  const white = min === max ? "" : ` and white is ${brief(max)}`;
  return [stretched, `${held} Here black is ${brief(min)}${white}.`];
}

/**
 * @param {Job} job
 * @param {Inspection} inspection
 * @param {Geometry} part
 * @param {AbortSignal} signal
 * @returns {Promise<[Job, string]>} the job for that part of the first frame, and the note
 */
async function asCrop(job, inspection, [x, y], signal) {
  const still = await withoutNormalize(changed(job, { frames: "", fps: "" }), signal);
  const window = [x.first, y.first, x.count, y.count].join();
  const range = keyword(job, "range") === "auto" ? fullRange(inspection) : job.values.range;
  const frame = Number(job.values.frames) > 1 ? " of the first frame" : "";
  return [
    changed(still, { window, range }),
    `Too large to show whole: this is ${x.count} × ${y.count} pixels${frame}, from column ` +
      `${grouped(x.first)}, row ${grouped(y.first)}. The figures and the download cover it all.`,
  ];
}

/**
 * The file's headers give its length and its time, so its body need not travel.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
async function measure(job, signal) {
  const reply = await render(job, signal);
  await reply.body?.cancel();
  return reply.headers;
}

/**
 * @param {Job} job
 * @param {AbortSignal} signal
 * @returns {Promise<Preview>}
 */
export async function fetchPreview(job, signal) {
  const inspection = await inspect(job, signal);
  const { width, height } = inspection;
  const pixels = width * height * Number(keyword(job, "frames") || 1);
  const fits = pixels <= MAX_PIXELS && Math.max(width, height) <= MAX_SIDE;
  let geometry = await locate(job, inspection, signal);
  let shown = job;
  const notes = [];
  let note;

  if (!SHOWN_FORMATS.includes(keyword(job, "format"))) {
    [shown, note] = asPng(job, inspection);
    notes.push(note);
  }
  if (!fits) {
    geometry = cropped(geometry);
    [shown, note] = await asCrop(shown, inspection, geometry, signal);
    notes.push(note);
  }

  const reply = await render(shown, signal);
  const image = await reply.blob();
  const isMeasured = pixels <= MAX_PIXELS;
  const headers = isMeasured && shown !== job ? await measure(job, signal) : reply.headers;
  return { inspection, geometry, image, notes, headers, isMeasured };
}
