// The page's one state, which is a job, and its one history, which is the browser's. Every edit
// goes through here, and every view follows. So Back, Ctrl+Z and a reload all agree.

import { byId } from "../views/dom.js";
import { linkTo, omissions, readLink } from "./link.js";
import { forget, forgetOldUploads, isKnown, keep, recall } from "./store.js";

/**
 * @import {Parameter} from "../views/controls.js"
 * @import {Job} from "./job.js"
 *
 * @typedef {object} Entry what the history holds beside the address
 * @property {number} step how many of this page's entries lie before it
 * @property {Record<string, string>} keys of the uploads that the address does not give whole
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
  Object.assign(byId("warning"), { textContent: text, hidden: text === "" });
}

/** Stores the uploads that are too large for the address, or whose file's name it would lose. */
function storeUploads() {
  const omitted = omissions(job);
  /** @type {Entry["keys"]} */
  const keys = {};
  for (const [name, upload] of Object.entries(job.uploads)) {
    if (upload.isMissing || !(upload.name || omitted.includes(name))) continue;
    keys[name] = upload.key;
    if (isKnown(upload)) continue;
    drafts.add(upload.key);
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
    lastStep = ++step;
    drafts.clear();
  }
  /** @type {Entry} */
  const entry = { step, keys: storeUploads() };
  history[isNewStep ? "pushState" : "replaceState"](entry, "", linkTo(job));
  byId("undo", HTMLButtonElement).disabled = step === 0;
  byId("redo", HTMLButtonElement).disabled = step >= lastStep;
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

/** @param {number} steps -1 to undo, 1 to redo. It never leaves the page. */
function travel(steps) {
  flush();
  if (step + steps >= 0 && step + steps <= lastStep) history.go(steps);
}

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  const letter = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  const isUndo = letter === "z" && !event.shiftKey;
  const isRedo = letter === "z" ? event.shiftKey : letter === "y" && event.ctrlKey;
  // These two fields are no part of the job.
  if (!(isUndo || isRedo) || document.activeElement?.matches("#token, #search")) return;
  event.preventDefault();
  travel(isUndo ? -1 : 1);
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
  const visit = (lastGesture = {});
  /** @type {Entry | null} */
  const entry = history.state;
  // An address that was typed or followed is a new entry, and the last.
  if (entry) step = entry.step;
  else lastStep = ++step;
  // After a reload, only the browser knows whether there is more to redo.
  if (Reflect.get(window, "navigation")?.canGoForward === false) lastStep = step;

  const { job: linked, ignored } = readLink(parameters);
  for (const [name, upload] of Object.entries(linked.uploads)) {
    const key = upload.isMissing ? upload.key : entry?.keys[name];
    linked.uploads[name] = (key && (await recall(key))) || upload;
  }
  if (visit !== lastGesture) return;
  warn(ignored.length > 0 ? `Unknown or repeated in the link, and left out: ${ignored}` : "");
  become(Object.keys({ ...linked.values, ...linked.uploads }).length > 0 ? linked : first);
  save(false);
}

/**
 * Call it once every view listens.
 * @param {Parameter[]} parameters
 * @param {Job} first
 */
export async function startHistory(parameters, first) {
  addEventListener("popstate", () => restore(parameters, first));
  addEventListener("beforeunload", flush);
  addEventListener("keydown", onShortcut);
  byId("undo").addEventListener("click", () => travel(-1));
  byId("redo").addEventListener("click", () => travel(1));
  await restore(parameters, first);
  forgetOldUploads();
}
