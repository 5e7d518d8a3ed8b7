// Chooses and fetches what to show for a job: the file itself where a browser can show it, and
// otherwise a PNG that stands in for it, with a note of how the two differ.

import { changed, holdsFloats, keyword, sourceOf, splitList, uses, without } from "../model/job.js";
import { keptName } from "../model/upload.js";
import { brief, grouped } from "../text/numbers.js";
import { byId } from "../views/dom.js";
import { inspect, measure, render } from "./api.js";
import { locate, windowOf } from "./geometry.js";
import { overlayOf } from "./overlay.js";
import { fetchPointList, MAX_EDITED_POINTS } from "./reading.js";
import { divisorOf, fetchValues, firstFrame } from "./values.js";

/**
 * @import {Inspection} from "./api.js"
 * @import {Geometry} from "./geometry.js"
 * @import {Job} from "../model/job.js"
 * @import {PointList} from "../model/point_list.js"
 *
 * @typedef {object} Profile
 * @property {number} [row] of the canvas, along which it runs; without one it runs along r
 * @property {(number | null)[]} places
 * @property {(number | null)[][]} channels
 *
 * @typedef {object} Preview
 * @property {Job} job
 * @property {Job} request that drew `image`
 * @property {Inspection} inspection of the whole job
 * @property {Geometry} geometry
 * @property {Profile} profile
 * @property {HTMLImageElement} image
 * @property {HTMLImageElement} [overlay]
 * @property {PointList} [list] of the points, if they are few enough to edit
 * @property {string[]} notes how `image` differs from the file; none if it is the file
 * @property {Headers} headers of the file if `isMeasured`, else of the stand-in
 * @property {boolean} isMeasured false for a file that is too large to make on each keystroke
 */

const MAX_PIXELS = 2 ** 25;
const MAX_SIDE = 16384;
const CROP_SIDE = 1024;
const SHOWN_FORMATS = ["", "png", "jpeg", "jpg", "bmp"];

/**
 * `range=auto` in numbers, as a window needs it.
 * @param {Inspection} inspection
 */
function fullRange({ min, max }) {
  if (min === null || max === null) return "0,1";
  return `${min},${max > min ? max : min + Math.max(1, Math.abs(min))}`;
}

/**
 * The values of the lowest and the highest level, as formulas.
 * @param {Job} job one with no `wrap`
 * @param {Inspection} inspection
 */
export function rangeOf(job, inspection) {
  const isPlainDistance = sourceOf(job) && !job.values.f && !job.uploads.table;
  const range = job.values.range ?? (isPlainDistance ? "auto" : "0,1");
  return splitList(/^\s*auto\s*$/i.test(range) ? fullRange(inspection) : range);
}

