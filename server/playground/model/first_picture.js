// What a new upload seems to be, and the parameters that make a good first picture of it.

import { readAs } from "../daemon/reading.js";
import { applies, changed, findColumn, holdsFloats, readsTable, SOURCES } from "./job.js";
import { uses, without } from "./job.js";

/**
 * @import {Column} from "../daemon/api.js"
 * @import {Job, Values} from "./job.js"
 * @import {Upload} from "./upload.js"
 */

const SIDE = 512;
const MARGIN = "48";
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
 * The columns of a position, if their headers tell: x and y, longitude and latitude, col and row,
 * or two that differ only by x and y, such as X_IMAGE and Y_IMAGE.
 * @param {Column[]} columns
 */
function namedPosition(columns) {
  const find = (/** @type {string[]} */ ...names) => findColumn(columns, ...names);
  const twins = columns
    .map(({ name }) => name?.toLowerCase() ?? "")
    .filter((name) => X_IN_NAME.test(name))
    .map((name) => [find(name), find(name.replace(X_IN_NAME, "$1y"))]);
  const plain = [find("x"), find("y")];
  const map = [find(...LONGITUDE_NAMES), find("lat", "latitude")];
  const grid = [find("col", "column"), find("row")];
  const found = [plain, map, grid, ...twins].find(([x, y]) => x && y);
  const pair = found?.flatMap((column) => column ?? []);
  return pair && { pair, isPlain: found === plain, isMap: found === map };
}

/**
 * The columns but for the row numbers that pandas and R put first.
 * @param {Column[]} columns
 */
function dataColumns(columns) {
  const hasIndex = columns.length > 2 && !columns[0].name && columns[1].name;
  return columns.slice(hasIndex ? 1 : 0);
}

/**
 * The parameters that an upload could be, the likeliest first; none if it is of no use.
 * @param {Upload} upload
 * @returns {Promise<string[]>}
 */
