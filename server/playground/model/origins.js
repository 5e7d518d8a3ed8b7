// Who set each value of a job: the user, a recipe, or the page itself. The user's values stay until
// the user changes them. What was set for one file goes with that file.

import { DEFAULT_SIDE, guesses, rolesOf, starterOf } from "./guesses.js";
import { applies, changed, dependentsOf, RASTERS, readsImage, readsTable } from "./job.js";
import { sourceOf, SOURCES } from "./job.js";

/**
 * @import {Column} from "../daemon/api.js"
 * @import {Job, Values} from "./job.js"
 * @import {Upload} from "./upload.js"
 *
 * @typedef {object} FileFacts what the page knows of one upload
 * @property {Values} [values] that hold for this file alone
 * @property {boolean} [isExample] it came with a recipe
 * @property {boolean} [isRead] the daemon has told the facts below, so the page may guess by them
 * @property {Column[]} [columns]
 * @property {number[]} [xy] the numbers of the columns that give the position
 * @property {boolean} [isPathData]
 * @property {boolean} [needsRange] an image is too dark or too bright to show from 0 to 1
 * @property {boolean} [joinsSource] an image was chosen to go with the source
 * @property {boolean} [isFitted] a table's radii may be scaled to the canvas
 *
 * @typedef {object} Choices
 * @property {Values} recipe
 * @property {Values} user a blank one has been cleared, and is not guessed again
 *
 * @typedef {object} OtherOrigins
 * @property {Record<string, FileFacts | undefined>} files by the name of the upload
 * @property {string} [starter] the upload for which the page has put in a formula to start from
 * @property {Choices} [aside] the values that made way for that formula
 *
 * @typedef {Choices & OtherOrigins} Origins
 */

/** These describe one file, and would misread or hide another. */
const FILE_SETTINGS = [
  "columns", "xy", "view", "background", "antimeridian", "channel", "threshold", "invert",
  "only", "ignore",
];
/** These suit only the formula that they were chosen for. */
const FORMULA_SETTINGS = ["f", "range", "wrap", "levels", "normalize"];

/**
 * @param {Values} values
 * @param {(name: string) => unknown} isKept
 */
function filtered(values, isKept) {
  return Object.fromEntries(Object.entries(values).filter(([name]) => isKept(name)));
}

/**
 * A copy that can be altered.
 * @param {Job} job
 * @returns {Origins}
 */
function originsOf({ origins, values }) {
  return structuredClone(origins ?? { recipe: {}, user: values, files: {} });
}

/**
 * @param {Origins} origins
 * @param {(name: string) => boolean} isGone
 */
function forget(origins, isGone) {
  const files = Object.values(origins.files).map((file) => file?.values ?? {});
  for (const values of [origins.recipe, origins.user, ...files])
    for (const name of Object.keys(values).filter(isGone)) delete values[name];
}

/**
 * All that is not guessed.
 * @param {Origins} origins
 * @returns {Values}
 */
export function chosenValues({ recipe, user, files }) {
  return Object.assign({}, recipe, user, ...Object.values(files).map((file) => file?.values));
}

/**
 * @param {Origins} origins
 * @param {Job["uploads"]} uploads
 * @returns {Job}
 */
export function resolved(origins, uploads) {
  const chosen = chosenValues(origins);
  const job = changed({ values: chosen, uploads }, {});
  return { ...changed(job, { ...guesses(job, origins), ...chosen }), origins };
}

/**
 * A job that comes whole from a recipe, or from a link, which counts as the user's.
 * @param {Job} job
 * @param {keyof Choices} author
 */
export function adopted({ values, uploads }, author) {
  /** @type {Origins} */
  const origins = { recipe: {}, user: {}, files: {}, [author]: { ...values } };
  for (const kind of Object.keys(uploads)) {
    const isOwn = (/** @type {string} */ name) =>
      FILE_SETTINGS.includes(name) && dependentsOf(kind).includes(name);
    forget(origins, isOwn);
    origins.files[kind] = { values: filtered(values, isOwn), isExample: author === "recipe" };
  }
  return resolved(origins, uploads);
}

/**
 * Whether a formula still has most of the words of the one that it was edited from.
 * @param {string} formula
 * @param {string} original
 */
