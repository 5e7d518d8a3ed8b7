// The values that the page chooses by itself, for a good first picture of a file. They follow from
// what the daemon told of that file and from the values that were chosen, and are kept nowhere.

import { findColumn, holdsFloats, isOnEarth, RASTERS, sourceOf, splitList, uses } from "./job.js";

/**
 * @import {Column} from "../daemon/api.js"
 * @import {Job, Values} from "./job.js"
 * @import {FileFacts, Origins} from "./origins.js"
 */

export const DEFAULT_SIDE = 512;
const MARGIN_SHARE = 48 / DEFAULT_SIDE;

/** Blue inside and red outside, in bands that follow the outline. */
const SIGNED_DISTANCE = {
  f: "s=d/half; sign(s) * (0.45 + 0.4*tanh(4*abs(s)) + 0.12*cos(80*s))",
  range: "-1,1",
  colors: "coolwarm",
};

/** @type {Record<string, Values>} a formula to start from, for each kind of upload */
const STARTERS = {
  table: { f: "table(r)" },
  points: { f: "-sqrt(r)", range: "auto", colors: "magma" },
  shape: SIGNED_DISTANCE,
  mask: SIGNED_DISTANCE,
  labels: {
    f: "shade=0.3 + 0.7*fract(0.618*label); shade * (d<0 ? 1 : 0.4*exp(-r/12))",
    colors: "viridis",
  },
  image: { f: "v=smoothstep(1.3*corner, 0.3*corner, r); rgb(v*image.r, v*image.g, v*image.b)" },
};

/** @type {Record<string, Values | undefined>} these show metres on a log scale, for any zoom */
const EARTH_STARTERS = {
  points: { f: "-log10(1 + r/1000)", range: "-4,0", colors: "magma" },
  shape: {
    ...SIGNED_DISTANCE,
    f: "k=log10(1 + r/100); sign(d) * (0.25 + 0.13*k + 0.06*cos(4*tau*k))",
  },
};

/**
 * @param {Job} job
 * @param {string} kind
 */
export function starterOf(job, kind) {
  const starter = (isOnEarth(job) && EARTH_STARTERS[kind]) || STARTERS[kind];
  if (holdsFloats(job)) return kind === "table" || kind === "image" ? starter : {};
  const isScaled = uses(job, "wrap") || (uses(job, "window") && starter.range === "auto");
  return isScaled ? { ...starter, range: "" } : starter;
}

/**
 * Whether the job could have range=auto.
 * @param {Job} job
 */
function isRanged(job) {
  return !holdsFloats(job) && !["window", "tile", "wrap"].some((name) => uses(job, name));
}

/**
 * The part that each of a table's columns seems to play.
 * @param {Column[]} all
 */
export function rolesOf(all) {
  // pandas and R put row numbers first, under no name.
  const columns = all.length > 2 && !all[0].name && all[1].name ? all.slice(1) : all;
  // Beside G and B, the last R is red.
  const channels = [["red", "r"], ["green", "g"], ["blue", "b"]].flatMap(
    (names) => findColumn([...columns].reverse(), ...names) ?? [],
  );
  const hasColours = channels.length === 3 && columns.length > 3;
  const rest = columns.filter((column) => !hasColours || !channels.includes(column));
  const named = findColumn(rest, "radius", "radial distance", "distance", "r");
  const radius = columns.length > 1 ? (named ?? rest[0]) : undefined;
  const value = rest.find(({ number }) => number > (radius?.number ?? 0)) ?? rest[0];
  const values = hasColours ? channels : value ? [value] : [];
  return { first: columns[0], radius, isNamed: named !== undefined, values, hasColours };
}

/**
 * @param {Job} job
 * @param {FileFacts} table
 * @param {boolean} hasStarter
 * @returns {Values}
 */
