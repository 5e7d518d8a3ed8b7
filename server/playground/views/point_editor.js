// Adding, moving and removing points on the picture, by mouse, touch and keyboard.

import { currentPreview, onSettled } from "../daemon/drawing.js";
import { fromSource, toSource } from "../daemon/geometry.js";
import { MAX_EDITED_POINTS, pointLists } from "../daemon/reading.js";
import { keyword } from "../model/job.js";
import { set, setForFile } from "../model/origins.js";
import { added, moved, removed, uploadOf } from "../model/point_list.js";
import { edit, onChange } from "../model/state.js";
import { grouped } from "../text/numbers.js";
import { byId, reveal } from "./dom.js";
import { frame, heldWithin, mark, placeOf, reduction, stage, stepOf } from "./picture.js";
import { probe, probedPlace } from "./probe.js";

/**
 * @import {Geometry} from "../daemon/geometry.js"
 * @import {Job} from "../model/job.js"
 * @import {PointList} from "../model/point_list.js"
 *
 * @typedef {object} Editing
 * @property {Job} job the one that was drawn, or that an edit here has made of it
 * @property {PointList} list
 * @property {Geometry} geometry
 * @property {string} view as the daemon resolved it
 */

/** How near a point must be to be selected, in pixels of the screen. */
const HIT_RADIUS = { mouse: 10, touch: 22 };
/** How far the pointer must go before a press becomes a drag, in pixels of the screen. */
const DRAG_THRESHOLD = 3;

const adding = byId("add-points", HTMLInputElement);

/** @type {Editing | undefined} */
let editing;
/** An index, or -1. */
let selected = -1;
/** The steps of one selection, by drag or by key, are undone together. */
let gesture = {};
/** @type {{from: number[], offset: number[], hasMoved: boolean} | undefined} */
let drag;
let tookPoint = false;

/** @param {number} index */
function placeOfPoint(index) {
  const position = editing?.list.rows[index]?.position;
  return editing && position && fromSource(editing.geometry, position);
}

function showSelection() {
  mark("selected", placeOfPoint(selected));
  byId("remove-point", HTMLButtonElement).disabled = !placeOfPoint(selected);
}

/** @param {number} index */
function select(index) {
  selected = index;
  gesture = {};
  showSelection();
}

/**
 * The nearest point within reach, or -1.
 * @param {number[]} place
 * @param {number} reach
 */
function pointAt([column, row], reach) {
  let [found, least] = [-1, reach * reduction()];
  for (const index of editing?.list.rows.keys() ?? []) {
    const [x, y] = placeOfPoint(index) ?? [];
    const distance = Math.hypot(x - column, y - row);
    if (distance < least) [found, least] = [index, distance];
  }
  return found;
}

/**
 * The source's coordinates, with no more digits than tell places `pixels` apart.
 * @param {Geometry} geometry
 * @param {number[]} place
 * @param {number} pixels
 */
function positionAt(geometry, place, pixels) {
  return toSource(geometry, place).map((value, i) => {
    const decimals = Math.ceil(-Math.log10(Math.abs(geometry[i].scale) * pixels) - 1e-6);
    return Number(value.toFixed(Math.max(0, Math.min(decimals, 100))));
  });
}

/**
 * @param {Editing} before
 * @param {PointList} list
 */
function commit(before, list) {
  const { job, view } = before;
  // A view that is fitted anew would slide the points away under the pointer.
  const placement = { view, margin: job.values.margin ?? "" };
  const held = keyword(job, "view") === "fit" ? setForFile(job, "points", placement) : job;
  const points = uploadOf(list);
  pointLists.set(points, { xy: job.values.xy ?? "auto", list });
  const next = set(held, {}, { points });
  editing = { ...before, job: next, list };
  edit(next, gesture);
  showSelection();
}

/** @param {number[]} place */
function add(place) {
  if (!editing) return;
  select(editing.list.rows.length);
  commit(editing, added(editing.list, positionAt(editing.geometry, place, reduction())));
}

/**
 * @param {number[]} place
 * @param {number} precision in pixels
 */
function move(place, precision) {
  if (!editing) return;
  commit(editing, moved(editing.list, selected, positionAt(editing.geometry, place, precision)));
}

