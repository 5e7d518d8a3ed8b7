// The picture on its stage, and the probe that the pointer or the arrow keys move over it.

import { byId } from "./dom.js";
import { coordinate } from "./geometry.js";
import { brief } from "./numbers.js";
import { markRadius } from "./plot.js";

/** @import {Geometry} from "./geometry.js" */

const stage = byId("stage");
const frame = byId("frame");
const cursor = byId("cursor");
const actualSize = byId("actual-size", HTMLInputElement);

/** @type {Record<string, [number, number] | undefined>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Geometry | undefined} */
let shown;
/** @type {number[] | undefined} the probe's column and row in the picture */
let probed;

/** Enlarges only by whole factors, so that every pixel is the same size. */
function fit() {
  if (!shown) return;
  const [width, height] = shown.map((axis) => axis.count);
  const room = Math.min((stage.offsetWidth - 2) / width, (stage.offsetHeight - 2) / height);
  const scale = actualSize.checked ? 1 : room >= 1 ? Math.floor(room) : room;
  frame.style.width = `${Math.max(1, Math.floor(width * scale))}px`;
  frame.style.height = `${Math.max(1, Math.floor(height * scale))}px`;
  byId("picture").classList.toggle("enlarged", scale >= 1);
  byId("reduced").hidden = scale >= 1;
  byId("size").textContent = `${width} × ${height} at ${Math.round(100 * scale)}%`;
}

/** @param {number[] | undefined} place a column and a row, held within the picture */
function probe(place) {
  if (!shown || !place) {
    cursor.hidden = true;
    probed = undefined;
    byId("probe").textContent = "";
    markRadius(undefined);
    return;
  }
  probed = shown.map((axis, i) => Math.max(0, Math.min(Math.floor(place[i]), axis.count - 1)));
  const [across, down] = shown;
  const [column, row] = probed;
  const [x, y] = [coordinate(across, column), coordinate(down, row)];
  const r = Math.hypot(x, y);
  byId("probe").textContent =
    `x ${brief(x, 7)}   y ${brief(y, 7)}   r ${brief(r, 7)}   ` +
    `pixel ${across.first + column},${down.first + row}`;
  cursor.style.left = `${(100 * (column + 0.5)) / across.count}%`;
  cursor.style.top = `${(100 * (row + 0.5)) / down.count}%`;
  markRadius(r);
}

/** @param {PointerEvent} event */
function point(event) {
  if (!shown) return;
  cursor.hidden = event.pointerType !== "touch";
  const box = frame.getBoundingClientRect();
  probe([
    ((event.clientX - box.left) / box.width) * shown[0].count,
    ((event.clientY - box.top) / box.height) * shown[1].count,
  ]);
}

/** @param {KeyboardEvent} event */
function step(event) {
  const direction = STEPS[event.key];
  if (!shown || !direction || event.altKey || event.metaKey) return;
  event.preventDefault();
  const from = probed ?? shown.map((axis) => axis.count / 2);
  probe(from.map((index, i) => index + direction[i] * (event.shiftKey ? 10 : 1)));
  cursor.hidden = false;
  cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function setUpPicture() {
  new ResizeObserver(fit).observe(stage, { box: "border-box" });
  actualSize.addEventListener("change", () => {
    fit();
    stage.scrollLeft = (stage.scrollWidth - stage.clientWidth) / 2;
    stage.scrollTop = (stage.scrollHeight - stage.clientHeight) / 2;
  });
  frame.addEventListener("pointermove", point);
  frame.addEventListener("pointerdown", point);
  // A finger leaves as it lifts, which is just when its reading can be seen.
  frame.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") probe(undefined);
  });
  stage.addEventListener("keydown", step);
  stage.addEventListener("blur", () => probe(undefined));
}

/**
 * Decoded off the page, so that the old picture stays until the new one can take its place.
 * @param {Blob} file
 * @param {AbortSignal} signal
 */
export async function decode(file, signal) {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await image.decode();
    signal.throwIfAborted();
    return image;
  } catch (error) {
    URL.revokeObjectURL(image.src);
    throw error;
  }
}

/**
 * @param {HTMLImageElement} image
 * @param {Geometry} geometry
 * @param {string} description
 */
export function showPicture(image, geometry, description) {
  const old = byId("picture", HTMLImageElement);
  URL.revokeObjectURL(old.src);
  old.replaceWith(Object.assign(image, { id: "picture", alt: description }));
  shown = geometry;
  fit();
  probe(probed);
}
