// What a new upload seems to be, and the parameters that make a good first picture of it.

import { applies, changed, holdsFloats, readsTable, SOURCES, uses, without } from "./job.js";
import { positionColumns } from "./point_list.js";
import { findName, numberIn, readSheet } from "./sheet.js";

/**
 * @import {Job, Values} from "./job.js"
 * @import {Sheet} from "./sheet.js"
 * @import {Upload} from "./upload.js"
 */

const SIDE = 512;
const MARGIN = "48";
const SAMPLE_CHARACTERS = 100000;
const RADIUS_NAMES = ["r", "radius", "distance", "radial distance"];
const PATH_DATA = /^\s*m\s*[-+.\d][-+.,\d\sacehlmqstvz]*$/i;

/** Blue inside and red outside, in bands that follow the outline. */
const SIGNED_DISTANCE = {
  f: "s=d/half; sign(s) * (0.45 + 0.4*tanh(4*abs(s)) + 0.12*cos(80*s))",
  range: "-1,1",
  colors: "coolwarm",
};

/**
 * The first rows. A JSON array cannot be cut short, so it is read whole.
 * @param {Upload} upload
 */
function sample({ text }) {
  const end = /^\s*\[/.test(text) ? -1 : text.indexOf("\n", SAMPLE_CHARACTERS);
  return readSheet(end < 0 ? text : text.slice(0, end + 1));
}

/**
 * @param {Sheet} sheet
 * @param {number} column
 */
function numbersOf({ rows }, column) {
  return rows.map(({ cells }) => numberIn(cells[column])).filter(Number.isFinite);
}

/** @param {number[]} numbers */
function boundsOf(numbers) {
  return [Math.min, Math.max].map((pick) => numbers.reduce((a, b) => pick(a, b), numbers[0]));
}

/** @param {Sheet} sheet */
function mapColumns({ names }) {
  return [findName(names, "lon", "lng", "long", "longitude"), findName(names, "lat", "latitude")];
}

/**
 * The columns of numbers, but for the row numbers that pandas and R put first.
 * @param {Sheet} sheet
 */
function dataColumns({ names, numeric }) {
  const hasIndex = numeric.length > 2 && numeric[0] === 0 && names[0] === "" && names[1];
  return numeric.slice(hasIndex ? 1 : 0);
}

/**
 * The parameters that an upload could be, the likeliest first; none if it is of no use.
 * @param {Upload} upload
 * @returns {string[]}
 */
export function kindsOf(upload) {
  const { bytes, text } = upload;
  if (/^(\x89PNG|\x93NUMPY)/.test(String.fromCharCode(...bytes.subarray(0, 6)))) return ["mask"];
  if (/^\s*(<[^]*svg|\{[^]*"type")/.test(text) || PATH_DATA.test(text)) return ["shape"];
  const sheet = sample(upload);
  const { names, isOneLine, lines, rows } = sheet;
  const columns = dataColumns(sheet);
  if (columns.length === 0) return [];
  if (isOneLine) return columns.length === 2 && rows.length === lines.length ? ["points"] : [];
  const hasXy = findName(names, "x") >= 0 && findName(names, "y") >= 0;
  if (!mapColumns(sheet).includes(-1) || (hasXy && columns.length > 2)) return ["points"];
  if (columns.length === 1 || (!hasXy && findName(names, ...RADIUS_NAMES) >= 0)) return ["table"];
  // ImageJ heads a profile X and Y, so those names prove nothing while X rises.
  const rises = numbersOf(sheet, columns[0]).every((x, i, all) => i === 0 || x > all[i - 1]);
  if (rises) return ["table", "points"];
  return hasXy ? ["points"] : ["points", "table"];
}

/**
 * @param {Job} job
 * @param {Upload} table
 */
function withTable(job, table) {
  const sheet = sample(table);
  const columns = dataColumns(sheet);
  const named = findName(sheet.names, ...RADIUS_NAMES);
  const radius = columns.includes(named) ? named : columns.length > 1 ? columns[0] : -1;
  const others = columns.filter((column) => column !== radius);
  const value = others.find((column) => column > radius) ?? others[0];
  const chosen = sheet.numeric.length > 2 ? `${radius + 1},${value + 1}` : "";
  const next = changed(job, { columns: chosen }, { table });
  if (readsTable(job) && job.values.f) return next;

  const [least, greatest] = boundsOf(numbersOf(sheet, value));
  const canScale = !holdsFloats(job) && !uses(job, "window");
  const reach = radius < 0 ? sheet.rows.length - 1 : boundsOf(numbersOf(sheet, radius))[1];
  // Radii in millimetres, or from 0 to 1, would make a mere dot.
  const isDot = table.text.length < SAMPLE_CHARACTERS && reach < Number(job.values.width) / 16;
  return changed(without(next, "wrap", "normalize"), {
    f: "table(r)",
    range: canScale && (least < 0 || greatest > 1) ? "auto" : "",
    pitch: job.values.pitch ?? (isDot && reach > 0 ? `${reach}/half` : ""),
  });
}

/**
 * Points stay in pixels if they suit the canvas, and are otherwise fitted to it.
 * @param {Upload} points
 * @returns {Values}
 */
function placePoints(points) {
  const sheet = sample(points);
  const hasXy = findName(sheet.names, "x") >= 0 && findName(sheet.names, "y") >= 0;
  const isMap = !hasXy && !mapColumns(sheet).includes(-1);
  const unnamed = findName(sheet.names, "y", "row") === dataColumns(sheet)[0] ? [1, 0] : [0, 1];
  let columns = hasXy ? positionColumns(sheet) : unnamed.map((i) => dataColumns(sheet)[i] ?? i);
  if (isMap) columns = mapColumns(sheet);
  const isPlain = hasXy || (sheet.numeric.length <= 2 && columns[0] < columns[1]);
  const xy = isPlain ? "" : columns.map((column) => column + 1).join();

  const [[left, right], [top, bottom]] = columns.map((each) => boundsOf(numbersOf(sheet, each)));
  const extent = Math.max(right - left, bottom - top);
  const isWhole = points.text.length < SAMPLE_CHARACTERS;
  if (isMap && isWhole && extent > 0) {
    const [x, y, half] = [(left + right) / 2, (top + bottom) / 2, extent / 2];
    const edges = [x - half, y + half, x + half, y - half];
    return { xy, margin: MARGIN, view: edges.map((edge) => Number(edge.toPrecision(10))).join() };
  }
  const fits = Math.min(left, top) >= 0 && Math.max(right, bottom) < SIDE;
  const suits = isWhole && fits && (extent === 0 || extent >= SIDE / 4);
  return suits ? { xy } : { xy, margin: MARGIN, view: "fit" };
}

/**
 * @param {string} kind
 * @param {Upload} upload
 * @returns {Values} what puts a source on the canvas
 */
function placement(kind, upload) {
  if (kind === "mask") return {};
  if (kind === "points") return placePoints(upload);
  return { margin: MARGIN, view: PATH_DATA.test(upload.text) ? "fit" : "" };
}

/**
 * Whether the parameters of a file will suit the one that replaces it.
 * @param {string} kind
 * @param {Upload} old
 * @param {Upload} upload
 */
function isAlike(kind, old, upload) {
  /** @param {Upload} each */
  const layout = (each) => {
    if (kind === "shape" || kind === "mask") return each.text.trimStart()[0];
    const { names, numeric } = sample(each);
    return `${names} ${numeric}`;
  };
  return old.isMissing || (old.name !== "" && layout(old) === layout(upload));
}

/**
 * The job with a new source, and with all of its own parameters that still apply.
 * @param {Job} job
 * @param {string} kind
 * @param {Upload} upload
 */
export function withSource(job, kind, upload) {
  const others = SOURCES.filter((each) => each !== kind && each in job.uploads);
  const rest = without(job, ...others, "xy", "view", "margin");
  const width = job.values.width ?? (kind === "mask" ? "" : String(SIDE));
  const next = changed(rest, { width, ...placement(kind, upload) }, { [kind]: upload });
  return without(next, ...Object.keys(next.values).filter((name) => !applies(next, name)));
}

/**
 * @param {Job} job
 * @param {string} kind one of UPLOADS
 * @param {Upload} upload
 * @returns {Job}
 */
export function firstPicture(job, kind, upload) {
  const old = job.uploads[kind];
  if (old && isAlike(kind, old, upload)) return changed(job, {}, { [kind]: upload });
  if (kind === "table") return withTable(job, upload);
  const glow = { f: "sqrt(r)", range: "auto", colors: "fde9a9,f0803c,a3307e,2c115f,05040f" };
  const values = kind === "points" ? glow : SIGNED_DISTANCE;
  return withSource({ values, uploads: {} }, kind, upload);
}
