// What a new upload seems to be, and the parameters that make a good first picture of it.

import { applies, changed, holdsFloats, readsTable, SOURCES, uses, without } from "./job.js";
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
const LONGITUDE_NAMES = ["lon", "lng", "long", "longitude"];
const CHANNEL_NAMES = ["red", "green", "blue"];
const X_IN_NAME = /(^|[\W_](?=x$))x/;
const PATH_DATA = /^\s*m\s*[-+.\d][-+.,\d\sacehlmqstvz]*$/i;

const GLOW = { f: "-sqrt(r)", range: "auto", colors: "magma" };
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

/**
 * The columns of a position, if their headers tell: x and y, longitude and latitude, col and row,
 * or two that differ only by x and y, such as X_IMAGE and Y_IMAGE.
 * @param {Sheet} sheet
 */
function namedPosition({ names }) {
  const twins = names.flatMap((name, x) =>
    X_IN_NAME.test(name) ? [[x, names.indexOf(name.replace(X_IN_NAME, "$1y"))]] : [],
  );
  const plain = [findName(names, "x"), findName(names, "y")];
  const map = [findName(names, ...LONGITUDE_NAMES), findName(names, "lat", "latitude")];
  const grid = [findName(names, "col", "column"), findName(names, "row")];
  const columns = [plain, map, grid, ...twins].find(([x, y]) => x >= 0 && y >= 0);
  return columns && { columns, isPlain: columns === plain, isMap: columns === map };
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
  const named = namedPosition(sheet);
  const radius = findName(names, ...RADIUS_NAMES);
  if (columns.length === 1 || (radius >= 0 && !named)) return ["table"];
  if (radius === columns[0]) return ["table", "points"];
  if (named?.isMap || (named?.isPlain && columns.length > 2)) return ["points"];
  if (named && columns.length > 2) return ["points", "table"];
  // ImageJ heads a profile X and Y, so those names prove nothing while X rises.
  const rises = numbersOf(sheet, columns[0]).every((x, i, all) => i === 0 || x > all[i - 1]);
  if (rises) return ["table", "points"];
  return named ? ["points"] : ["points", "table"];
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
  const colours = CHANNEL_NAMES.map((name) => findName(sheet.names, name));
  const hasColours = [radius, ...colours].every((column) => column >= 0);
  const values = hasColours ? colours : [value];
  const chosen = sheet.numeric.length > 2 ? [radius, ...values].map((column) => column + 1) : [];
  const next = changed(job, { columns: chosen.join() }, { table });
  const { f } = job.values;
  if (f && readsTable(job) && !(hasColours && f === "table(r)")) return next;

  const [least, greatest] = boundsOf(values.flatMap((column) => numbersOf(sheet, column)));
  const canScale = !holdsFloats(job) && !uses(job, "window");
  const reach = radius < 0 ? sheet.rows.length - 1 : boundsOf(numbersOf(sheet, radius))[1];
  // Radii from 0 to 1 would make a mere dot, and those of a large sensor a flat picture.
  const widths = reach / Number(job.values.width);
  const misfits = widths > 4 || (widths < 1 / 16 && table.text.length < SAMPLE_CHARACTERS);
  return changed(without(next, "wrap", "normalize"), {
    ...(hasColours ? { f: "", colors: "" } : { f: "table(r)" }),
    range: canScale && (least < 0 || greatest > 1) ? "auto" : "",
    pitch: job.values.pitch ?? (misfits && reach > 0 ? `${reach}/half` : ""),
  });
}

/**
 * Points stay in pixels if they suit the canvas, and are otherwise fitted to it.
 * @param {Upload} points
 * @returns {Values}
 */
function placePoints(points) {
  const sheet = sample(points);
  const named = namedPosition(sheet);
  const order = findName(sheet.names, "y", "row") === dataColumns(sheet)[0] ? [1, 0] : [0, 1];
  const columns = named?.columns ?? order.map((i) => dataColumns(sheet)[i] ?? i);
  const isPlain = named?.isPlain || (sheet.numeric.length <= 2 && columns[0] < columns[1]);
  const xy = isPlain ? "" : columns.map((column) => column + 1).join();

  const [[left, right], [top, bottom]] = columns.map((each) => boundsOf(numbersOf(sheet, each)));
  const extent = Math.max(right - left, bottom - top);
  const isWhole = points.text.length < SAMPLE_CHARACTERS;
  if (named?.isMap && isWhole && extent > 0) {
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
  const values = kind === "points" ? GLOW : SIGNED_DISTANCE;
  return withSource({ values, uploads: {} }, kind, upload);
}
