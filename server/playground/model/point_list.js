// Adds, moves and removes points in their own file. The daemon says where each row and each
// coordinate lies, and every other byte stays as it is.

import { fromByteString, toByteString } from "./upload.js";

/**
 * @import {Cells} from "../daemon/api.js"
 *
 * @typedef {object} Row its texts have one character for each byte
 * @property {string} before all that lies between the row before it and this one
 * @property {string[]} parts the row, cut so that its coordinates are parts 1 and 3
 * @property {boolean} isYFirst
 * @property {number[]} position
 *
 * @typedef {object} PointList it is never altered: each edit makes a new one
 * @property {Row[]} rows
 * @property {string} after the text that follows the last row
 * @property {Row} model what a new row copies if there is no other
 * @property {string} separator between rows
 * @property {string} decimalMark
 */

/** @type {Row} */
const FIRST_ROW = { before: "x,y\n", parts: ["", "", ",", "", ""], isYFirst: false, position: [] };

/**
 * @param {Uint8Array} bytes
 * @param {Cells} cells
 * @returns {PointList}
 */
export function listPoints(bytes, { form, decimal_mark: decimalMark, rows: spans }) {
  if (spans.length === 0)
    return { rows: [], after: "\n", model: FIRST_ROW, separator: "\n", decimalMark: "." };
  const text = toByteString(bytes);
  const rows = spans.map(([x, y, start, end, ...edges], i) => {
    const cuts = [start, ...[...edges].sort((a, b) => a - b), end];
    const parts = cuts.slice(1).map((cut, j) => text.slice(cuts[j], cut));
    const before = text.slice(spans[i - 1]?.[3] ?? 0, start);
    return { before, parts, isYFirst: edges[2] < edges[0], position: [x, y] };
  });
  const separator = { pairs: ";", json: ", ", lines: /\r\n?|\n/.exec(text)?.[0] ?? "\n" }[form];
  const after = text.slice(spans[spans.length - 1][3]);
  return { rows, after, model: rows[0], separator, decimalMark };
}

/** @param {PointList} list */
export function uploadOf({ rows, after, model }) {
  const text = rows.map(({ before, parts }) => before + parts.join("")).join("") || model.before;
  // With no header and no rows there would be no file at all.
  return fromByteString((text + after).trim() ? text + after : FIRST_ROW.before);
}

/**
 * @param {PointList} list
 * @param {Row} row
 * @param {number[]} position
 * @returns {Row}
 */
function placed({ decimalMark }, row, position) {
  const parts = [...row.parts];
  for (const [axis, value] of position.entries())
    if (value !== row.position[axis])
      parts[axis === Number(row.isYFirst) ? 1 : 3] = String(value).replace(".", decimalMark);
  return { ...row, parts, position };
}

/**
 * @param {PointList} list
 * @param {number} index
 * @param {number[]} position
 */
export function moved(list, index, position) {
  const rows = list.rows.map((row, i) => (i === index ? placed(list, row, position) : row));
  return { ...list, rows };
}

/**
 * The new point comes last, and has the other cells of the point before it.
 * @param {PointList} list
 * @param {number[]} position
 */
export function added(list, position) {
  const last = list.rows.at(-1);
  const row = last ? { ...last, before: list.separator } : list.model;
  return { ...list, rows: [...list.rows, placed(list, row, position)] };
}

/**
 * The row goes with the separator that follows it or, if it is the last, the one before it.
 * @param {PointList} list
 * @param {number} index
 */
export function removed(list, index) {
  const rows = [...list.rows];
  const [gone] = rows.splice(index, 1);
  if (rows.length === 0) return { ...list, rows, model: gone };
  const next = rows[index];
  const separator = list.separator === ", " ? /,\s*/ : /^\s*;\s*|^ +$|\r\n?|\n/;
  if (next) {
    rows[index] = { ...next, before: gone.before + next.before.replace(separator, "") };
    return { ...list, rows };
  }
  // Comments that stood above the row keep their own lines.
  return { ...list, rows, after: gone.before.replace(/[\s,;]*$/, "") + list.after };
}
