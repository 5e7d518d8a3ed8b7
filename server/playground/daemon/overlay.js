// The source, to lay over the picture. The daemon draws it, so it shows how the source was read,
// and an uploaded SVG never enters the page.

import { changed, without } from "../model/job.js";
import { windowOf } from "./geometry.js";
import { ofSource } from "./values.js";

/**
 * @import {Source} from "./api.js"
 * @import {Geometry} from "./geometry.js"
 * @import {Job} from "../model/job.js"
 */

/** About the size of the picture on a screen, to which lines and dots are scaled. */
const SCREEN_SIDE = 512;
const MAX_CANVAS = 2 ** 24;

/**
 * Cyan with a dark rim, which shows on any picture. What is inside is tinted.
 * @param {Source} source
 * @param {number} unit pixels of the overlay to one of the screen
 */
function formula({ kind, count }, unit) {
  // The more points, the smaller their dots.
  const radius = unit * (kind === "points" ? Math.min(3.5, 60 / Math.sqrt(count)) : 0.8);
  const rim = radius + Math.min(unit, radius);
  return (
    `core=saturate(${radius + 0.5}-r); rim=saturate(${rim + 0.5}-r); ` +
    "lit=max(core, (d<0)*(1-rim)); rgba(0.1*lit, 0.9*lit, lit, max(rim, 0.25*(d<0)))"
  );
}

/**
 * A small picture is shown enlarged, so its overlay is drawn on a finer canvas.
 * @param {Job} job
 * @param {Source} source
 * @param {Geometry} geometry
 */
export function overlayOf(job, source, geometry) {
  const [x, y] = geometry;
  const side = Math.max(x.count, y.count);
  const most = Math.floor(MAX_CANVAS / Math.max(x.canvas, y.canvas));
  const zoom = Math.min(Math.ceil(SCREEN_SIDE / side), most);
  const f = formula(source, (zoom * side) / SCREEN_SIDE);
  return changed(without(ofSource(job, f, geometry), "pitch", "edge", "crs"), {
    width: String(zoom * x.canvas),
    height: String(zoom * y.canvas),
    margin: String(zoom * Number(job.values.margin ?? 0)),
    window: windowOf(geometry).map((pixels) => zoom * pixels).join(),
    view: source.view?.join() ?? "",
  });
}
