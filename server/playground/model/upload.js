// A table, points, a shape or a mask: from a file, typed, or out of a link.

/**
 * @typedef {object} Upload
 * @property {string} key under which the browser keeps it
 * @property {Uint8Array} bytes what the daemon is sent
 * @property {string} text the same for people, with U+FFFD for what is not Unicode; empty if binary
 * @property {boolean} isPlain whether `bytes` is just `text` in UTF-8, which can then stand for it
 * @property {string} name of the file that it came from, or empty
 * @property {boolean} isOnDisk whether that file has just these bytes, so a command can read it
 * @property {boolean} [isMissing] a link left it out, and this browser does not have it
 */

/** Keys sort by age, which is how the old ones are found. */
export function keyAt(time = Date.now()) {
  return time.toString(36).padStart(9, "0");
}

/**
 * A key ends with the FNV-1a hash of the bytes, so a link that leaves them out can still tell them.
 * @param {Uint8Array} bytes
 */
function newKey(bytes) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  return `${keyAt()}${random.toString(36)}-${(hash >>> 0).toString(36)}`;
}

/**
 * Whether an upload is known not to be the one that a link left out.
 * @param {Upload | undefined} awaited
 * @param {Upload} upload
 */
export function isOtherFile(awaited, upload) {
  const hash = awaited?.isMissing ? awaited.key.split("-")[1] : undefined;
  return hash !== undefined && hash !== upload.key.split("-")[1];
}

/**
 * The name of the daemon's own file that an upload stands for, if it does.
 * @param {Upload | undefined} upload
 */
export function keptName(upload) {
  return /^\s*source:(.*\S)\s*$/.exec(upload?.text ?? "")?.[1];
}

/** @param {string} text */
export function fromText(text) {
  return fromBytes(new TextEncoder().encode(text));
}

/**
 * The bytes stay as they are. They are shown as UTF-8, unless a byte-order mark says UTF-16.
 * @param {Uint8Array} bytes
 * @returns {Upload}
 */
export function fromBytes(bytes, name = "", isOnDisk = false) {
  const mark = 256 * bytes[0] + bytes[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  const decoded = new TextDecoder(encoding, { ignoreBOM: encoding === "utf-8" }).decode(bytes);
  const text = decoded.includes("\0") ? "" : decoded;
  const isPlain = encoding === "utf-8" && !/\ufffd|[^\P{Cc}\t\n\r]/u.test(decoded);
  return { key: newKey(bytes), bytes, text, isPlain, name, isOnDisk };
}

/**
 * @param {string} key
 * @returns {Upload}
 */
export function missing(key) {
  return { ...fromText(""), key, isMissing: true };
}

/**
 * A string with one character for each byte, in which offsets count bytes.
 * @param {Uint8Array} bytes
 */
export function toByteString(bytes) {
  let characters = "";
  for (let at = 0; at < bytes.length; at += 8192)
    characters += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return characters;
}

/** @param {string} characters one for each byte */
export function fromByteString(characters) {
  return fromBytes(Uint8Array.from(characters, (character) => character.charCodeAt(0)));
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  return btoa(toByteString(bytes));
}

/**
 * What is not base64 stays as it is, for the daemon to refuse.
 * @param {string} text
 */
export function fromBase64(text) {
  try {
    return fromByteString(atob(text));
  } catch {
    return fromText(text);
  }
}
