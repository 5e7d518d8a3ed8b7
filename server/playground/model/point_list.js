// Adds, moves and removes points in their own text, and leaves every other cell and line as it is.

import { splitList } from "./job.js";
import { findName, numberIn, readSheet } from "./sheet.js";

/** @import {Sheet} from "./sheet.js" */

/**
 * The columns of x and y, from 0, as the daemon chooses them.
 * @param {Sheet} sheet
 * @param {string} xy that parameter
 */
function positionColumns({ names, numeric }, xy = "auto") {
  const isChosen = xy.trim().toLowerCase() !== "auto";
  const columns = (isChosen ? splitList(xy.toLowerCase()) : ["x", "y"]).map((name) =>
    /^\d+$/.test(name) ? Number(name) - 1 : findName(names, name.replaceAll('"', "")),
  );
  if (isChosen || !columns.includes(-1)) return columns;
  return numeric.length > 0 ? numeric.slice(0, 2) : [0, 1];
}

export class PointList {
  /**
   * @param {string} text
   * @param {string} [xy]
   */
  constructor(text, xy) {
    this.sheet = readSheet(text);
    this.columns = positionColumns(this.sheet, xy);
    const positionOf = (/** @type {{cells: string[]}} */ { cells }) =>
      this.columns.map((column) => numberIn(cells[column]));
    this.rows = this.sheet.rows.filter((row) => positionOf(row).every(Number.isFinite));
    this.positions = this.rows.map(positionOf);
    this.hasDecimalCommas =
      this.sheet.separator !== "," &&
      this.rows.some(({ cells }) => cells.some((cell) => /^-?\d+,\d+$/.test(cell)));
  }

  /**
   * @param {string[]} cells
   * @param {number[]} position
   */
  #line(cells, position) {
    const copy = [...cells];
    for (const [i, column] of this.columns.entries())
      copy[column] = String(position[i]).replace(".", this.hasDecimalCommas ? "," : ".");
    return copy.join(this.sheet.separator);
  }

  /**
   * The text with `count` lines from `at` replaced.
   * @param {number} at
   * @param {number} count
   * @param {string[]} added
   */
  #spliced(at, count, ...added) {
    const lines = [...this.sheet.lines];
    lines.splice(at, count, ...added);
    if (lines.length === 0) return "x,y\n";
    return this.sheet.isOneLine ? lines.join(";") : `${lines.join("\n")}\n`;
  }

  /**
   * @param {number} index
   * @param {number[]} position
   */
  moved(index, position) {
    const { line, cells } = this.rows[index];
    return this.#spliced(line, 1, this.#line(cells, position));
  }

  /**
   * The new point comes last. Its other cells are those of the point before, or else 1.
   * @param {number[]} position
   */
  added(position) {
    const cells = this.rows.at(-1)?.cells ?? this.sheet.names.map(() => "1");
    return this.#spliced(this.sheet.lines.length, 0, this.#line(cells, position));
  }

  /** @param {number} index */
  removed(index) {
    return this.#spliced(this.rows[index].line, 1);
  }
}