export async function kindsOf(upload) {
  const { bytes, text } = upload;
  if (/^(\x89PNG|\x93NUMPY)/.test(String.fromCharCode(...bytes.subarray(0, 6)))) return ["mask"];
  if (/^\s*(<[^]*svg|\{[^]*"type")/.test(text) || PATH_DATA.test(text)) return ["shape"];
  const points = await readAs.points(upload);
  if (!/^\s*\[|[\r\n]/.test(text)) return points.refusal ? [] : ["points"];
  const table = await readAs.table(upload);
  if (table.columns.length === 0) return points.columns.length > 1 ? ["points"] : [];
  const columns = dataColumns(table.columns);
  const named = namedPosition(columns);
  const radius = findColumn(columns, ...RADIUS_NAMES);
  if (columns.length === 1 || (radius && !named)) return ["table"];
  if (radius === columns[0]) return ["table", "points"];
  if (named?.isMap || (named?.isPlain && columns.length > 2)) return ["points"];
  if (named && columns.length > 2) return ["points", "table"];
  // ImageJ heads a profile X and Y, so those names prove nothing while X rises.
  if (columns[0].rises) return ["table", "points"];
  return named ? ["points"] : ["points", "table"];
}

/**
 * @param {Job} job
 * @param {Upload} table
 */
async function withTable(job, table) {
  const { columns: all } = await readAs.table(table);
  const columns = dataColumns(all);
  const radius = columns.length > 1 ? (findColumn(columns, ...RADIUS_NAMES) ?? columns[0]) : null;
  const others = columns.filter((column) => column !== radius);
  const later = others.filter(({ number }) => number > (radius?.number ?? 0));
  const colours = CHANNEL_NAMES.flatMap((name) => findColumn(others, name) ?? []);
  const hasColours = colours.length === 3;
  const values = hasColours ? colours : [...later, ...others].slice(0, 1);
  const chosen = all.length > 2 ? [radius, ...values].map((column) => column?.number) : [];
  const next = changed(job, { columns: chosen.join() }, { table });
  const { f } = job.values;
  if (f && readsTable(job) && !(hasColours && f === "table(r)")) return next;

  const canScale = !holdsFloats(job) && !uses(job, "window");
  const reach = radius?.max ?? columns[0]?.count - 1;
  // Radii from 0 to 1 would make a mere dot, and those of a large sensor a flat picture.
  const widths = reach / Number(job.values.width);
  const misfits = reach > 0 && (widths > 4 || widths < 1 / 16);
  return changed(without(next, "wrap", "normalize"), {
    ...(hasColours ? { f: "", colors: "" } : { f: "table(r)" }),
    range: canScale && values.some(({ min, max }) => min < 0 || max > 1) ? "auto" : "",
    pitch: job.values.pitch ?? (misfits ? `${reach}/half` : ""),
  });
}

/**
 * Points stay in pixels if they suit the canvas, and are otherwise fitted to it.
 * @param {Upload} points
 * @returns {Promise<Values>}
 */
async function placePoints(points) {
  const { columns: all } = await readAs.points(points);
  const [columns, named] = [dataColumns(all), namedPosition(all)];
  if (columns.length < 2) return {};
  const order = findColumn(columns, "y", "row") === columns[0] ? [1, 0] : [0, 1];
  const [x, y] = named?.pair ?? order.map((i) => columns[i]);
  const isPlain = named?.isPlain || (all.length === 2 && x.number < y.number);
  const xy = isPlain ? "" : `${x.number},${y.number}`;

  const extent = Math.max(x.max - x.min, y.max - y.min);
  if (named?.isMap && extent > 0) {
    const [lon, lat, half] = [(x.min + x.max) / 2, (y.min + y.max) / 2, extent / 2];
    const edges = [lon - half, lat + half, lon + half, lat - half];
    return { xy, margin: MARGIN, view: edges.map((edge) => Number(edge.toPrecision(10))).join() };
  }
  const fits = Math.min(x.min, y.min) >= 0 && Math.max(x.max, y.max) < SIDE;
  const suits = fits && (extent === 0 || extent >= SIDE / 4);
  return suits ? { xy } : { xy, margin: MARGIN, view: "fit" };
}

/**
 * @param {string} kind
 * @param {Upload} upload
 * @returns {Promise<Values>} what puts a source on the canvas
 */
async function placement(kind, upload) {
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
async function isAlike(kind, old, upload) {
  /** @param {Upload} each */
  const layout = async (each) => {
    if (kind === "shape" || kind === "mask") return each.text.trimStart()[0];
    return (await readAs[kind](each)).columns.map(({ number, name }) => [number, name]).join();
  };
  return old.isMissing || (old.name !== "" && (await layout(old)) === (await layout(upload)));
}

/**
 * The job with a new source, and with all of its own parameters that still apply.
 * @param {Job} job
 * @param {string} kind
 * @param {Upload} upload
 */
export async function withSource(job, kind, upload) {
  const others = SOURCES.filter((each) => each !== kind && each in job.uploads);
  const rest = without(job, ...others, "xy", "view", "margin");
  const width = job.values.width ?? (kind === "mask" ? "" : String(SIDE));
  const next = changed(rest, { width, ...(await placement(kind, upload)) }, { [kind]: upload });
  return without(next, ...Object.keys(next.values).filter((name) => !applies(next, name)));
}

/**
 * @param {Job} job
 * @param {string} kind one of UPLOADS
 * @param {Upload} upload
 * @returns {Promise<Job>}
 */
export async function firstPicture(job, kind, upload) {
  const old = job.uploads[kind];
  if (old && (await isAlike(kind, old, upload))) return changed(job, {}, { [kind]: upload });
  if (kind === "table") return withTable(job, upload);
  const values = kind === "points" ? GLOW : SIGNED_DISTANCE;
  return withSource({ values, uploads: {} }, kind, upload);
}
