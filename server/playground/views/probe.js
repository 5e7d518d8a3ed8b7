// The read-out for the pixel that the pointer or the arrow keys are at.

import { onPreview } from "../daemon/drawing.js";
import { fromCentre, toSource } from "../daemon/geometry.js";
import { fetchValues, ofSource } from "../daemon/values.js";
import { isOnEarth, keyword, uses } from "../model/job.js";
import { brief } from "../text/numbers.js";
import { byId } from "./dom.js";
import { frame, heldWithin, mark, placeOf, stage, stepOf } from "./picture.js";
import { markPlace } from "./plot.js";

/**
 * @import {Preview} from "../daemon/preview.js"
 *
 * @typedef {object} Tile
 * @property {number[]} window
 * @property {number[][]} values of each channel
 * @property {number[][]} [field] x, y, d, and index or label, where there is a source
 */

/** Values come a tile at a time, so that most moves of the pointer need no request. */
const TILE_SIDE = 64;

/** @type {Record<string, string | undefined>} the name that tells which site is nearest */
const SITE_NAMES = { points: "index", labels: "label" };

/** @type {Preview | undefined} */
let shown;
/** @type {Map<string, Tile>} of that preview */
let tiles = new Map();
let isFetching = false;
/** @type {number[] | undefined} the probe's column and row in the picture */
let probed;

export function probedPlace() {
  return probed;
}

/**
 * The tile that holds a pixel of the picture. If it is not here yet, it is asked for.
 * @param {Preview} preview
 * @param {number[]} place
 */
function tileAt({ job, geometry, inspection: { source } }, place) {
  const corner = place.map((index) => index - (index % TILE_SIDE));
  const [own, key] = [tiles, corner.join()];
  if (own.has(key) || isFetching) return own.get(key);
  const window = [
    ...geometry.map((axis, i) => axis.first + corner[i]),
    ...geometry.map((axis, i) => Math.min(TILE_SIDE, axis.count - corner[i])),
  ];
  const f = `rgba(x, y, d, ${SITE_NAMES[source?.kind ?? ""] ?? 0})`;
  const fetchTile = async () => {
    const field = source ? await fetchValues(ofSource(job, f, geometry), window) : undefined;
    own.set(key, { window, field, values: await fetchValues(job, window) });
  };
  isFetching = true;
  // After a failure the read-out stays short, until the next move asks again.
  fetchTile().finally(() => (isFetching = false)).then(refresh, () => {});
  return undefined;
}

/** @param {Record<string, number | string>} figures */
function listed(figures) {
  const text = (/** @type {number | string} */ value) =>
    typeof value === "number" ? brief(value, 6) : value;
  return Object.entries(figures).map(([name, value]) => `${name}\u00a0${text(value)}`).join("   ");
}

/**
 * Marks the nearest place on the source, and says where that is in its own coordinates.
 * @param {Preview} preview
 * @param {number[]} place
 * @param {number[]} field
 */
function describeNearest({ job, geometry, inspection }, place, [x, y, d, index]) {
  const [lon, lat] = toSource(geometry, place);
  if (isOnEarth(job)) return `${listed({ lon, lat, d })}\u00a0m`;
  const nearest = geometry.map(({ first, canvas, pitch }, i) => {
    const at = place[i] - [x, y][i] / pitch;
    const repeats = ["both", "xy"[i]].includes(keyword(job, "periodic"));
    return repeats ? at - canvas * Math.floor((first + at + 0.5) / canvas) : at;
  });
  mark("nearest", nearest);
  const figures = listed({ x, y, r: Math.abs(d), d });
  if (!Number.isFinite(d)) return figures;
  // Rounding leaves a trace where a coordinate is 0.
  const at = toSource(geometry, nearest)
    .map((value, i) => brief(Math.abs(value / geometry[i].scale) < 1e-6 ? 0 : value, 7))
    .join();
  const name = SITE_NAMES[inspection.source?.kind ?? ""];
  return `${figures}   ${listed(name ? { [name]: String(index), at } : { nearest: at })}`;
}

function refresh() {
  mark("nearest", undefined);
  byId("probe").textContent = byId("value").textContent = "";
  markPlace(undefined);
  if (!shown || !probed) return;
  const { geometry, inspection, profile } = shown;
  const place = (probed = heldWithin(probed));
  const pixel = geometry.map((axis, i) => axis.first + place[i]);
  const [x, y] = geometry.map((axis, i) => fromCentre(axis, place[i]));
  const r = Math.hypot(x, y);
  markPlace(profile.row === undefined ? r : pixel[0]);

  const tile = tileAt(shown, place);
  const at = tile ? (place[1] % TILE_SIDE) * tile.window[2] + (place[0] % TILE_SIDE) : 0;
  const [field, values] = [tile?.field, tile?.values].map((all) => all?.map((each) => each[at]));
  let figures = inspection.source ? "" : listed({ x, y, r });
  if (field) figures = describeNearest(shown, place, field);
  byId("probe").textContent = `${figures}   ${listed({ pixel: pixel.join() })}`.trim();
  const names = values?.length === 1 ? ["value"] : ["red", "green", "blue", "alpha"];
  const named = values?.map((value, i) => [names[i], value]) ?? [];
  byId("value").textContent = listed(Object.fromEntries(named));
}

/**
 * @param {number[] | undefined} place
 * @param {boolean} isMarked where no mouse pointer shows it
 */
export function probe(place, isMarked = false) {
  probed = place && heldWithin(place.map(Math.round));
  mark("cursor", isMarked ? probed : undefined);
  refresh();
}

/** @param {KeyboardEvent} event */
function onArrow(event) {
  const step = stepOf(event);
  if (!shown || !step || event.defaultPrevented) return;
  event.preventDefault();
  const from = probed ?? shown.geometry.map((axis) => Math.floor(axis.count / 2));
  probe(from.map((index, i) => index + step[i]), true);
  byId("cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function setUpProbe() {
  onPreview((preview) => {
    // A map has a read-out of its own.
    const isMap = uses(preview.job, "tile");
    if (isMap && !shown) return;
    shown = isMap ? undefined : preview;
    tiles = new Map();
    probe(probed, !byId("cursor").hidden);
  });
  for (const type of /** @type {const} */ (["pointermove", "pointerdown"]))
    frame.addEventListener(type, (event) => probe(placeOf(event), event.pointerType === "touch"));
  // A finger leaves as it lifts, which is just when its reading can be seen.
  frame.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") probe(undefined);
  });
  stage.addEventListener("keydown", onArrow);
  stage.addEventListener("blur", () => probe(undefined));
}
