// Numbers as people read them.

/** @param {number | null} value null, as the daemon sends it, for one that is not finite */
export function brief(value, digits = 5) {
  if (value === null) return "–";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const isPlain = size === 0 || (size >= 1e-3 && size < 10 ** Math.max(digits, 6));
  return isPlain ? String(rounded) : rounded.toExponential().replace("+", "");
}

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function byteSize(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999500 ? `${brief(bytes / 1e3, 3)} kB` : `${brief(bytes / 1e6, 3)} MB`;
}
