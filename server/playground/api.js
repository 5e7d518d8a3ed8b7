// Requests to the daemon. Addresses are relative, so the page works under a proxy's prefix.

/**
 * @typedef {Record<string, string>} Values parameters by name; an empty one is left out
 *
 * @typedef {object} Job
 * @property {Values} values
 * @property {File} [file] the source of `values.table`, whose own bytes are sent in its place
 *
 * @typedef {object} Inspection
 * @property {string} formula
 * @property {number} width
 * @property {number} height
 * @property {[number, number]} center
 * @property {number | null} min
 * @property {number | null} max
 * @property {number | null} sum
 * @property {number} nan
 * @property {number} clipped
 * @property {{r: (number | null)[], value: (number | null)[]}} profile
 *
 * @typedef {{code?: string, parameter?: string, column?: number, line?: number}} Fault
 */

export class Problem extends Error {
  /** @param {Fault & {detail: string}} problem */
  constructor({ detail, ...fault }) {
    super(detail);
    /** @type {Fault} */
    this.fault = fault;
  }
}

let token = "";

/** @param {string} text */
export function useToken(text) {
  token = text.trim();
}

export function hasToken() {
  return token !== "";
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function ask(path, options) {
  const reply = await fetch(path, options).catch(() => {
    throw new Problem({ detail: "The daemon does not answer. Is it still running?" });
  });
  if (reply.ok) return reply;
  if (reply.headers.get("Content-Type") === "application/problem+json")
    throw new Problem(await reply.json());
  throw new Problem({ detail: `The server answered with status ${reply.status}.` });
}

/**
 * @param {string} path
 * @param {Job} job
 * @param {AbortSignal} [signal]
 */
function post(path, { values, file }, signal) {
  // As blobs: a form would turn the line breaks of a string into CR LF, and so shift its columns.
  const body = new FormData();
  for (const [name, value] of Object.entries(values))
    if (value) body.append(name, name === "table" && file ? file : new Blob([value]), name);
  if ([...body].length === 0) body.append("_", "");
  // A header takes one character for each byte.
  const credentials = String.fromCharCode(...new TextEncoder().encode(`Bearer ${token}`));
  const headers = new Headers(hasToken() ? { Authorization: credentials } : {});
  return ask(path, { method: "POST", body, headers, signal });
}

/** @param {string} name of a JSON file of the playground */
export async function load(name) {
  return (await ask(`playground/${name}`)).json();
}

/**
 * @param {Job} job
 * @param {AbortSignal} [signal]
 */
export function render(job, signal) {
  return post("v1/render", job, signal);
}

/**
 * @param {Job} job
 * @param {AbortSignal} [signal]
 * @returns {Promise<Inspection>}
 */
export async function inspect(job, signal) {
  return (await post("v1/inspect", job, signal)).json();
}

/**
 * The job with some values changed. An empty string takes one out.
 * @param {Job} job
 * @param {Values} changes
 * @returns {Job}
 */
export function changed(job, changes) {
  return { ...job, values: { ...job.values, ...changes } };
}

/**
 * A value as the daemon compares it with a keyword.
 * @param {Job} job
 * @param {string} name
 */
export function keyword(job, name) {
  return (job.values[name] ?? "").trim().toLowerCase();
}
