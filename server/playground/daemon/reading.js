// Asks the daemon how it reads an upload. The page has no reader of its own.

import { listPoints } from "../model/point_list.js";
import { fromText } from "../model/upload.js";
import { inspect, memoized, Problem } from "./api.js";

/**
 * @import {PointList} from "../model/point_list.js"
 * @import {Upload} from "../model/upload.js"
 * @import {Column, Inspection, Source} from "./api.js"
 *
 * @typedef {object} Reading
 * @property {Column[]} columns
 * @property {Source} [source]
 * @property {Inspection} [inspection]
 * @property {Problem} [refusal]
 */

export const MAX_EDITED_POINTS = 10000;

/** @type {Record<string, Record<string, string>>} a plain request that any such upload suits */
const TRIALS = {
  table: { width: "1", f: "table(r)" },
  points: { width: "1", view: "fit" },
  mask: { width: "1", height: "1" },
  labels: { width: "1", height: "1" },
  image: { f: "image" },
};

/**
 * @param {Upload} upload
 * @param {string} kind
 * @returns {Promise<Reading>}
 */
async function tryReading(upload, kind) {
  try {
    const inspection = await inspect({ values: TRIALS[kind], uploads: { [kind]: upload } });
    const { columns, source } = inspection;
    return { columns: columns ?? [], source: source ?? undefined, inspection };
  } catch (error) {
    if (!(error instanceof Problem) || ![400, 413].includes(error.fault.status ?? 0)) throw error;
    return { columns: error.fault.columns ?? [], refusal: error };
  }
}

/** @type {Record<string, (upload: Upload) => Promise<Reading>>} by the parameter to read it as */
export const readAs = Object.fromEntries(
  Object.keys(TRIALS).map((kind) => [kind, memoized((upload) => tryReading(upload, kind))]),
);

/** @type {WeakMap<Upload, {xy: string, list: PointList | undefined}>} */
export const pointLists = new WeakMap();

/**
 * The points of an upload that the daemon has accepted, ready to be edited.
 * @param {Upload} upload
 * @param {string} xy that parameter
 * @param {AbortSignal} signal
 */
export async function fetchPointList(upload, xy, signal) {
  if (pointLists.get(upload)?.xy !== xy) {
    // The daemon's offsets are into text that has no byte-order mark, and is not UTF-16.
    const hasMark = [0xef, 0xfe, 0xff].includes(upload.bytes[0]);
    const points = hasMark ? fromText(upload.text.replace(/^\ufeff/, "")) : upload;
    const values = { ...TRIALS.points, xy, cells: "true" };
    const { cells } = await inspect({ values, uploads: { points } }, signal);
    pointLists.set(upload, { xy, list: cells ? listPoints(points.bytes, cells) : undefined });
  }
  return pointLists.get(upload)?.list;
}
