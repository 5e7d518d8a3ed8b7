// Fetches the tiles of the map, and lays them out.

import { render } from "../daemon/api.js";
import { changed } from "../model/job.js";
import { tileAt } from "../model/mercator.js";
import { byId, make } from "./dom.js";

/**
 * @import {Job} from "../model/job.js"
 *
 * @typedef {object} MapView
 * @property {number[]} centre a place of Web Mercator
 * @property {number} zoom which is a fraction only during a pinch
 *
 * @typedef {object} Tile
 * @property {Job} job that all the tiles of one layer share
 * @property {number[]} cell the zoom, the column in the repeating world, and the row
 * @property {HTMLImageElement} image
 * @property {AbortController} [request]
 * @property {boolean} [isDone]
 */

/** In pixels of the screen, whatever the tile's own width. */
export const TILE_SIDE = 256;
const MAX_REQUESTS = 3;

const layer = byId("tiles");
/** @type {Tile[]} all on the page: those of an earlier zoom or job lie below the wanted ones */
let tiles = [];
/** @type {Tile[]} */
let wanted = [];

/** @param {Tile} tile */
function discard({ image, request }) {
  request?.abort();
  URL.revokeObjectURL(image.src);
  image.remove();
}

/** @param {Tile} tile */
async function fetchTile(tile) {
  const [zoom, ...indices] = tile.cell;
  const middle = indices.map((index) => (index + 0.5) / 2 ** zoom);
  const { signal } = (tile.request = new AbortController());
  try {
    const { file } = await render(changed(tile.job, { tile: tileAt(middle, zoom) }), signal);
    tile.image.src = URL.createObjectURL(file);
    await tile.image.decode();
  } catch {
    tile.image.className = "failed";
  }
  tile.isDone = true;
  fetchMore();
}

/** The tiles that are no longer wanted stay until all that cover them have come. */
function fetchMore() {
  const open = wanted.filter((tile) => !tile.isDone);
  for (const tile of tiles.filter((each) => !wanted.includes(each)))
    if (open.length === 0 || !tile.isDone) {
      discard(tile);
      tiles = tiles.filter((each) => each !== tile);
    }
  const room = MAX_REQUESTS - open.filter((tile) => tile.request).length;
  open.filter((tile) => !tile.request).slice(0, Math.max(room, 0)).forEach(fetchTile);
  layer.ariaBusy = String(open.length > 0);
}

/**
 * The cells that can be seen, the nearest to the centre first.
 * @param {MapView} view
 */
function cellsInView({ centre, zoom }) {
  const level = Math.round(zoom);
  const [x, y] = centre.map((share) => share * 2 ** level);
  const side = TILE_SIDE * 2 ** (zoom - level);
  const [across, down] = [layer.clientWidth / 2 / side, layer.clientHeight / 2 / side];
  const cells = [];
  for (let row = Math.max(0, Math.floor(y - down)); row < Math.min(y + down, 2 ** level); row++)
    for (let column = Math.floor(x - across); column < x + across; column++)
      cells.push([level, column, row]);
  const distance = (/** @type {number[]} */ cell) => Math.hypot(cell[1] - x, cell[2] - y);
  return cells.sort((a, b) => distance(a) - distance(b));
}

/**
 * @param {Job | undefined} job none to remove every tile
 * @param {MapView} view
 */
export function showTiles(job, view) {
  wanted = (job ? cellsInView(view) : []).map((cell) => {
    const isSame = (/** @type {Tile} */ tile) => tile.job === job && `${tile.cell}` === `${cell}`;
    const old = tiles.find((tile) => isSame(tile) && !tile.image.className);
    if (old || !job) return /** @type {Tile} */ (old);
    const tile = { job, cell, image: layer.appendChild(make("img", { alt: "" })) };
    tiles.push(tile);
    return tile;
  });
  const world = TILE_SIDE * 2 ** view.zoom;
  const half = [layer.clientWidth / 2, layer.clientHeight / 2];
  for (const tile of tiles) {
    const [zoom, ...indices] = tile.cell;
    const side = world / 2 ** zoom;
    const [left, top] = indices.map((index, i) => index * side - view.centre[i] * world + half[i]);
    const [x, y, width] = [Math.round(left), Math.round(top), Math.ceil(side)];
    const zIndex = Number(wanted.includes(tile));
    Object.assign(tile.image.style, { translate: `${x}px ${y}px`, width: `${width}px`, zIndex });
  }
  fetchMore();
}
