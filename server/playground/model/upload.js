// A table, points, a shape or a mask: from a file, typed, or out of a link.

/**
 * @typedef {object} Upload
 * @property {string} key under which the browser keeps it
 * @property {Uint8Array} bytes what the daemon is sent
 * @property {string} text the same for people, with \n between lines; empty if it is not text
 * @property {string} name of the file that it came from, or empty
 * @property {boolean} isOnDisk whether that file has just these bytes, so a command can read it
 * @property {boolean} [isMissing] a link left it out, and this browser does not have it
 */

/** Keys sort by age, which is how the old ones are found. */
export function keyAt(time = Date.now()) {
  return time.toString(36).padStart(9, "0");
}

function newKey() {
  return keyAt() + crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
}

/**
 * @param {string} text
 * @returns {Upload}
 */
export function fromText(text, name = "") {
  return { key: newKey(), bytes: new TextEncoder().encode(text), text, name, isOnDisk: false };
}

/**
 * UTF-8, or UTF-16 with its byte-order mark. Undefined for anything else.
 * @param {Uint8Array} bytes
 */
function decodeUnicode(bytes) {
  const mark = 256 * bytes[0] + bytes[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/**
 * Text in no Unicode encoding is taken for Windows-1252. It is sent as UTF-8, since a column's
 * name is sent so too.
 * @param {Uint8Array} bytes
 * @returns {Upload}
 */
export function fromBytes(bytes, name = "", isOnDisk = false) {
  const unicode = decodeUnicode(bytes);
  if (unicode?.includes("\0") ?? bytes.includes(0))
    return { key: newKey(), bytes, text: "", name, isOnDisk };
  // Once it is edited or put in a link, an XML file is UTF-8 whatever its prolog said.
  const text = (unicode ?? new TextDecoder("windows-1252").decode(bytes))
    .replace(/\r\n?/g, "\n")
    .replace(/^(<\?xml[^>]*encoding=["'])(?!utf-8)[\w-]+/i, "$1UTF-8");
  if (unicode === undefined) return fromText(text, name);
  return { key: newKey(), bytes, text, name, isOnDisk };
}

/**
 * @param {string} key
 * @returns {Upload}
 */
export function missing(key) {
  return { ...fromText(""), key, isMissing: true };
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  let characters = "";
  for (let at = 0; at < bytes.length; at += 8192)
    characters += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(characters);
}

/**
 * What is not base64 stays as it is, for the daemon to refuse.
 * @param {string} text
 */
export function fromBase64(text) {
  try {
    return fromBytes(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)));
  } catch {
    return fromText(text);
  }
}
