// The numbers behind a part of the picture, which the daemon sends as npy.

import { changed, keyword, uses, without } from "../model/job.js";
import { inspect, memoized, render } from "./api.js";

/** @import {Job} from "../model/job.js" */

const ALPHA = 3;

/**
 * The job with nothing that says how its values are scaled or stored.
 * @param {Job} job
 */
function plain(job) {
  return without(job, "format", "range", "wrap", "colors", "dither", "normalize");
}

/**
 * The first frame alone. A formula that reads `frames` is told what it was.
 * @param {Job} job
 */
export function firstFrame(job) {
  const { f = "", frames } = job.values;
  const readsCount = frames && /\bframes\b/.test(f) && !/\bframes\s*=(?!=)/.test(f);
  return changed(without(job, "frames"), { f: readsCount ? `frames=${frames}; ${f}` : f });
}

/** What `normalize` divides the first frame by. A window cannot be normalized itself. */
export const divisorOf = memoized(
  /**
   * @param {Job} job
   * @param {AbortSignal} [signal]
   */
  async (job, signal) => {
    if (!uses(job, "normalize")) return 1;
    const { min, max, sum } = await inspect(plain(firstFrame(job)), signal);
    if (keyword(job, "normalize") === "sum") return sum ?? 1;
    return Math.max(Math.abs(min ?? 0), Math.abs(max ?? 0));
  },
);

/**
 * The first frame's values, after `normalize` and before `range` or `wrap`.
 * @param {Job} job
 * @param {number[]} window
 * @param {AbortSignal} [signal]
 * @returns {Promise<number[][]>} for each channel, its pixels row by row
 */
export async function fetchValues(job, window, signal) {
  const divisor = await divisorOf(job, signal);
  const floats = { format: "npy", depth: "64", window: window.join() };
  const { file } = await render(changed(plain(firstFrame(job)), floats), signal);
  const bytes = new DataView(await file.arrayBuffer());
  const start = 10 + bytes.getUint16(8, true);
  const pixels = window[2] * window[3];
  const channels = (bytes.byteLength - start) / 8 / pixels;
  return Array.from({ length: channels }, (_, channel) =>
    Array.from({ length: pixels }, (__, pixel) => {
      const value = bytes.getFloat64(start + 8 * (pixel * channels + channel), true);
      return channel === ALPHA ? value : value / divisor;
    }),
  );
}

/**
 * Another formula of the distance to the job's source, at each pixel's centre.
 * @param {Job} job
 * @param {string} f
 * @param {{canvas: number}[]} geometry gives the size, which may have come from the job's image
 */
export function ofSource(job, f, geometry = []) {
  const bare = without(plain(job), "table", "image", "frames", "samples", "combine");
  const [width, height] = geometry.map(({ canvas }) => `${canvas}`);
  return changed(bare, width ? { f, width, height } : { f });
}