function remove() {
  const index = selected;
  if (!editing || !placeOfPoint(index)) return;
  select(-1);
  commit(editing, removed(editing.list, index));
}

/** @param {number} step 1 for the next point, -1 for the one before */
function selectNext(step) {
  const count = editing?.list.rows.length ?? 0;
  if (count === 0) return;
  select((Math.max(selected, step > 0 ? -1 : 0) + step + count) % count);
  probe(placeOfPoint(selected));
}

/** @param {PointerEvent} event */
function onPress(event) {
  if (!editing || !event.isPrimary || event.button !== 0) return;
  const from = placeOf(event);
  const previous = selected;
  select(pointAt(from, event.pointerType === "touch" ? HIT_RADIUS.touch : HIT_RADIUS.mouse));
  const point = placeOfPoint(selected);
  tookPoint = point !== undefined;
  // A finger that means to scroll often lands on a point, so it drags only one that it has tapped.
  if (!point || (event.pointerType === "touch" && selected !== previous)) return;
  drag = { from, offset: point.map((value, i) => value - from[i]), hasMoved: false };
  frame.setPointerCapture(event.pointerId);
}

/** @param {PointerEvent} event */
function onMove(event) {
  if (!editing || !event.isPrimary) return;
  const place = placeOf(event);
  frame.classList.toggle("over-point", drag !== undefined || pointAt(place, HIT_RADIUS.mouse) >= 0);
  if (!drag) return;
  const { from, offset } = drag;
  const distance = Math.hypot(place[0] - from[0], place[1] - from[1]);
  drag.hasMoved ||= distance > DRAG_THRESHOLD * reduction();
  if (drag.hasMoved) move(heldWithin(place.map((value, i) => value + offset[i])), reduction());
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!editing || event.ctrlKey || event.metaKey || event.altKey) return;
  const [step, point] = [stepOf(event), placeOfPoint(selected)];
  const key = event.key.toLowerCase();
  if (step && point) {
    move(point.map((value, i) => value + step[i]), 1e-3);
    probe(placeOfPoint(selected));
  } else if (key === "escape" || (key === "enter" && point)) {
    select(-1);
    probe(probedPlace(), true);
  } else if (key === "enter") {
    const place = probedPlace() ?? editing.geometry.map((axis) => Math.floor(axis.count / 2));
    select(pointAt(place, DRAG_THRESHOLD));
    if (selected < 0) add(place);
  } else if (key === "n") selectNext(event.shiftKey ? -1 : 1);
  else if (key === "delete" || key === "backspace") remove();
  else return;
  event.preventDefault();
}

function resume() {
  const preview = currentPreview();
  if (!preview) return;
  const { job, geometry, inspection, list } = preview;
  editing = list && { job, list, geometry, view: String(inspection.source?.view) };
  byId("point-hint").hidden = byId("point-tools").hidden = !editing;
  byId("points-fixed").hidden = !job.uploads.points || editing !== undefined;
  byId("points-fixed").textContent =
    `Up to ${grouped(MAX_EDITED_POINTS)} points of your own can be edited on the picture.`;
  showSelection();
}

export function allowAdding() {
  adding.checked = true;
  reveal(stage);
}

export function setUpPointEditor() {
  onSettled(resume);
  onChange((job) => {
    if (job === editing?.job) return;
    // Adding was asked for with these points in view, and not with the next file's.
    adding.checked &&= pointLists.has(job.uploads.points);
    editing = drag = undefined;
    if (!job.uploads.points)
      for (const id of ["point-hint", "point-tools", "points-fixed"]) byId(id).hidden = true;
    frame.classList.remove("over-point");
    select(-1);
  });
  frame.addEventListener("pointerdown", onPress);
  frame.addEventListener("pointermove", onMove);
  frame.addEventListener("lostpointercapture", () => (drag = undefined));
  // A finger that is on no point still scrolls the page, and then there is no click.
  const holdStill = (/** @type {TouchEvent} */ event) => drag && event.preventDefault();
  frame.addEventListener("touchstart", holdStill, { passive: false });
  frame.addEventListener("click", (event) => {
    if (adding.checked && !tookPoint) add(placeOf(event));
  });
  stage.addEventListener("keydown", onKey);
  byId("remove-point").addEventListener("click", remove);
}
