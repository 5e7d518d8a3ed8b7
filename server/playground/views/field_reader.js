// A multi-channel field as a game or a map would draw it: enlarged by bilinear filtering, and
// inside where the median of its three channels is above 0.5.

import { onPreview } from "../daemon/drawing.js";
import { windowOf } from "../daemon/geometry.js";
import { fetchValues } from "../daemon/values.js";
import { holdsFloats } from "../model/job.js";
import { byId } from "./dom.js";

/** @import {Preview} from "../daemon/preview.js" */

/** The drawing is about this many pixels along its longer side. Larger fields are not offered. */
const SIDE = 1024;

const canvas = byId("as-read", HTMLCanvasElement);
const toggle = byId("show-as-read", HTMLInputElement);

/** @type {Preview | undefined} */
let shown;

/**
 * For each pixel along an enlarged axis, the texels on either side and the second's share.
 * @param {number} count of texels
 * @param {number} zoom
 */
function taps(count, zoom) {
  return Array.from({ length: count * zoom }, (_, pixel) => {
    const at = Math.max(0, Math.min((pixel + 0.5) / zoom - 0.5, count - 1));
    return [Math.floor(at), Math.ceil(at), at % 1];
  });
}

/**
 * @param {number[][]} channels
 * @param {number[]} size in texels
 */
function enlarged(channels, [width, height]) {
  const zoom = Math.floor(SIDE / Math.max(width, height));
  const picture = new ImageData(width * zoom, height * zoom);
  const columns = taps(width, zoom);
  let at = 0;
  for (const [above, below, down] of taps(height, zoom)) {
    const [red, green, blue] = channels.map((texels) =>
      Array.from({ length: width }, (_, x) => {
        return texels[above * width + x] * (1 - down) + texels[below * width + x] * down;
      }),
    );
    for (const [left, right, across] of columns) {
      const isInside = (/** @type {number[]} */ row) =>
        Number(row[left] * (1 - across) + row[right] * across > 0.5);
      // The median is above 0.5 just if two of the three are.
      picture.data.fill(isInside(red) + isInside(green) + isInside(blue) > 1 ? 255 : 0, at, at + 3);
      picture.data[at + 3] = 255;
      at += 4;
    }
  }
  return picture;
}

async function draw() {
  const preview = shown;
  if (!preview || !toggle.checked) return void (canvas.hidden = true);
  const { job, geometry } = preview;
  const values = await fetchValues(job, windowOf(geometry)).catch(() => undefined);
  if (preview !== shown) return;
  canvas.hidden = !values || !toggle.checked;
  if (!values) return;
  const top = 2 ** Number(job.values.depth ?? 8) - 1;
  const stored = (/** @type {number} */ value) =>
    holdsFloats(job) ? value : Math.round(top * Math.max(0, Math.min(value, 1))) / top;
  const channels = values.slice(0, 3).map((texels) => texels.map(stored));
  const picture = enlarged(channels, geometry.map((axis) => axis.count));
  Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
}

export function setUpFieldReader() {
  onPreview((preview) => {
    const isSmall = preview.geometry.every((axis) => axis.count <= SIDE);
    shown = isSmall && /\bmt?sdf\(/i.test(preview.inspection.formula) ? preview : undefined;
    byId("as-read-switch").hidden = !shown;
    draw();
  });
  toggle.addEventListener("change", draw);
}