function resembles(formula, original) {
  const [words, old] = [formula, original].map((text) => new Set(text.match(/[\w.]+/g)));
  return [...old].filter((word) => words.has(word)).length > old.size / 2;
}

/**
 * The job after the user has set some values, or edited the text of an upload.
 * @param {Job} job
 * @param {Values} values
 * @param {Job["uploads"]} [uploads]
 */
export function set(job, values, uploads = {}) {
  const origins = originsOf(job);
  forget(origins, (name) => name in values);
  Object.assign(origins.user, values);
  // The range and the colours of the page's formula go when another takes its place.
  if (origins.starter && "f" in values) {
    const formula = values.f || (job.uploads.table ? "table(r)" : "");
    if (!resembles(formula, starterOf(job, origins.starter).f ?? ""))
      origins.starter = origins.aside = undefined;
  }
  return resolved(origins, { ...job.uploads, ...uploads });
}

/**
 * As set(), for values that go with the present file, such as the answer to a question about it.
 * @param {Job} job
 * @param {string} kind of upload
 * @param {Values} values
 */
export function setForFile(job, kind, values) {
  const origins = originsOf(job);
  const file = origins.files[kind];
  origins.files[kind] = { ...file, values: { ...file?.values, ...values } };
  return resolved(origins, job.uploads);
}

/**
 * Moves values out of the way of the page's own formula.
 * @param {Origins} origins
 * @param {keyof Choices} author
 * @param {(name: string) => boolean} isInTheWay
 */
function putAside(origins, author, isInTheWay) {
  origins.aside ??= { recipe: {}, user: {} };
  Object.assign(origins.aside[author], filtered(origins[author], isInTheWay));
  origins[author] = filtered(origins[author], (name) => !isInTheWay(name));
}

/**
 * The job without the page's formula, and with the values that made way for it.
 * @param {Job} job
 */
export function withoutStarter(job) {
  const { aside, recipe, user, files } = originsOf(job);
  const origins = {
    recipe: { ...aside?.recipe, ...recipe },
    user: { ...aside?.user, ...user },
    files,
  };
  forget(origins, (name) => !applies(job, name));
  return resolved(origins, job.uploads);
}

/**
 * Whether the job's formula reads a table or an image that is not just a recipe's example.
 * @param {Job} job
 */
function readsOwnFile(job) {
  const names = [readsTable(job) && "table", readsImage(job) && "image"];
  const isOwn = (/** @type {string} */ name) =>
    name in job.uploads && (job.origins?.user.f || !job.origins?.files[name]?.isExample);
  return names.some((name) => name && isOwn(name));
}

/**
 * Whether a new source or image takes its place in the job as it is, or starts a new picture.
 * @param {Job} job
 * @param {string} kind
 */
function suitsFormula(job, kind) {
  if (kind === "image") return readsImage(job);
  if (job.origins?.starter === "image") return false;
  const isExample = job.origins?.files[kind]?.isExample && !job.origins.user.f;
  return (kind in job.uploads && !isExample) || readsOwnFile(job);
}

/**
 * Puts in the page's formula for a source or an image, and removes the uploads that it ignores.
 * @param {Origins} origins
 * @param {Job["uploads"]} uploads
 * @param {string} kind
 */
function startPicture(origins, uploads, kind) {
  const sizes = kind === "image" ? ["width", "height", "margin", "colors"] : [];
  const inTheWay = [...FORMULA_SETTINGS, "window", ...sizes];
  putAside(origins, "recipe", () => true);
  putAside(origins, "user", (name) => inTheWay.includes(name));
  const kept = [kind, ...(origins.files[kind]?.joinsSource ? SOURCES : [])];
  for (const name of Object.keys(uploads).filter((each) => !kept.includes(each))) {
    // A formula cannot be brought back without the upload that it was written for.
    if (name !== origins.starter) origins.aside = undefined;
    forget(origins, (each) => name === "table" && dependentsOf(name).includes(each));
    delete uploads[name];
    delete origins.files[name];
  }
  origins.starter = kind;
}

/**
 * Puts in table(r), unless the job has a formula of its own that reads the table.
 * @param {Job} job
 * @param {Origins} origins
 * @param {FileFacts} facts of the new table
 */
