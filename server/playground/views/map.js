// With `tile`, the picture is a map that pans and zooms. The job's tile is the one at its centre.

import { onPreview, whileBusy } from "../daemon/drawing.js";
import { factsOf } from "../daemon/recognize.js";
import { fetchValues, ofSource } from "../daemon/values.js";
import { isGeographic } from "../model/guesses.js";
import { changed, sourceOf, uses } from "../model/job.js";
import { centreOf, MAX_ZOOM, tileAt, viewOf } from "../model/mercator.js";
import { asMap, cleared, set } from "../model/origins.js";
import { currentJob, edit, onChange } from "../model/state.js";
import { brief } from "../text/numbers.js";
import { byId } from "./dom.js";
import { showTiles, TILE_SIDE } from "./map_tiles.js";
import { stage, stepOf } from "./picture.js";

/**
 * @import {Preview} from "../daemon/preview.js"
 * @import {Job} from "../model/job.js"
 * @import {MapView} from "./map_tiles.js"
 */

const KEY_STEP_PIXELS = 32;
const WHEEL_PIXELS_PER_ZOOM = 100;

const map = byId("map");
const toggle = byId("as-map", HTMLInputElement);

/** @type {Preview | undefined} */
let shown;
/** @type {{job: Job, signature: string} | undefined} what the tiles are drawn from */
let layer;
/** @type {MapView} */
let view = { centre: [0.5, 0.5], zoom: 0 };
/** All the moves between two other edits are undone together. */
const gesture = {};
/** @type {Map<number, number[]>} where each pointer that is down last was */
const pointers = new Map();
let wheelPixels = 0;
/** @type {number[] | undefined} the place to read out, in pixels from the centre */
let probed;
let isProbing = false;

/** @param {MouseEvent} event */
function offsetOf({ clientX, clientY }) {
  const { left, top, width, height } = map.getBoundingClientRect();
  return [clientX - left - width / 2, clientY - top - height / 2];
}

/** @param {number[]} offset in pixels from the centre */
function placeOf(offset) {
  return view.centre.map((share, i) => share + offset[i] / (TILE_SIDE * 2 ** view.zoom));
}

/**
 * Asks the daemon for the pixel at that place, one request at a time.
 * @param {number[]} offset
 */
async function probe(offset) {
  probed = offset;
  if (isProbing || !shown) return;
  const [place, zoom, { canvas }] = [placeOf(offset), Math.round(view.zoom), shown.geometry[0]];
  if (place[1] < 0 || place[1] >= 1) return;
  const pixel = place.map((share) => Math.floor((((share * 2 ** zoom) % 1) + 1) * canvas) % canvas);
  const job = changed(shown.job, { tile: tileAt(place, zoom) });
  const ask = async (/** @type {Job} */ each) => (await fetchValues(each, [...pixel, 1, 1])).flat();
  isProbing = true;
  try {
    const [[lon, lat, d], values] = [await ask(ofSource(job, "rgb(lon, lat, d)")), await ask(job)];
    const degrees = (/** @type {number} */ angle) => angle.toFixed(Math.ceil(0.31 * zoom) + 1);
    byId("probe").textContent = `lon ${degrees(lon)}   lat ${degrees(lat)}   d ${brief(d, 7)} m`;
    byId("value").textContent = `value ${values.map((value) => brief(value, 6)).join(", ")}`;
  } catch {
    // The picture's own request reports what is wrong.
  }
  isProbing = false;
  if (probed && probed !== offset) probe(probed);
}

/**
 * Zooms, and moves what lay at one offset from the centre to another.
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} zoom
 */
function move(from, to, zoom = view.zoom) {
  const place = placeOf(from);
  view = { centre: place, zoom: Math.max(0, Math.min(zoom, MAX_ZOOM)) };
  const [x, y] = placeOf(to.map((pixels) => -pixels));
  view.centre = [x, Math.max(0, Math.min(y, 1))];
  showTiles(layer?.job, view);
  const tile = tileAt(view.centre, Math.round(view.zoom));
  if (pointers.size === 0 && tile !== currentJob().values.tile)
    edit(set(currentJob(), { tile }), gesture);
}

