// The picture on its stage, and the marks that lie on it.

import { onPreview, redraw } from "../daemon/drawing.js";
import { uses } from "../model/job.js";
import { byId } from "./dom.js";

/**
 * @import {Geometry} from "../daemon/geometry.js"
 * @import {Preview} from "../daemon/preview.js"
 */

export const stage = byId("stage");
export const frame = byId("frame");
const actualSize = byId("actual-size", HTMLInputElement);

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Geometry} */
let geometry = [];
let isMap = false;

/** Enlarges only by whole factors, so that every pixel is the same size. */
function fit() {
  if (geometry.length === 0 || isMap) return;
  const [width, height] = geometry.map((axis) => axis.count);
  const room = Math.min((stage.offsetWidth - 2) / width, (stage.offsetHeight - 2) / height);
  const scale = actualSize.checked ? 1 : room >= 1 ? Math.floor(room) : room;
  frame.style.width = `${Math.max(1, Math.floor(width * scale))}px`;
  frame.style.height = `${Math.max(1, Math.floor(height * scale))}px`;
  byId("picture").classList.toggle("enlarged", scale >= 1);
  byId("reduced").hidden = scale >= 1;
  byId("size").textContent = `${width} × ${height} at ${Math.round(100 * scale)}%`;
}

/** How many of the picture's pixels one of the screen covers. */
export function reduction() {
  return geometry[0].count / frame.getBoundingClientRect().width;
}

/**
 * Where a pointer is in the picture, whose pixels' centres are at whole numbers.
 * @param {{clientX: number, clientY: number}} pointer
 */
export function placeOf({ clientX, clientY }) {
  const { left, top, width, height } = frame.getBoundingClientRect();
  const shares = [(clientX - left) / width, (clientY - top) / height];
  return geometry.map((axis, i) => shares[i] * axis.count - 0.5);
}

/**
 * The place in the picture that is nearest to this one.
 * @param {number[]} place
 */
export function heldWithin(place) {
  return geometry.map((axis, i) => Math.max(0, Math.min(place[i], axis.count - 1)));
}

/**
 * How far an arrow key moves, in pixels across and down.
 * @param {KeyboardEvent} event
 */
export function stepOf({ key, shiftKey, altKey, metaKey }) {
  return altKey || metaKey ? undefined : ARROWS[key]?.map((step) => (shiftKey ? 10 * step : step));
}

/**
 * Puts a mark at a place, or hides it if that is not in the picture.
 * @param {string} id
 * @param {number[] | undefined} place
 */
export function mark(id, place) {
  const shares = geometry.map((axis, i) => ((place?.[i] ?? NaN) + 0.5) / axis.count);
  byId(id).hidden = !place || !shares.every((share) => share >= 0 && share <= 1);
  Object.assign(byId(id).style, { left: `${100 * shares[0]}%`, top: `${100 * shares[1]}%` });
}

/**
 * @param {string} id
 * @param {HTMLImageElement} image
 * @param {string} alt
 */
function replaceImage(id, image, alt) {
  const old = byId(id, HTMLImageElement);
  URL.revokeObjectURL(old.src);
  old.replaceWith(Object.assign(image, { id, alt }));
}

/** @param {Preview} preview */
function show({ image, overlay = new Image(), inspection, ...preview }) {
  replaceImage("picture", image, `The picture of ${inspection.formula}`);
  replaceImage("overlay", overlay, "");
  byId("source-switch").hidden = inspection.source === null;
  geometry = preview.geometry;
  isMap = uses(preview.job, "tile");
  fit();
}

export function setUpPicture() {
  onPreview(show);
  new ResizeObserver(fit).observe(stage, { box: "border-box" });
  byId("show-source").addEventListener("change", redraw);
  actualSize.addEventListener("change", () => {
    fit();
    stage.scrollLeft = (stage.scrollWidth - stage.clientWidth) / 2;
    stage.scrollTop = (stage.scrollHeight - stage.clientHeight) / 2;
  });
}