function startTable(job, origins, facts) {
  const formula = origins.user.f ?? origins.recipe.f ?? "table(r)";
  if ((formula !== "table(r)" && readsTable(job)) || readsImage(job)) return;
  facts.isFitted = true;
  const inTheWay = origins.starter === "table" ? [] : [...FORMULA_SETTINGS];
  if (rolesOf(facts.columns ?? []).hasColours) inTheWay.push("f", "colors");
  putAside(origins, "recipe", (name) => inTheWay.includes(name));
  putAside(origins, "user", (name) => inTheWay.includes(name));
  origins.starter = "table";
}

/** @param {FileFacts | undefined} facts */
function layoutOf(facts) {
  return facts?.columns?.map(({ number, name }) => `${number} ${name}`).join();
}

/**
 * The job with a new file, which takes the place of the old one and of all that was set for it.
 * @param {Job} job
 * @param {string} kind
 * @param {Upload} upload
 * @param {FileFacts} facts
 */
export function withFile(job, kind, upload, facts) {
  const origins = originsOf(job);
  const uploads = { ...job.uploads };
  // The file that a link left out has all of its values already.
  if (uploads[kind]?.isMissing) return resolved(origins, { ...uploads, [kind]: upload });

  const old = origins.files[kind];
  origins.user = filtered(origins.user, (name) => origins.user[name].trim());
  if (old?.isRead && layoutOf(old) !== layoutOf(facts))
    delete origins.user[kind === "table" ? "columns" : "xy"];
  for (const name of SOURCES.includes(kind) ? SOURCES : []) {
    delete uploads[name];
    delete origins.files[name];
  }
  uploads[kind] = upload;
  const file = (origins.files[kind] = { ...facts, isFitted: old?.isFitted });
  if (kind === "table") startTable(job, origins, file);
  else if (!suitsFormula(job, kind)) startPicture(origins, uploads, kind);
  const next = resolved(origins, uploads);
  forget(origins, (name) => kind !== "table" && !applies(next, name));
  return resolved(origins, uploads);
}

/**
 * The job as a tile of a map, without what places its source on a plane.
 * @param {Job} job
 * @param {string} tile
 * @param {FileFacts} facts of its source
 */
export function asMap(job, tile, facts) {
  const origins = originsOf(job);
  const kind = sourceOf(job) ?? "";
  const planar = ["width", "height", "view", "margin", "pitch", "periodic", "window", "normalize"];
  forget(origins, (name) => planar.includes(name) || job.values[name] === "auto");
  origins.files[kind] = { ...origins.files[kind], ...facts };
  if (!origins.user.f && !readsOwnFile(job)) startPicture(origins, {}, kind);
  origins.user.tile = tile;
  return resolved(origins, job.uploads);
}

/**
 * The job after the user has cleared these parameters, and so those that depend on them. A formula
 * that needed what is gone makes way for one that draws.
 * @param {Job} job
 * @param {string[]} names
 */
export function cleared(job, ...names) {
  const origins = originsOf(job);
  const uploads = { ...job.uploads };
  const gone = names.flatMap((name) => [name, ...dependentsOf(name)]);
  forget(origins, (name) => gone.includes(name));
  for (const name of names) {
    if (!(name in uploads)) origins.user[name] = "";
    delete uploads[name];
    delete origins.files[name];
  }
  let rest = resolved(origins, uploads);
  if (names.includes(origins.starter ?? "")) rest = withoutStarter(rest);
  if (names.every((name) => !(name in job.uploads) && name !== "tile")) return rest;

  const { f = "", width } = rest.values;
  const hasSize = width || RASTERS.some((name) => name in uploads);
  if (!hasSize) rest = set(rest, { width: `${DEFAULT_SIDE}` });
  const lacksFile = (!uploads.table && readsTable(rest)) || (!uploads.image && readsImage(rest));
  const needsSource = f ? /\b(d|index|second|point|label|mt?sdf)\b/.test(f) : !uploads.table;
  if (!lacksFile && (sourceOf(rest) || !needsSource)) return rest;
  return set(rest, { f: uploads.table ? "table(r)" : "1-u", range: "" });
}