/** @param {Inspection} inspection */
export function hasChannels({ formula }) {
  return /\b(rgba?|mt?sdf)\(/i.test(formula);
}

/**
 * The part of an image that lies nearest to its centre. It is cut out, not scaled down, because
 * the same formula on a smaller canvas is another picture.
 * @param {Geometry} geometry
 * @returns {Geometry}
 */
function cropped(geometry) {
  return geometry.map((axis) => {
    const count = Math.min(axis.count, CROP_SIDE);
    const last = axis.first + axis.count - count;
    const first = Math.max(axis.first, Math.min(Math.round(axis.centre - count / 2), last));
    return { ...axis, first, count };
  });
}

/**
 * @param {Job} job
 * @param {Inspection} inspection
 * @returns {[Job, string]} the job as a PNG, and the note
 */
function asPng(job, inspection) {
  const format = keyword(job, "format");
  const png = without(job, "format");
  if (!holdsFloats(job))
    return [png, `Browsers cannot show ${format}. This is a PNG of the same pixels.`];
  const grey = without(png, "levels");
  const held = `The ${format} file holds floats, which browsers cannot show.`;
  if (uses(job, "wrap")) return [grey, `${held} Here one period runs from black to white.`];
  const { min, max } = inspection;
  const stretched = changed(grey, { range: fullRange(inspection) });
  if (min === null) return [stretched, `${held} None of them is finite.`];
  const white = min === max ? "" : ` and white is ${brief(max)}`;
  return [stretched, `${held} Here black is ${brief(min)}${white}.`];
}

/**
 * A window cannot be normalized, so its range or its period is scaled instead.
 * @param {Job} job
 * @param {Inspection} inspection
 * @param {Geometry} part
 * @param {number} divisor
 * @returns {[Job, string]} the job for that part of the first frame, and the note
 */
function asCrop(job, inspection, part, divisor) {
  const scaled = (/** @type {string} */ value) => `(${value})*${divisor}`;
  const still = changed(firstFrame(job), { window: windowOf(part).join(), normalize: "" });
  const frame = Number(job.values.frames) > 1 ? " of the first frame" : "";
  const [x, y] = part;
  return [
    uses(job, "wrap")
      ? changed(still, { wrap: scaled(job.values.wrap) })
      : changed(still, { range: rangeOf(job, inspection).map(scaled).join() }),
    `Too large to show whole: this is ${x.count} × ${y.count} pixels${frame}, from column ` +
      `${grouped(x.first)}, row ${grouped(y.first)}. The figures and the download cover it all.`,
  ];
}

/**
 * The daemon's profile needs a centre, and is of one channel. Failing that, a row is plotted.
 * @param {Job} job
 * @param {Inspection} inspection
 * @param {Geometry} geometry
 * @param {AbortSignal} signal
 * @returns {Promise<Profile>}
 */
async function fetchProfile(job, inspection, [x, y], signal) {
  const { profile } = inspection;
  if (profile && !hasChannels(inspection)) return { places: profile.r, channels: [profile.value] };
  const row = Math.max(y.first, Math.min(Math.round(y.centre), y.first + y.count - 1));
  const channels = await fetchValues(job, [x.first, row, x.count, 1], signal);
  return { row, places: channels[0].map((_, i) => x.first + i), channels };
}

/**
 * Decoded off the page, so that the old picture stays until the new one can take its place.
 * @param {Blob} file
 */
async function decode(file) {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await image.decode();
    return image;
  } catch (error) {
    URL.revokeObjectURL(image.src);
    throw error;
  }
}

/**
 * @param {Job} job
 * @param {AbortSignal} signal
 * @returns {Promise<Preview>}
 */
export async function fetchPreview(job, signal) {
  const inspection = await inspect(job, signal);
  const { width, height, source } = inspection;
  const pixels = width * height * Number(keyword(job, "frames") || 1);
  let geometry = await locate(job, inspection, signal);
  let shown = job;
  const notes = [];
  let note;

  if (!SHOWN_FORMATS.includes(keyword(job, "format"))) {
    [shown, note] = asPng(job, inspection);
    notes.push(note);
  }
  if (pixels > MAX_PIXELS || Math.max(width, height) > MAX_SIDE) {
    geometry = cropped(geometry);
    [shown, note] = asCrop(shown, inspection, geometry, await divisorOf(job, signal));
    notes.push(note);
  }

  const picture = await render(shown, signal);
  const isMeasured = pixels <= MAX_PIXELS;
  const headers = isMeasured && shown !== job ? await measure(job, signal) : picture.headers;
  const profile = await fetchProfile(job, inspection, geometry, signal);
  const overlay =
    source && !uses(job, "tile") && byId("show-source", HTMLInputElement).checked
      ? await decode((await render(overlayOf(job, source, geometry), signal)).file)
      : undefined;
  const { points } = job.uploads;
  const list =
    points && (source?.count ?? 0) <= MAX_EDITED_POINTS && !keptName(points) && !uses(job, "tile")
      ? await fetchPointList(points, job.values.xy ?? "auto", signal)
      : undefined;
  const image = await decode(picture.file);
  const parts = { inspection, geometry, profile, image, overlay, list, notes, headers, isMeasured };
  return { job, request: shown, ...parts };
}