function tableGuesses(job, { columns = [], isFitted }, hasStarter) {
  const roles = rolesOf(columns);
  const chosen = splitList(job.values.columns ?? "").flatMap(
    (name) =>
      columns.find(({ number }) => `${number}` === name) ??
      findColumn(columns, name.toLowerCase() || "?") ??
      [],
  );
  const radius = chosen.length > 1 ? chosen[0] : roles.radius;
  const values = chosen.length > 1 ? chosen.slice(1) : roles.values;
  const reach = radius?.max ?? values[0]?.count - 1;
  // Radii from 0 to 1 would make a mere dot, and those of a large sensor a flat picture.
  const widths = reach / Number(job.values.width);
  const misfits = isFitted && reach > 0 && (widths > 4 || widths < 1 / 16);
  const canScale = hasStarter && isRanged(job);
  return {
    columns: columns.length > 2 ? [radius, ...values].map((each) => each?.number).join() : "",
    pitch: misfits ? `${reach}/half` : "",
    ...(canScale && values.some(({ min, max }) => min < 0 || max > 1) && { range: "auto" }),
    ...(hasStarter && values.length > 2 && !uses(job, "colors") && { f: "" }),
  };
}

/** @param {Column[]} position the columns of x and y */
export function isGeographic([x, y]) {
  const hasNames = /lon|lng/i.test(x?.name ?? "") && /lat/i.test(y?.name ?? "");
  return hasNames && Math.max(-y.min, y.max) <= 90;
}

/**
 * Points stay in pixels if they lie on the canvas, and are otherwise fitted to it.
 * @param {Column[]} position the columns of x and y
 * @param {number[]} size of the canvas
 * @param {number} margin that a fitted view would have
 */
function viewOfPoints(position, [width, height], margin) {
  const [x, y] = position;
  const extent = Math.max(x.max - x.min, y.max - y.min);
  if (isGeographic(position) && extent > 0) {
    // Unlike view=fit, this has north at the top.
    const room = [width, height].map((side) => side - 2 * margin);
    const scale = Math.max((x.max - x.min) / room[0], (y.max - y.min) / room[1]);
    const [lon, lat] = position.map(({ min, max }) => (min + max) / 2);
    const [across, down] = room.map((pixels) => (pixels * scale) / 2);
    const edges = [lon - across, lat + down, lon + across, lat - down];
    return edges.map((edge) => Number(edge.toPrecision(10))).join();
  }
  const isInside = Math.min(x.min, y.min) >= -0.5 && x.max <= width && y.max <= height;
  // Coordinates from 0 to 1 lie on any canvas, but are no pixels.
  return isInside && (extent === 0 || extent > 2) ? "" : "fit";
}

/**
 * What puts a source on the canvas.
 * @param {Job} job
 * @param {string} kind
 * @param {FileFacts} facts
 * @returns {Values}
 */
function placement({ values, uploads }, kind, { columns = [], xy = [], isPathData }) {
  if (RASTERS.includes(kind)) return {};
  const width = Number(values.width) || DEFAULT_SIDE;
  const size = [width, Number(values.height) || width];
  const margin = Number(values.margin ?? Math.round(MARGIN_SHARE * Math.min(...size)));
  const position = (values.xy ? splitList(values.xy) : xy).flatMap(
    (name) => columns.find(({ number }) => number === Number(name)) ?? [],
  );
  let view = isPathData || (kind === "points" && values.margin) ? "fit" : "";
  if (position.length === 2) view = viewOfPoints(position, size, margin) || view;
  const hasMargin = kind === "shape" || view !== "";
  if (uploads.image) return { view };
  return { width: `${DEFAULT_SIDE}`, view, margin: hasMargin && !values.view ? `${margin}` : "" };
}

/**
 * @param {Job} job with the chosen values alone
 * @param {Origins} origins
 * @returns {Values}
 */
export function guesses(job, { files, starter }) {
  const source = sourceOf(job) ?? "";
  const isPlaced = files[source]?.isRead && !uses(job, "tile");
  const placed = isPlaced ? placement(job, source, files[source] ?? {}) : {};
  const sized = { ...job, values: { ...placed, ...job.values } };
  return {
    ...(starter && starterOf(job, starter)),
    ...(starter === "image" && files.image?.needsRange && isRanged(job) && { range: "auto" }),
    ...placed,
    ...(files.table?.isRead && tableGuesses(sized, files.table, starter === "table")),
  };
}
