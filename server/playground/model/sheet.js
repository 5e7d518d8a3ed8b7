// Cuts rows of text into cells. It is enough for a first guess at a file and for editing plain
// points, and is no judge: only the daemon knows every way in which a table is saved.

/**
 * @typedef {object} Sheet
 * @property {string[]} lines
 * @property {string} separator between cells
 * @property {boolean} isOneLine typed as pairs, each of which is a line here
 * @property {string[]} names of the columns, in lower case; empty where there is none
 * @property {number[]} numeric the columns that hold numbers, from 0
 * @property {{line: number, cells: string[]}[]} rows those with numbers
 */

const COMMENT = /^\s*(#|%|\/\/)/;
const MODEL_ROWS = 100;

/** @param {string | undefined} cell */
export function numberIn(cell = "") {
  const text = cell.replaceAll('"', "").trim().replace(",", ".");
  return /^[-+]?\.?\d/.test(text) ? Number(text) : NaN;
}

/**
 * A JSON array of rows or of objects, as lines with commas.
 * @param {string} text
 */
function linesOfJson(text) {
  try {
    /** @type {Record<string, unknown>[]} */
    const rows = JSON.parse(text).map((/** @type {unknown} */ row) =>
      typeof row === "object" ? row : [row],
    );
    const keys = [...new Set(rows.flatMap(Object.keys))];
    const cell = (/** @type {unknown} */ value) =>
      /[",\n]/.test(`${value}`) ? `"${`${value}`.replaceAll('"', '""')}"` : `${value ?? ""}`;
    const lines = rows.map((row) => keys.map((key) => cell(row[key])).join());
    return Array.isArray(rows[0]) ? lines : [keys.map(cell).join() || "x,y", ...lines];
  } catch {
    return undefined;
  }
}

/**
 * @param {string} line
 * @param {string} separator
 */
function cut(line, separator) {
  if (separator === " ") return line.trim().split(/\s+/);
  /** @type {string[]} */
  const cells = [];
  let isQuoted = false;
  for (const piece of line.split(separator)) {
    if (isQuoted) cells[cells.length - 1] += separator + piece;
    else cells.push(piece);
    if (piece.split('"').length % 2 === 0) isQuoted = !isQuoted;
  }
  return cells;
}

/**
 * @param {string} text
 * @returns {Sheet}
 */
export function readSheet(text) {
  const json = /^\s*\[/.test(text) ? linesOfJson(text) : undefined;
  const isOneLine = !json && !text.includes("\n");
  const pairs = () => text.replace(/\s*,\s*/g, ",").split(/[;\s]+/).filter(Boolean);
  const lines = json ?? (isOneLine ? pairs() : text.trimEnd().split(/\r?\n/));
  const filled = [...lines.keys()].filter((i) => lines[i].trim() && !COMMENT.test(lines[i]));
  const withDigits = filled.filter((i) => /^[^a-z]*$|\d[\s,;|]+[-+.]?\d/i.test(lines[i]));
  const typical = lines[withDigits[withDigits.length >> 1] ?? filled.at(-1)] ?? "";
  const marks = ["\t", ";", "|", ...(/\d +[-+.]?\d/.test(typical) ? [] : [","])];
  const separator = marks.find((each) => typical.includes(each)) ?? " ";

  const numbersOf = (/** @type {string[]} */ cells) =>
    [...cells.keys()].filter((column) => Number.isFinite(numberIn(cells[column])));
  // One row alone may have an empty cell.
  const middle = withDigits.slice(withDigits.length >> 1).slice(0, MODEL_ROWS);
  const model = middle
    .map((line) => cut(lines[line], separator))
    .reduce((a, b) => (numbersOf(b).length > numbersOf(a).length ? b : a), cut(typical, separator));
  const numeric = numbersOf(model);
  const rows = filled
    .map((line) => ({ line, cells: cut(lines[line], separator) }))
    .filter(({ cells }) => numbersOf(cells).length >= (numeric.length > 1 ? 2 : 1));

  const header = lines.slice(0, rows[0]?.line).filter((line) => line.trim()).at(-1) ?? "";
  const names = cut(header.replace(COMMENT, ""), separator).map((name) =>
    name.replaceAll('"', "").trim().toLowerCase(),
  );
  // R leaves out the name of its first column.
  if (names.length === model.length - 1) names.unshift("");
  return { lines, separator, isOneLine, names, numeric, rows };
}

/**
 * Which of the names this is, with or without its unit; or -1.
 * @param {string[]} names in lower case
 * @param {string[]} wanted spellings, the likeliest first
 */
export function findName(names, ...wanted) {
  const bare = names.map((name) => name.replace(/[\s_]*[([/].*|[ _](px|[nuµcmk]?m|deg)$/, ""));
  const found = wanted.flatMap((name) => [names.indexOf(name), bare.indexOf(name)]);
  return found.find((column) => column >= 0) ?? -1;
}
