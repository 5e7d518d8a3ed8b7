// Adding, moving and removing points on the picture, by mouse, touch and keyboard.

import { currentPreview, onSettled } from "../daemon/drawing.js";
import { fromSource, toSource } from "../daemon/geometry.js";
import { changed, keyword } from "../model/job.js";
import { PointList } from "../model/point_list.js";
import { edit, onChange } from "../model/state.js";
import { fromText } from "../model/upload.js";
import { grouped } from "../text/numbers.js";
import { byId } from "./dom.js";
import { frame, heldWithin, mark, placeOf, reduction, stage, stepOf } from "./picture.js";
import { probe, probedPlace } from "./probe.js";

/**
 * @import {Geometry} from "../daemon/geometry.js"
 * @import {Job} from "../model/job.js"
 *
 * @typedef {object} Editing
 * @property {Job} job the one that was drawn, or that an edit here has made of it
 * @property {PointList} list
 * @property {Geometry} geometry
 * @property {string} view as the daemon resolved it
 */

const MAX_POINTS = 10000;
/** In pixels of the screen: how near a point must be to be taken, and how far a drag must go. */
const REACH = { mouse: 10, touch: 22 };
const SLACK = 3;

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
  const position = editing?.list.positions[index];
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
  for (const index of editing?.list.positions.keys() ?? []) {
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
 * @param {string} text
 */
function commit(before, text) {
  const { job, view } = before;
  // A view that is fitted anew would slide the points away under the pointer.
  const held = { view: keyword(job, "view") === "fit" ? view : job.values.view };
  const next = changed(job, held, { points: fromText(text) });
  editing = { ...before, job: next, list: new PointList(text, job.values.xy) };
  edit(next, gesture);
  showSelection();
}

/** @param {number[]} place */
function add(place) {
  if (!editing) return;
  select(editing.list.positions.length);
  commit(editing, editing.list.added(positionAt(editing.geometry, place, reduction())));
}

/**
 * @param {number[]} place
 * @param {number} precision in pixels
 */
function move(place, precision) {
  if (!editing) return;
  commit(editing, editing.list.moved(selected, positionAt(editing.geometry, place, precision)));
}

function remove() {
  const index = selected;
  if (!editing || !placeOfPoint(index)) return;
  select(-1);
  commit(editing, editing.list.removed(index));
}

/** @param {number} step 1 for the next point, -1 for the one before */
function selectNext(step) {
  const count = editing?.list.positions.length ?? 0;
  if (count === 0) return;
  select((Math.max(selected, step > 0 ? -1 : 0) + step + count) % count);
  probe(placeOfPoint(selected));
}

/** @param {PointerEvent} event */
function onPress(event) {
  if (!editing || !event.isPrimary || event.button !== 0) return;
  const from = placeOf(event);
  select(pointAt(from, event.pointerType === "touch" ? REACH.touch : REACH.mouse));
  const point = placeOfPoint(selected);
  tookPoint = point !== undefined;
  if (!point) return;
  drag = { from, offset: point.map((value, i) => value - from[i]), hasMoved: false };
  frame.setPointerCapture(event.pointerId);
}

/** @param {PointerEvent} event */
function onMove(event) {
  if (!editing || !event.isPrimary) return;
  const place = placeOf(event);
  frame.classList.toggle("over-point", drag !== undefined || pointAt(place, REACH.mouse) >= 0);
  if (!drag) return;
  const { from, offset } = drag;
  drag.hasMoved ||= Math.hypot(place[0] - from[0], place[1] - from[1]) > SLACK * reduction();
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
    select(pointAt(place, SLACK));
    if (selected < 0) add(place);
  } else if (key === "n") selectNext(event.shiftKey ? -1 : 1);
  else if (key === "delete" || key === "backspace") remove();
  else return;
  event.preventDefault();
}

/** Points can be edited if they are read here as the daemon has just read them. */
function resume() {
  const preview = currentPreview();
  if (!preview) return;
  const { job, geometry, inspection } = preview;
  const { count = 0, view = [] } = inspection.source ?? {};
  const { points } = job.uploads;
  const list = points && count <= MAX_POINTS && new PointList(points.text, job.values.xy);
  const agrees = list && list.positions.length === count;
  editing = agrees ? { job, list, geometry, view: view.join() } : undefined;
  byId("point-hint").hidden = byId("remove-point").hidden = !editing;
  byId("points-fixed").hidden = !points || editing !== undefined;
  byId("points-fixed").textContent =
    count > MAX_POINTS
      ? `Up to ${grouped(MAX_POINTS)} points can be edited on the picture.`
      : "Points in this layout can be edited only as text.";
  showSelection();
}

export function setUpPointEditor() {
  onSettled(resume);
  onChange((job) => {
    if (job === editing?.job) return;
    editing = drag = undefined;
    if (!job.uploads.points)
      for (const id of ["point-hint", "remove-point", "points-fixed"]) byId(id).hidden = true;
    frame.classList.remove("over-point");
    select(-1);
  });
  frame.addEventListener("pointerdown", onPress);
  frame.addEventListener("pointermove", onMove);
  frame.addEventListener("lostpointercapture", () => (drag = undefined));
  // A finger that is on no point still scrolls the page, and then there is no click.
  const holdStill = (/** @type {TouchEvent} */ event) => drag && event.preventDefault();
  frame.addEventListener("touchstart", holdStill, { passive: false });
  frame.addEventListener("click", (event) => tookPoint || add(placeOf(event)));
  stage.addEventListener("keydown", onKey);
  byId("remove-point").addEventListener("click", remove);
}