/** @param {PointerEvent} event */
function onMove(event) {
  const [from, to] = [pointers.get(event.pointerId), offsetOf(event)];
  if (!from) return probe(to);
  const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
  pointers.set(event.pointerId, to);
  if (!other) return move(from, to);
  const [before, after] = [from, to].map(([x, y]) => Math.hypot(x - other[0], y - other[1]) + 1);
  const [start, end] = [from, to].map((each) => each.map((pixels, i) => (pixels + other[i]) / 2));
  move(start, end, view.zoom + Math.log2(after / before));
}

/** @param {PointerEvent} event */
function onRelease(event) {
  const offset = pointers.get(event.pointerId) ?? [0, 0];
  pointers.delete(event.pointerId);
  if (pointers.size > 0) return;
  move(offset, offset, Math.round(view.zoom));
  probe(offset);
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  wheelPixels += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 40;
  if (Math.abs(wheelPixels) < WHEEL_PIXELS_PER_ZOOM) return;
  move(offsetOf(event), offsetOf(event), view.zoom - Math.sign(wheelPixels));
  wheelPixels = 0;
}

/** @param {number} steps */
function zoomBy(steps) {
  move([0, 0], [0, 0], view.zoom + steps);
  probe([0, 0]);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const step = stepOf(event) ?? [0, 0];
  const zoom = event.ctrlKey || event.metaKey ? 0 : { "+": 1, "=": 1, "-": -1 }[event.key];
  if (!layer || !(zoom || step.some(Boolean))) return;
  event.preventDefault();
  move(step.map((count) => KEY_STEP_PIXELS * count), [0, 0]);
  zoomBy(zoom ?? 0);
}

/** @param {Preview} preview */
function couldBeMap({ job, inspection: { columns, source } }) {
  if (source?.kind === "shape") return !/^\s*[<m]|\.svg\s*$/i.test(job.uploads.shape.text);
  const position = source?.xy?.flatMap((at) => columns?.find(({ number }) => number === at) ?? []);
  return isGeographic(position ?? []) || uses(job, "tile") || uses(job, "crs");
}

/** @param {Preview} preview */
function show(preview) {
  const { tile = "", ...values } = (shown = preview).job.values;
  const isMap = uses(preview.job, "tile");
  byId("map-switch").hidden = !couldBeMap(preview);
  document.body.classList.toggle("map", isMap);
  const signature = JSON.stringify([values, Object.values(shown.job.uploads).map((x) => x.key)]);
  if (!isMap) layer = probed = undefined;
  else if (signature !== layer?.signature) {
    layer = { job: preview.request, signature };
    if (probed) probe(probed);
  }
  showTiles(layer?.job, view);
  if (isMap) byId("size").textContent = `Tile ${tile} is at the centre`;
}

async function onToggle() {
  const kind = sourceOf(currentJob()) ?? "";
  if (!toggle.checked) return edit(cleared(currentJob(), "tile"));
  const facts = await whileBusy(factsOf(currentJob().uploads[kind], kind)).catch(() => ({}));
  view = viewOf(shown?.inspection.source?.view ?? [-180, 85, 180, -85]);
  edit(asMap(currentJob(), tileAt(view.centre, view.zoom), facts));
}

export function setUpMap() {
  onPreview(show);
  onChange((job) => {
    const { tile } = job.values;
    toggle.checked = uses(job, "tile");
    const isElsewhere = /^\d+\/\d+\/\d+$/.test(tile) && tile !== tileAt(view.centre, view.zoom);
    if (isElsewhere && centreOf(tile).zoom <= MAX_ZOOM) view = centreOf(tile);
  });
  new ResizeObserver(() => showTiles(layer?.job, view)).observe(map);
  toggle.addEventListener("change", onToggle);
  const surface = byId("tiles");
  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, offsetOf(event));
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", onMove);
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
    surface.addEventListener(type, onRelease);
  surface.addEventListener("dblclick", (at) => move(offsetOf(at), offsetOf(at), view.zoom + 1));
  surface.addEventListener("wheel", onWheel, { passive: false });
  stage.addEventListener("keydown", onKey);
  byId("zoom-in").addEventListener("click", () => zoomBy(1));
  byId("zoom-out").addEventListener("click", () => zoomBy(-1));
}
