// A job is all that a request says. It is never altered: each edit makes a new one.

/**
 * @import {Column} from "../daemon/api.js"
 * @import {Upload} from "./upload.js"
 *
 * @typedef {Record<string, string>} Values parameters by name, none of them blank
 *
 * @typedef {object} Job
 * @property {Values} values
 * @property {Record<string, Upload>} uploads those of UPLOADS, which are not among the values
 * @property {import("./origins.js").Origins} [origins] who set each value; if absent, the user
 */

export const SOURCES = ["points", "shape", "mask", "labels"];
export const UPLOADS = ["table", ...SOURCES, "image"];
/** These take a file of pixels, which gives the canvas its size. */
export const RASTERS = ["mask", "labels", "image"];

/** @type {Record<string, string[] | undefined>} the parameters that are of no use without each */
const DEPENDENTS = {
  points: ["view", "margin", "xy", "combine", "reach", "periodic", "crs", "tile"],
  shape: ["view", "margin", "fill", "background", "antimeridian", "crs", "tile"],
  mask: ["margin", "edge", "border", "channel", "threshold", "invert"],
  labels: ["margin", "edge", "border", "only", "ignore"],
  table: ["columns", "interp"],
  combine: ["reach"],
  wrap: ["levels"],
  frames: ["fps"],
  format: ["depth", "encoder", "quality", "unit"],
};

/** @param {string} name */
export function dependentsOf(name) {
  return DEPENDENTS[name] ?? [];
}

/**
 * A request like the job, with some values and uploads changed. A blank value takes one out. For
 * an edit by the user, see origins.js.
 * @param {Job} job
 * @param {Values} values
 * @param {Job["uploads"]} [uploads]
 * @returns {Job}
 */
export function changed(job, values, uploads = {}) {
  const filled = Object.entries({ ...job.values, ...values }).filter(([, text]) => text?.trim());
  return { values: Object.fromEntries(filled), uploads: { ...job.uploads, ...uploads } };
}

/**
 * The job without these parameters, and without those that depend on them.
 * @param {Job} job
 * @param {string[]} names
 * @returns {Job}
 */
export function without(job, ...names) {
  const [values, uploads] = [{ ...job.values }, { ...job.uploads }];
  for (const name of names.flatMap((each) => [each, ...dependentsOf(each)])) {
    delete values[name];
    delete uploads[name];
  }
  return { values, uploads };
}

/** @param {Job} job */
export function sourceOf(job) {
  return SOURCES.find((name) => name in job.uploads);
}

/** @param {Job} job */
export function readsTable({ values: { f }, uploads }) {
  return f ? /\btable\s*\(/i.test(f) : "table" in uploads;
}

/** @param {Job} job */
export function readsImage({ values: { f = "" } }) {
  return /\bimage\b/i.test(f);
}

/**
 * Whether a parameter goes with what the job measures r to.
 * @param {Job} job
 * @param {string} name
 */
export function applies(job, name) {
  const source = sourceOf(job);
  if (name === "center") return source === undefined;
  if (name === "margin" && job.uploads.image) return true;
  if (name === "reach" && ["", "nearest"].includes(keyword(job, "combine"))) return false;
  const owners = SOURCES.filter((each) => DEPENDENTS[each]?.includes(name));
  return owners.length === 0 || owners.includes(source ?? "");
}

/**
 * A value as the daemon compares it with a keyword.
 * @param {Job} job
 * @param {string} name
 */
export function keyword(job, name) {
  return (job.values[name] ?? "").trim().toLowerCase();
}

/**
 * Whether a parameter has another value than the one that turns it off.
 * @param {Job} job
 * @param {string} name
 */
export function uses(job, name) {
  return !["", "none", "all", "grey", "gray"].includes(keyword(job, name));
}

/**
 * Whether its distances are metres along the ellipsoid.
 * @param {Job} job
 */
export function isOnEarth(job) {
  return uses(job, "tile") || /\b4326$/.test(keyword(job, "crs"));
}

/** @param {Job} job */
export function holdsFloats(job) {
  return ["npy", "tiff", "tif", "fits"].includes(keyword(job, "format"));
}

/**
 * The column with one of these names, with or without its unit.
 * @param {Column[]} columns
 * @param {string[]} wanted spellings in lower case, the likeliest first
 */
export function findColumn(columns, ...wanted) {
  const names = columns.map(({ name }) => name?.toLowerCase() ?? "");
  const bare = names.map((name) => name.replace(/[\s_]*[([/].*|[ _](px|[nuµcmk]?m|deg)$/, ""));
  const found = wanted.flatMap((name) => [names.indexOf(name), bare.indexOf(name)]);
  return columns.at(found.find((index) => index >= 0) ?? columns.length);
}

/**
 * Splits at the commas that are outside brackets and quotes.
 * @param {string} text
 */
export function splitList(text) {
  const items = [""];
  let depth = 0;
  let isQuoted = false;
  for (const character of text) {
    if (character === '"') isQuoted = !isQuoted;
    depth += Number(character === "(") - Number(character === ")");
    if (character === "," && depth === 0 && !isQuoted) items.push("");
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim());
}
