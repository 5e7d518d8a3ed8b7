// Draws the job after each change, one request at a time. Only this file knows whether what is
// shown is current, and it tells the style sheet through the body's data-state and class "stale".

import { currentJob, onChange } from "../model/state.js";
import { byId } from "../views/dom.js";
import { clearProblem, showProblem } from "../views/problem.js";
import { isTransient, untilReady } from "./api.js";
import { fetchPreview } from "./preview.js";

/** @import {Preview} from "./preview.js" */

/** A drawing goes on this long after a newer edit. Otherwise a drag would show no pictures. */
const ABORT_DELAY_MS = 250;
/** The old picture is marked as out of date only after this, so quick edits do not flicker. */
const STALE_DELAY_MS = 400;

/** @type {Preview | undefined} */
let shown;
/** @type {AbortController | undefined} */
let running;
/** Counts the calls of redraw(), so that a drawing can tell that it has been overtaken. */
let wanted = 0;
let staleTimer = 0;
let preparing = 0;

/** @type {((preview: Preview) => void)[]} */
const viewers = [];
/** @type {((error: unknown) => void)[]} */
const waiters = [];

/** @param {(preview: Preview) => void} viewer gets each preview, to show it in place of the last */
export function onPreview(viewer) {
  viewers.push(viewer);
}

/** @param {(error: unknown) => void} waiter is called when the latest job is drawn or has failed */
export function onSettled(waiter) {
  waiters.push(waiter);
}

/** The preview that is shown, if it is that of the job as it now stands. */
export function currentPreview() {
  return document.body.dataset.state === "drawn" ? shown : undefined;
}

/** @param {string} reason empty if what is shown is current */
function markStale(reason) {
  clearTimeout(staleTimer);
  staleTimer = 0;
  document.body.classList.toggle("stale", reason !== "");
  for (const label of document.querySelectorAll(".staleness")) label.textContent = reason;
}

/** @param {"busy" | "drawn" | "failed"} state */
function enter(state) {
  document.body.dataset.state = state;
  byId("viewer").ariaBusy = String(state === "busy");
  const label = shown ? "Out of date. Drawing…" : "Drawing…";
  if (state === "drawn") markStale("");
  else if (state === "failed") markStale(shown ? "Out of date" : "Nothing drawn");
  else staleTimer ||= setTimeout(markStale, STALE_DELAY_MS, label);
}

async function draw() {
  const [job, turn] = [currentJob(), wanted];
  running = new AbortController();
  let error;
  try {
    const preview = (shown = await fetchPreview(job, running.signal));
    clearProblem();
    markStale("");
    for (const viewer of viewers) viewer(preview);
  } catch (thrown) {
    error = thrown;
  }
  running = undefined;
  if (turn !== wanted) {
    enter("busy");
    draw();
    return;
  }
  enter(error ? "failed" : "drawn");
  if (error) showProblem(error, job, redraw);
  if (isTransient(error)) untilReady().then(() => turn === wanted && redraw());
  for (const waiter of waiters) waiter(error);
}

export function redraw() {
  wanted++;
  enter("busy");
  const overtaken = running;
  if (overtaken) setTimeout(() => overtaken.abort(), ABORT_DELAY_MS);
  else draw();
}

/**
 * Shows the page as busy while an edit is being prepared.
 * @template T
 * @param {Promise<T>} work
 */
export function whileBusy(work) {
  document.body.ariaBusy = String(++preparing > 0);
  return work.finally(() => (document.body.ariaBusy = String(--preparing > 0)));
}

export function setUpDrawing() {
  onChange(redraw);
}
