// A job as a link. It lies after the #, so it reaches no server's log.

import { changed, RASTERS, UPLOADS } from "./job.js";
import { fromBase64, fromText, missing, toBase64 } from "./upload.js";

/**
 * @import {Parameter} from "../daemon/api.js"
 * @import {Job} from "./job.js"
 */

const MAX_UPLOAD_CHARACTERS = 20000;
/** Before an upload's name, where the link has only the key under which its maker keeps it. */
const OMITTED = "omitted-";
/** Before the name of a table or a source whose bytes are not plain UTF-8. */
const BASE64 = "base64-";

/**
 * The names of the uploads that a link cannot hold.
 * @param {Job} job
 */
export function omissions({ uploads }) {
  return Object.keys(uploads).filter((name) => {
    const { bytes, text, isPlain, isMissing } = uploads[name];
    const characters = isPlain ? text.length : (bytes.length * 4) / 3;
    return isMissing || characters > MAX_UPLOAD_CHARACTERS;
  });
}

/** @param {Job} job */
export function linkTo(job) {
  const query = new URLSearchParams(job.values);
  const omitted = omissions(job);
  for (const [name, { key, bytes, text, isPlain }] of Object.entries(job.uploads)) {
    if (omitted.includes(name)) query.set(OMITTED + name, key);
    else if (RASTERS.includes(name)) query.set(name, toBase64(bytes));
    else query.set(isPlain ? name : BASE64 + name, isPlain ? text : toBase64(bytes));
  }
  // With %20 for a space, a + in a link that someone has typed can be a plus.
  const state = String(query).replaceAll("+", "%20");
  return new URL(`#${state}`, location.href).href;
}

/**
 * Reads the page's address, whose names may be spelt in any way that the daemon takes. An upload
 * that it omits is missing, but has its key.
 * @param {Parameter[]} parameters
 * @returns {{job: Job, ignored: string[]}}
 */
export function readLink(parameters) {
  /** @type {Job} */
  const { values, uploads } = { values: {}, uploads: {} };
  const ignored = [];
  for (const [key, raw] of new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"))) {
    const spelling = key.trim().toLowerCase();
    const prefix = [OMITTED, BASE64].find((each) => UPLOADS.some((to) => spelling === each + to));
    const bare = spelling.slice(prefix?.length);
    const name = parameters.find((each) => [each.name, each.alias].includes(bare))?.name;
    // A control character would be sent, but not seen.
    const value = raw.replace(/[^\P{Cc}\t\n\r]/gu, "\ufffd");
    if (name === undefined || name in values || name in uploads) ignored.push(key);
    else if (prefix === OMITTED) uploads[name] = missing(value);
    else if (!UPLOADS.includes(name)) values[name] = value;
    else if (prefix === BASE64 || RASTERS.includes(name)) uploads[name] = fromBase64(value);
    else if (value.trim()) uploads[name] = fromText(value);
  }
  return { job: changed({ values, uploads }, {}), ignored };
}
