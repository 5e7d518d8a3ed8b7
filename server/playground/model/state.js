// The page's one state, which is a job, and its one history, which is the browser's. Every edit
// goes through here, and every view follows. So Back, Ctrl+Z and a reload all agree.

import { linkTo, omissions, readLink } from "./link.js";
import { adopted, resolved } from "./origins.js";
import { forget, forgetOldUploads, isKnown, keep, recall } from "./store.js";

/**
 * @import {Parameter} from "../daemon/api.js"
 * @import {Job} from "./job.js"
 * @import {Origins} from "./origins.js"
 *
 * @typedef {object} Entry what the history holds beside the address
 * @property {number} step how many steps lie before the one that it shows
 * @property {number} [home] the step that it was made for, if undo has gone on past that
 * @property {Origins} [origins]
 * @property {Record<string, string>} keys of the uploads that the address does not give whole
 *
 * @typedef {object} HistoryStatus
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {string} warning
 */

// Browsers refuse more than 100 changes of the address in ten seconds, which a drag would pass.
const SAVE_INTERVAL_MS = 170;
const SAVES_IN_A_BURST = 40;

/** @type {Job} */
let job = { values: {}, uploads: {} };
/** @type {((job: Job) => void)[]} */
const listeners = [];

let step = -1;
let lastStep = Infinity;
/**
 * A browser keeps about 50 entries. Undo goes on from the oldest, by showing these steps in it.
 * @type {Job[]}
 */
const steps = [];
let home = -1;
let edits = 0;
let warning = "";
/** @type {(status: HistoryStatus) => void} */
let showStatus = () => {};
/** @type {object | undefined} */
let lastGesture;
/** @type {Set<string>} the uploads that this step stored, and so may discard */
const drafts = new Set();

/** @type {{timer: number, isNewStep: boolean} | undefined} */
let unsaved;
let nextSaveMs = -Infinity;

export function currentJob() {
  return job;
}

/** @param {(job: Job) => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Job} next */
function become(next) {
  job = next;
  for (const listener of listeners) listener(job);
}

/** @param {string} text */
function warn(text) {
  warning = text;
  showStatus({ canUndo: step > 0, canRedo: step < lastStep, warning });
}

/** Stores the uploads that are too large for the address, or whose file's name it would lose. */
function storeUploads() {
  const omitted = omissions(job);
  /** @type {Entry["keys"]} */
  const keys = {};
  for (const [name, upload] of Object.entries(job.uploads)) {
    if (upload.isMissing || !(upload.name || omitted.includes(name))) continue;
    keys[name] = upload.key;
    if (!isKnown(upload)) drafts.add(upload.key);
    keep(upload).catch(() => {
      if (omitted.includes(name)) warn(`This browser will not keep the ${name} past a reload.`);
    });
  }
  for (const key of drafts)
    if (!Object.values(keys).includes(key) && drafts.delete(key)) forget(key);
  return keys;
}

/** @param {boolean} isNewStep */
function save(isNewStep) {
  if (isNewStep) {
    if (home !== step) history.replaceState({ ...history.state, home: step }, "");
    home = lastStep = ++step;
    drafts.clear();
  }
  steps[step] = job;
  /** @type {Entry} */
  const entry = { step, home, origins: job.origins, keys: storeUploads() };
  history[isNewStep ? "pushState" : "replaceState"](entry, "", linkTo(job));
  warn(warning);
}

function flush() {
  if (!unsaved) return;
  const { timer, isNewStep } = unsaved;
  clearTimeout(timer);
  unsaved = undefined;
  save(isNewStep);
}

/**
 * @param {Job} next
 * @param {object} [gesture] edits that share one, such as the moves of a drag, are one step
 */
export function edit(next, gesture) {
  const isNewStep = gesture === undefined || gesture !== lastGesture;
  lastGesture = gesture;
  if (isNewStep && !unsaved?.isNewStep) flush();
  warn("");
  become(next);
  if (unsaved) return;
  const now = performance.now();
  nextSaveMs = Math.max(nextSaveMs, now - SAVES_IN_A_BURST * SAVE_INTERVAL_MS) + SAVE_INTERVAL_MS;
  if (nextSaveMs <= now) save(isNewStep);
  else unsaved = { timer: setTimeout(flush, nextSaveMs - now), isNewStep };
}

/**
 * Call it before an edit that has to wait for the daemon.
 * @returns {() => boolean} whether no other such edit, and no undo, has come since
 */
export function beginEdit() {
  const own = ++edits;
  return () => own === edits;
}

/** @param {number} direction -1 to undo, 1 to redo. It never leaves the page. */
export function travel(direction) {
  flush();
  const goal = step + direction;
  if (goal < 0 || goal > lastStep) return;
  const isAtOldest = Reflect.get(window, "navigation")?.canGoBack === false;
  if (step === home && !(direction < 0 && isAtOldest)) return history.go(direction);
  if (!steps[goal] && direction > 0) return history.go(direction);
  if (!steps[goal]) return warn("Undo ends here: past a reload, the browser keeps no more steps.");
  edits++;
  [step, lastGesture, warning] = [goal, undefined, ""];
  drafts.clear();
  become(steps[goal]);
  save(false);
}

/**
 * The address is what counts. Origins that another version of the page stored may not give it.
 * @param {Job} linked
 * @param {Origins | undefined} origins
 */
function withOrigins(linked, origins) {
  const stored = origins && resolved(origins, linked.uploads);
  const isSame = stored && JSON.stringify(stored.values) === JSON.stringify(linked.values);
  return isSame ? stored : adopted(linked, "user");
}

/**
 * Takes on the job of the history's present entry.
 * @param {Parameter[]} parameters
 * @param {Job} first for an address that holds none
 */
async function restore(parameters, first) {
  clearTimeout(unsaved?.timer);
  unsaved = undefined;
  drafts.clear();
  edits++;
  const visit = (lastGesture = {});
  /** @type {Entry | null} */
  const entry = history.state;
  // An address that was typed or followed is a new entry, and the last.
  if (entry) step = entry.step;
  else lastStep = ++step;
  home = entry?.home ?? step;
  // After a reload, only the browser knows whether there is more to redo.
  if (Reflect.get(window, "navigation")?.canGoForward === false) lastStep = home;

  const { job: linked, ignored } = readLink(parameters);
  for (const [name, upload] of Object.entries(linked.uploads)) {
    const key = upload.isMissing ? upload.key : entry?.keys[name];
    linked.uploads[name] = (key && (await recall(key))) || upload;
  }
  if (visit !== lastGesture) return;
  warn(ignored.length > 0 ? `Unknown or repeated in the link, and left out: ${ignored}` : "");
  const isEmpty = Object.keys({ ...linked.values, ...linked.uploads }).length === 0;
  become(isEmpty ? first : withOrigins(linked, entry?.origins));
  save(false);
}

/**
 * Call it once every view listens.
 * @param {Parameter[]} parameters
 * @param {Job} first
 * @param {(status: HistoryStatus) => void} onStatus
 */
export async function startHistory(parameters, first, onStatus) {
  showStatus = onStatus;
  addEventListener("popstate", () => restore(parameters, first));
  addEventListener("beforeunload", flush);
  await restore(parameters, first);
  forgetOldUploads().catch(() => {});
}
