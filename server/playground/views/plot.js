// The plot of the values along r, or along a row.

import { brief } from "../text/numbers.js";
import { byId } from "./dom.js";

/**
 * @import {Profile} from "../daemon/preview.js"
 * @typedef {{ticks: {at: number, label: string}[], place: (value: number) => number}} Scale
 */

const plot = byId("plot", SVGSVGElement);
const [LEFT, RIGHT, TOP, BOTTOM] = [54, 352, 8, 148];
const CHANNELS = ["red", "green", "blue", "alpha"];
const marker = shape("line", { class: "marker", y1: TOP, y2: BOTTOM });

/** @type {Scale | undefined} */
let places;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS(plot.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

/**
 * @param {number | null} value
 * @returns {value is number}
 */
function isPlotted(value) {
  return Number.isFinite(value);
}

/**
 * What an axis covers. A flat profile is shown against 0, with its rounding noise unmagnified.
 * @param {(number | null)[]} values
 */
function span(values) {
  const finite = values.filter(isPlotted);
  const size = Math.max(0, ...finite.map(Math.abs));
  if (size < 1e-290) return [0, 1];
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  return high - low > 1e-9 * size ? [low, high] : [Math.min(low, 0), Math.max(high, 0)];
}

/**
 * Spreads the values from `start` to `end`, with ticks at round numbers.
 * @param {(number | null)[]} values
 * @param {number} start
 * @param {number} end
 * @returns {Scale}
 */
function scale(values, start, end) {
  const [low, high] = span(values);
  // Halved, since the span of two doubles can overflow.
  const halfSpan = high / 2 - low / 2;
  const place = (/** @type {number} */ value) =>
    start + (end - start) * ((value / 2 - low / 2) / halfSpan);

  const power = 10 ** Math.floor(Math.log10(halfSpan / 3));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= halfSpan / 3) ?? 10);
  const digits = 3 + Math.ceil(Math.log10(Math.max(-low, high) / step));
  const first = Math.ceil(low / step - 0.02);
  const ticks = Array.from({ length: Math.floor(high / step + 0.02) - first + 1 }, (_, i) => {
    const value = (first + i) * step;
    return { at: place(value), label: brief(value, digits) };
  });
  return { ticks, place };
}

/**
 * The line breaks where a value is not finite.
 * @param {(number | null)[]} positions
 * @param {(number | null)[]} values
 * @param {Scale} across
 * @param {Scale} up
 */
function curve(positions, values, across, up) {
  const points = positions.map((position, i) => {
    const height = values[i];
    if (!isPlotted(position) || !isPlotted(height)) return "";
    return `${across.place(position).toFixed(2)} ${up.place(height).toFixed(2)}`;
  });
  return points.map((point, i) => point && (points[i - 1] ? `L${point}` : `M${point}h0`)).join("");
}

/** @param {Profile} profile */
export function showProfile(profile) {
  const across = (places = scale(profile.places, LEFT, RIGHT));
  const up = scale(profile.channels.flat(), BOTTOM, TOP);
  const name = profile.row === undefined ? "r" : "col";
  const centred = { "text-anchor": "middle" };
  const upright = `translate(6 ${(TOP + BOTTOM) / 2}) rotate(-90)`;
  plot.replaceChildren(
    ...across.ticks.flatMap(({ at, label }) => [
      shape("line", { class: "grid", x1: at, x2: at, y1: TOP, y2: BOTTOM }),
      shape("text", { class: "across", x: at, y: BOTTOM + 14, ...centred }, label),
    ]),
    ...up.ticks.flatMap(({ at, label }) => [
      shape("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: at, y2: at }),
      shape("text", { class: "up", x: LEFT - 6, y: at + 3.5, "text-anchor": "end" }, label),
    ]),
    shape("path", { class: "axis", d: `M${LEFT} ${TOP}V${BOTTOM}H${RIGHT}` }),
    shape("text", { class: "name", x: (LEFT + RIGHT) / 2, y: BOTTOM + 28, ...centred }, name),
    shape("text", { class: "name", transform: upright, ...centred }, "value"),
    ...profile.channels.map((values, i, all) =>
      shape("path", {
        class: all.length > 1 ? `curve ${CHANNELS[i]}` : "curve",
        d: curve(profile.places, values, across, up),
      }),
    ),
  );
}

/** @param {number | undefined} position an r or a column, as the plot has them */
export function markPlace(position) {
  const at = places && position !== undefined ? places.place(position) : Infinity;
  marker.remove();
  if (!(at <= RIGHT)) return;
  marker.setAttribute("transform", `translate(${at})`);
  plot.append(marker);
}
