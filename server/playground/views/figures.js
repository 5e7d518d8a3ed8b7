// The figures and notices that go with a picture.

import { onPreview } from "../daemon/drawing.js";
import { hasChannels, rangeOf } from "../daemon/preview.js";
import { holdsFloats, keyword, uses } from "../model/job.js";
import { set } from "../model/origins.js";
import { currentJob, edit } from "../model/state.js";
import { brief, byteSize, counted } from "../text/numbers.js";
import { button, byId, notice } from "./dom.js";
import { showProfile } from "./plot.js";

/** @import {Preview} from "../daemon/preview.js" */

/** @param {number} count */
function pixelsAre(count) {
  return `${counted(count, "pixel")} ${count === 1 ? "is" : "are"}`;
}

/** @param {Preview} preview */
function clippingNotice({ job, inspection: { clipped, min, max } }) {
  const range = uses(job, "window") ? `${min},${max}` : "auto";
  const canMend = min !== max && keyword(job, "range") !== range;
  return notice(
    `${pixelsAre(clipped)} clipped. `,
    canMend ? button("Fit the range", () => edit(set(currentJob(), { range }))) : "",
  );
}

/** @param {Preview} preview */
function notices(preview) {
  const { clipped, nan, center_estimated: isEstimated } = preview.inspection;
  const estimated =
    "The formula is NaN at the centre, so that pixel was estimated just beside it. " +
    "To choose its value, write r==0 ? VALUE : …";
  // Such a field is meant to be clipped, and another range would move its outline.
  const isMultiChannel = /\bmt?sdf\(/i.test(preview.inspection.formula);
  return [
    clipped > 0 && !isMultiChannel ? clippingNotice(preview) : "",
    nan > 0 ? notice(`${pixelsAre(nan)} NaN, shown as the lowest level.`) : "",
    isEstimated ? notice(estimated) : "",
  ];
}

/**
 * How the file differs from the values that the plot and the figures describe.
 * @param {Preview} preview
 */
function storage({ job, inspection }) {
  const { wrap, levels, depth = "8" } = job.values;
  const top = Number(levels ?? 2 ** Number(depth)) - 1;
  const as = uses(job, "colors") ? "colours" : `levels 0 to ${top}`;
  const together = hasChannels(inspection) ? " The figures take the three colours together." : "";
  if (uses(job, "wrap")) {
    const held = holdsFloats(job) ? `them modulo ${wrap}` : `each period of ${wrap} as ${as}`;
    return `These are the values before wrap. The file holds ${held}.${together}`;
  }
  if (holdsFloats(job)) return `The file holds these values.${together}`;
  const [low, high] = rangeOf(job, inspection).map((end) => (Number(end) ? brief(+end) : end));
  return `The file holds the values from ${low} to ${high} as ${as}.${together}`;
}

/** @param {Preview} preview */
function show(preview) {
  const { job, inspection, profile, notes, headers, isMeasured } = preview;
  const timings = [...(headers.get("Server-Timing") ?? "").matchAll(/(read|render);dur=([\d.]+)/g)];
  const workMs = timings.reduce((sum, timing) => sum + Number(timing[2]), 0);
  const bytes = Number(headers.get("Content-Length"));
  const texts = {
    reading: `Read as ${inspection.formula}`,
    "facts-name": uses(job, "wrap") ? "Values before wrap" : "Values",
    course: profile.row === undefined ? "from the centre to the right" : `along row ${profile.row}`,
    least: brief(inspection.min),
    greatest: brief(inspection.max),
    sum: brief(inspection.sum),
    time: isMeasured && timings.length > 0 ? `${brief(workMs, 3)} ms` : "–",
    bytes: isMeasured && bytes > 0 ? byteSize(bytes) : "–",
    backend: headers.get("Radial-Backend") ?? "–",
    storage: storage(preview),
    "stand-in": notes.join(" "),
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  byId("stand-in").hidden = notes.length === 0;
  byId("notices").replaceChildren(...notices(preview));
  showProfile(profile);
}

export function setUpFigures() {
  onPreview(show);
}
