// Requests to the daemon. Addresses are relative, so the page works under a proxy's prefix.

/**
 * @import {Job} from "../model/job.js"
 *
 * @typedef {object} Parameter
 * @property {string} name
 * @property {string | null} alias
 * @property {string | null} default
 * @property {string} forms how a value is written, with | between the ways
 * @property {boolean} keyword whether those ways are all plain words
 * @property {string} help
 *
 * @typedef {object} Source how points, a shape or a mask was read
 * @property {string} kind
 * @property {number} count
 * @property {string} [background] of an SVG file
 * @property {number[]} [xy] the numbers of the columns that give the position
 * @property {number[]} [view] left, top, right and bottom; a mask has the rest instead
 * @property {number} width
 * @property {number} height
 * @property {string} channel
 * @property {number | null} threshold
 * @property {number} inside
 * @property {number} objects of labels
 *
 * @typedef {object} Column one that holds numbers, in a table or in points
 * @property {number} number from 1
 * @property {string | null} name
 * @property {number} min
 * @property {number} max
 * @property {number} count
 * @property {boolean} rises
 *
 * @typedef {object} Cells where the points stand in their file
 * @property {"lines" | "pairs" | "json"} form
 * @property {string} decimal_mark
 * @property {number[][]} rows x and y, then the start and end in bytes of the row, of x and of y
 *
 * @typedef {object} Inspection
 * @property {Column[] | null} [columns]
 * @property {Cells | null} [cells]
 * @property {string} formula
 * @property {number} width
 * @property {number} height
 * @property {[number, number] | null} center
 * @property {boolean} center_estimated
 * @property {Source | null} source
 * @property {number | null} min
 * @property {number | null} max
 * @property {number | null} sum
 * @property {number} nan
 * @property {number} clipped
 * @property {{r: (number | null)[], value: (number | null)[]} | null} profile
 *
 * @typedef {object} Fault
 * @property {number} [status] 0 if there was no answer
 * @property {string} [code]
 * @property {string} [parameter]
 * @property {number} [column]
 * @property {number} [line]
 * @property {Column[]} [columns]
 * @property {{parameter: string, value: string}[]} [choices] each would settle the matter
 */

export class Problem extends Error {
  /** @param {Fault & {detail: string}} problem */
  constructor({ detail, ...fault }) {
    super(detail);
    /** @type {Fault} */
    this.fault = fault;
  }
}

/**
 * Whether the same request may well succeed later. A proxy answers 502 for a daemon that is down.
 * @param {unknown} error
 */
export function isTransient(error) {
  return error instanceof Problem && [0, 502, 503].includes(error.fault.status ?? NaN);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

let token = "";

/** @param {string} text */
export function useToken(text) {
  token = text.trim();
}

export function hasToken() {
  return token !== "";
}

function credentials() {
  // A header takes one character for each byte.
  const value = String.fromCharCode(...new TextEncoder().encode(`Bearer ${token}`));
  return new Headers(hasToken() ? { Authorization: value } : {});
}

/** @returns {never} */
function failUnanswered() {
  throw new Problem({ status: 0, detail: "The daemon does not answer. Is it still running?" });
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function ask(path, options) {
  const reply = await fetch(path, options).catch(failUnanswered);
  const { ok, status, headers } = reply;
  if (ok) return reply;
  if (headers.get("Content-Type") === "application/problem+json")
    throw new Problem(await reply.json().catch(failUnanswered));
  throw new Problem({ status, detail: `The server answered with status ${status}.` });
}

/**
 * Fails if a link came without an upload, since what is left would draw another picture.
 * @param {Job} job
 */
function checkWhole({ uploads }) {
  const parameter = Object.keys(uploads).find((name) => uploads[name].isMissing);
  if (parameter === undefined) return;
  const detail =
    `This link was made without its ${parameter}: that upload is too large for a link. ` +
    "Ask its maker for the file, which the page offers beside the link, and drop it here.";
  throw new Problem({ parameter, detail });
}

/**
 * @param {string} path
 * @param {Job} job
 * @param {AbortSignal} [signal]
 */
async function post(path, job, signal) {
  checkWhole(job);
  // As blobs: a form would turn the line breaks of a string into CR LF, and so shift its columns.
  const body = new FormData();
  for (const [name, value] of Object.entries(job.values)) body.set(name, new Blob([value]), name);
  for (const [name, { bytes }] of Object.entries(job.uploads))
    body.set(name, new Blob([/** @type {BlobPart} */ (bytes)]), name);
  if ([...body].length === 0) body.set("_", "");
  return ask(path, { method: "POST", body, headers: credentials(), signal });
}

/** @returns {Promise<{name: string, bytes: number}[]>} the files that the daemon keeps */
export async function listSources() {
  return (await ask("v1/sources", { headers: credentials() })).json();
}

/** @param {string} name of a JSON file of the playground */
export async function load(name) {
  return (await ask(`playground/${name}`)).json();
}

/** Waits a second, and then until the daemon answers. */
async function pollReadiness() {
  do await new Promise((resolve) => setTimeout(resolve, 1000));
  while (!(await ask("readyz", { signal: AbortSignal.timeout(5000) }).catch(() => false)));
}

/** @type {Promise<void> | undefined} */
let readiness;

/** All who wait for the daemon share one poll. */
export function untilReady() {
  return (readiness ??= pollReadiness().finally(() => (readiness = undefined)));
}

/**
 * @param {Job} job
 * @param {AbortSignal} [signal]
 */
export async function render(job, signal) {
  const reply = await post("v1/render", job, signal);
  return { headers: reply.headers, file: await reply.blob().catch(failUnanswered) };
}

/**
 * The file's headers give its length and its time, so its body need not travel.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
export async function measure(job, signal) {
  const reply = await post("v1/render", job, signal);
  await reply.body?.cancel();
  return reply.headers;
}

/**
 * @param {Job} job
 * @param {AbortSignal} [signal]
 * @returns {Promise<Inspection>}
 */
export async function inspect(job, signal) {
  return (await post("v1/inspect", job, signal)).json().catch(failUnanswered);
}

/**
 * Makes a request only once for each first argument, unless it fails.
 * @template {object} Key
 * @template {unknown[]} Rest
 * @template Result
 * @param {(key: Key, ...rest: Rest) => Promise<Result>} request
 * @returns {(key: Key, ...rest: Rest) => Promise<Result>}
 */
export function memoized(request) {
  /** @type {WeakMap<Key, Promise<Result>>} */
  const answers = new WeakMap();
  return (key, ...rest) => {
    const answer = answers.get(key) ?? request(key, ...rest);
    answers.set(key, answer);
    answer.catch(() => answers.delete(key));
    return answer;
  };
}
