// Web Mercator. A place is [x, y], each from 0 to 1 across the world, from its north-west corner.

export const MAX_ZOOM = 24;

/**
 * @param {number} lon in degrees
 * @param {number} lat
 */
export function placeAt(lon, lat) {
  const radians = (Math.max(-85, Math.min(lat, 85)) * Math.PI) / 180;
  return [lon / 360 + 0.5, 0.5 - Math.asinh(Math.tan(radians)) / (2 * Math.PI)];
}

/**
 * The value of `tile` that holds a place. The world repeats to the east and the west.
 * @param {number[]} place
 * @param {number} zoom
 */
export function tileAt([x, y], zoom) {
  const count = 2 ** zoom;
  const row = Math.max(0, Math.min(Math.floor(y * count), count - 1));
  return `${zoom}/${Math.floor((x - Math.floor(x)) * count) % count}/${row}`;
}

/** @param {string} tile */
export function centreOf(tile) {
  const [zoom, x, y] = tile.split("/").map(Number);
  return { zoom, centre: [(x + 0.5) / 2 ** zoom, (y + 0.5) / 2 ** zoom] };
}

/**
 * The view that shows these bounds about two tiles wide.
 * @param {number[]} bounds the longitude and latitude of two opposite corners
 */
export function viewOf([left, top, right, bottom]) {
  const [[x0, y0], [x1, y1]] = [placeAt(left, top), placeAt(right, bottom)];
  const span = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0));
  const zoom = Math.max(1, Math.min(Math.floor(1 - Math.log2(span)), 16));
  return { zoom, centre: [(x0 + x1) / 2, (y0 + y1) / 2] };
}
