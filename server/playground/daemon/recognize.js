// Which parameter a new file belongs in, and what the daemon tells of it there.

import { isGeographic, rolesOf } from "../model/guesses.js";
import { keptName } from "../model/upload.js";
import { inspect } from "./api.js";
import { readAs } from "./reading.js";

/**
 * @import {FileFacts} from "../model/origins.js"
 * @import {Upload} from "../model/upload.js"
 * @import {Reading} from "./reading.js"
 */

const SVG_OR_GEOJSON = /^[\s\p{Cc}]*(<[^]*svg|\{[^]*"(coordinates|features)")/u;
const PATH_DATA = /^\s*m\s*[-+.\d][-+.,\d\sacehlmqstvz]*$/i;

/**
 * @param {Reading} table
 * @param {Reading} points
 */
function kindsOfRows(table, points) {
  if (table.columns.length === 0) return ["points"];
  const { first, radius, isNamed, hasColours } = rolesOf(table.columns);
  const position = (points.source?.xy ?? []).flatMap(
    (number) => points.columns.find((column) => column.number === number) ?? [],
  );
  // Of more than two columns, the daemon takes only a pair that is named as a position.
  const isChosenByName = position.length > 0 && table.columns.length > 2;
  if (!radius || ((isNamed || hasColours) && !isChosenByName)) return ["table"];
  if (isNamed && radius === first) return ["table", "points"];
  if (isChosenByName || isGeographic(position)) return ["points"];
  // ImageJ heads a profile X and Y, so those names prove nothing while X rises.
  if (first.rises) return ["table", "points"];
  return /^x/i.test(position[0]?.name ?? "") ? ["points"] : ["points", "table"];
}

/**
 * Masks and labels are mostly flat, and a photograph is not. A mask of two values is in no doubt.
 * @param {Upload} image
 */
async function kindsOfRaster(image) {
  const { inspection, refusal } = await readAs.image(image);
  if (!inspection) throw refusal;
  const [mask, labels] = [await readAs.mask(image), await readAs.labels(image)];
  const objects = labels.source?.objects ?? Infinity;
  if (mask.source && objects <= 1) return ["mask"];
  const { sum } = await inspect({ values: { f: "image==image(col+1,row)" }, uploads: { image } });
  const isFlat = (sum ?? 0) > 0.6 * (inspection.width - 1) * inspection.height;
  const isCutOut = mask.source?.channel === "alpha";
  const order = ["mask", "labels", "image"];
  if (!isFlat && !isCutOut) order.unshift("image");
  else if (!mask.source) order.unshift(labels.source ? "labels" : "image");
  const canBe = { mask: mask.source ?? mask.refusal?.fault.choices, labels: labels.source, image };
  return [...new Set(order)].filter((kind) => Reflect.get(canBe, kind));
}

/**
 * The parameters that an upload could be, the likeliest first. It fails with the daemon's own
 * refusal if there is none.
 * @param {Upload} upload
 * @returns {Promise<string[]>}
 */
export async function kindsOf(upload) {
  const { text } = upload;
  const kept = keptName(upload) ?? "";
  if (text === "" || /\.(png|npy|tiff?|jpe?g|bmp)$/i.test(kept)) return kindsOfRaster(upload);
  if (SVG_OR_GEOJSON.test(text) || PATH_DATA.test(text)) return ["shape"];
  if (/\.(svg|geojson)$/i.test(kept)) return ["shape"];
  const points = await readAs.points(upload);
  if (/\.json$/i.test(kept) && points.columns.length === 0) return ["shape"];
  // One line that is no JSON can only be typed pairs.
  const isPairs = !kept && !/^\s*[[{]|[\r\n]/.test(text);
  const table = isPairs ? { columns: [] } : await readAs.table(upload);
  const hasNumbers = table.columns.length > 0 || points.columns.length > 1;
  if (!hasNumbers && !points.source?.count)
    throw points.refusal ?? new Error("It holds no numbers.");
  return kindsOfRows(table, points);
}

/**
 * @param {Upload} upload
 * @param {string} kind
 * @returns {Promise<FileFacts>}
 */
export async function factsOf(upload, kind) {
  if (kind === "image") {
    const { min, max } = (await readAs.image(upload)).inspection ?? {};
    return { isRead: true, needsRange: (min ?? 0) < 0 || (max ?? 1) > 1 || (max ?? 1) < 0.25 };
  }
  if (kind !== "table" && kind !== "points")
    return { isRead: true, isPathData: PATH_DATA.test(upload.text) };
  const { columns, source } = await readAs[kind](upload);
  return { isRead: true, columns, xy: source?.xy };
}
