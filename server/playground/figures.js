// The figures and notices that go with a picture.

import { keyword } from "./api.js";
import { amend } from "./controls.js";
import { button, byId, notice } from "./dom.js";
import { brief, byteSize, grouped } from "./numbers.js";

/**
 * @import {Inspection, Job} from "./api.js"
 * @import {Preview} from "./preview.js"
 */

/** @param {number} count */
function pixelsAre(count) {
  return count === 1 ? "1 pixel is" : `${grouped(count)} pixels are`;
}

/**
 * @param {Job} job
 * @param {Inspection} inspection
 */
function clippingNotice(job, { clipped, min, max }) {
  const isWhole = ["", "all"].includes(keyword(job, "window"));
  const range = isWhole ? "auto" : `${min},${max}`;
  const canMend = min !== max && keyword(job, "range") !== range;
  return notice(
    `${pixelsAre(clipped)} clipped. `,
    canMend ? button("Fit the range", () => amend({ range })) : "",
  );
}

/**
 * @param {Job} job
 * @param {Preview} preview
 */
export function showFigures(job, { inspection, notes, headers, isMeasured }) {
  const renderMs = Number(/render;dur=([\d.]+)/.exec(headers.get("Server-Timing") ?? "")?.[1]);
  const bytes = Number(headers.get("Content-Length"));
  const texts = {
    reading: `Read as ${inspection.formula}`,
    least: brief(inspection.min),
    greatest: brief(inspection.max),
    sum: brief(inspection.sum),
    time: isMeasured && renderMs >= 0 ? `${brief(renderMs, 3)} ms` : "–",
    bytes: isMeasured && bytes > 0 ? byteSize(bytes) : "–",
    backend: headers.get("Radial-Backend") ?? "–",
    "stand-in": notes.join(" "),
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  byId("stand-in").hidden = notes.length === 0;

  const { clipped, nan } = inspection;
  byId("notices").replaceChildren(
    clipped > 0 ? clippingNotice(job, inspection) : "",
    nan > 0 ? notice(`${pixelsAre(nan)} NaN, shown as the lowest level.`) : "",
  );
}
