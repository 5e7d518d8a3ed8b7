// Takes in what is dropped, pasted or chosen. What cannot be used changes nothing.

import { messageOf } from "../daemon/api.js";
import { whileBusy } from "../daemon/drawing.js";
import { firstPicture, kindsOf, withSource } from "../model/first_picture.js";
import { currentJob, edit, onChange } from "../model/state.js";
import { fromBytes, fromText } from "../model/upload.js";
import { grouped } from "../text/numbers.js";
import { button, byId } from "./dom.js";

/**
 * @import {Job} from "../model/job.js"
 * @import {Upload} from "../model/upload.js"
 */

/** @type {Record<string, string>} */
const NOUNS = { table: "a table", points: "points", shape: "a shape", mask: "a mask" };

let maxBytes = Infinity;

/**
 * It stays until the next change.
 * @param {(Node | string)[]} parts
 */
export function tell(...parts) {
  byId("intake").replaceChildren(...parts);
}

/**
 * Draws an upload as the first of `kinds`, and asks whether it is not the second.
 * @param {Upload} upload
 * @param {string[]} kinds
 * @param {Job} before
 */
async function takeAs(upload, kinds, before = currentJob()) {
  // What a link left out is not in doubt.
  const awaited = kinds.filter((each) => before.uploads[each]?.isMissing);
  const [kind, other] = awaited.length > 0 ? awaited : kinds;
  const what = upload.name || "That";
  if (kind === undefined) {
    const reason = /\.(jpe?g|gif|webp|avif|heic|bmp|tiff?|fits)$/i.test(what)
      ? "must be saved as PNG or npy to serve as a mask"
      : "is not rows of numbers, SVG, path data, GeoJSON, PNG or npy";
    return tell(`${what} ${reason}. Nothing has changed.`);
  }
  const job = await firstPicture(before, kind, upload);
  edit(job);
  if (other)
    return tell(
      `${what} is taken as ${NOUNS[kind]}, but could be ${NOUNS[other]}. Which is it? `,
      ...kinds.map((each) =>
        button(each === "table" ? "A table of radius and value" : "Points at x and y", () =>
          takeAs(upload, [each], before),
        ),
      ),
    );
  if (kind !== "table" && job.values.f !== before.values.f)
    tell(
      `Taken as ${NOUNS[kind]}, with a formula to start from. `,
      button("Keep my formula and settings", () => withSource(before, kind, upload).then(edit)),
    );
}

/**
 * @param {Upload} upload
 * @param {string} [kind] settles whether rows are a table or points
 */
export function take(upload, kind = "") {
  const taking = kindsOf(upload).then((kinds) => {
    const areRows = [kind, kinds[0]].every((each) => each === "table" || each === "points");
    return takeAs(upload, areRows ? [kind] : kinds);
  });
  return whileBusy(taking).catch((error) => tell(messageOf(error)));
}

/**
 * @param {File | undefined} file
 * @param {{isOnDisk: boolean, kind?: string}} origin `kind` settles whether rows are points
 */
export async function takeFile(file, { isOnDisk, kind = "" }) {
  if (!file) return;
  try {
    if (file.size > maxBytes)
      throw new Error(`it is past the limit of ${grouped(maxBytes)} bytes for a request.`);
    if (file.size === 0) throw new Error("it is empty.");
    const upload = fromBytes(new Uint8Array(await file.arrayBuffer()), file.name, isOnDisk);
    await take(upload, kind);
  } catch (error) {
    tell(`${file.name} cannot be used: ${messageOf(error)}`);
  }
}

/**
 * A field takes what is pasted in it, but for the formula, where a file's text has no place.
 * @param {ClipboardEvent} event
 */
function onPaste(event) {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const file = event.clipboardData?.files[0];
  const field = document.activeElement?.closest(":read-write, textarea");
  // A spreadsheet offers a picture of its cells beside their text.
  if (file && (text.trim() === "" || text.trim() === file.name)) {
    event.preventDefault();
    takeFile(file, { isOnDisk: false });
    return;
  }
  const isFileText = /^\s*(<[?!a-z]|[{[])|(\n[-+\d.,;\t eE]+\r?){2}/.test(text);
  if (field ? !(field.id === "f" && isFileText) : !text) return;
  event.preventDefault();
  take(fromText(text));
}

/** @param {number} limit on the size of a request's body */
export function setUpIntake(limit) {
  maxBytes = limit;
  onChange(() => tell());
  document.addEventListener("paste", onPaste);
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") takeFile(event.dataTransfer.files[0], { isOnDisk: true });
    });
  }
}
