// Takes in what is dropped, pasted or chosen. What cannot be used changes nothing.

import { isTransient, messageOf } from "../daemon/api.js";
import { whileBusy } from "../daemon/drawing.js";
import { factsOf, kindsOf } from "../daemon/recognize.js";
import { RASTERS } from "../model/job.js";
import { withFile, withoutStarter } from "../model/origins.js";
import { beginEdit, currentJob, edit, onChange } from "../model/state.js";
import { fromBytes, fromText, isOtherFile, keptName } from "../model/upload.js";
import { grouped } from "../text/numbers.js";
import { button, byId, reveal } from "./dom.js";

/**
 * @import {Job} from "../model/job.js"
 * @import {Upload} from "../model/upload.js"
 */

/** @type {Record<string, {noun: string, answer: string}>} */
const KINDS = {
  table: { noun: "a table", answer: "A table of radius and value" },
  points: { noun: "points", answer: "Points at x and y" },
  shape: { noun: "a shape", answer: "A shape" },
  mask: { noun: "a mask", answer: "A mask" },
  labels: { noun: "labels", answer: "Labels of objects" },
  image: { noun: "an image", answer: "An image for the formula" },
};
const ACCEPTED = "rows of numbers, SVG, path data, GeoJSON, PNG, TIFF, JPEG, BMP or npy";

let maxBytes = Infinity;

/** @param {Upload} upload */
function labelOf(upload) {
  return upload.name || (keptName(upload) ?? "That");
}

/**
 * It stays until the next change.
 * @param {(Node | string)[]} parts
 */
export function tell(...parts) {
  byId("intake").replaceChildren(...parts);
  if (parts.length > 0) reveal(byId("verdict"));
}

/**
 * Draws an upload as `kind`, and asks whether it is not one of the other `kinds`.
 * @param {Upload} upload
 * @param {string} kind
 * @param {string[]} kinds
 * @param {() => boolean} isLatest
 * @param {Job} [earlier] the job to add it to, if that is not the current one
 */
async function takeAs(upload, kind, kinds, isLatest, earlier) {
  const facts = await factsOf(upload, kind);
  if (!isLatest()) return;
  const before = earlier ?? currentJob();
  // A file that is sent to the image's own panel is meant to go with the source.
  const joinsSource = kind === "image" && kinds.length === 0 && !earlier;
  const job = withFile(before, kind, upload, { ...facts, joinsSource });
  edit(job);
  const what = labelOf(upload);
  if (isOtherFile(before.uploads[kind], upload))
    return tell(`${what} is not the file that this link was made with, so the picture may differ.`);

  const { recipe, user } = job.origins?.aside ?? {};
  const keep = button("Keep my formula and settings", () => edit(withoutStarter(currentJob())));
  const offer = kind !== "table" && job.origins?.starter && (user?.f || recipe?.f) ? [keep] : [];
  const others = kinds.filter((each) => each !== kind).map((each) => KINDS[each].noun);
  const answers = kinds.map((each) =>
    button(KINDS[each].answer, () => report(what, takeAs(upload, each, [], beginEdit(), before))),
  );
  const taken = `${what} is taken as ${KINDS[kind].noun}`;
  if (others.length > 0)
    tell(`${taken}, but could be ${others.join(" or ")}. Which is it? `, ...answers, ...offer);
  else if (offer.length > 0) tell(`${taken}, with a formula to start from. `, ...offer);
  else reveal(byId("verdict"));
}

/**
 * @param {string} what
 * @param {Promise<void>} taking
 */
function report(what, taking) {
  return whileBusy(taking).catch((error) => {
    const remedy = isTransient(error) ? "Try it again." : `The page takes ${ACCEPTED}.`;
    tell(`${what} cannot be used, and nothing has changed. ${messageOf(error)} ${remedy}`);
  });
}

/**
 * @param {Upload} upload
 * @param {string} wanted the kind to take it as, if it can be that
 * @param {() => boolean} isLatest
 */
async function recognize(upload, wanted, isLatest) {
  const kinds = await kindsOf(upload);
  const family = [["table", "points"], RASTERS].find((each) => each.includes(kinds[0])) ?? [];
  const possible = [...kinds, ...family];
  // What a link left out is not in doubt.
  const awaited = possible.find((each) => currentJob().uploads[each]?.isMissing);
  const settled = possible.includes(wanted) ? wanted : awaited;
  await takeAs(upload, settled ?? kinds[0], settled ? [] : kinds, isLatest);
}

/**
 * @param {Upload} upload
 * @param {string} [wanted] the kind to take it as, if it can be that
 */
export function take(upload, wanted = "") {
  return report(labelOf(upload), recognize(upload, wanted, beginEdit()));
}

/**
 * Takes the first file, and offers the others.
 * @param {File[]} files
 * @param {{isOnDisk: boolean, kind?: string}} origin
 */
export async function takeFiles([file, ...others], origin) {
  if (!file) return;
  const isLatest = beginEdit();
  const taking = async () => {
    if (file.size > maxBytes)
      throw new Error(`It is past this daemon's --max-body of ${grouped(maxBytes)} bytes.`);
    if (file.size === 0) throw new Error("It is empty.");
    const upload = fromBytes(new Uint8Array(await file.arrayBuffer()), file.name, origin.isOnDisk);
    await recognize(upload, origin.kind ?? "", isLatest);
  };
  await report(file.name, taking());
  if (others.length === 0 || !isLatest()) return;
  const offers = others.slice(0, 8).map((next) => {
    const rest = [next, ...others.filter((each) => each !== next)];
    return button(`Take ${next.name}`, () => takeFiles(rest, origin));
  });
  const note = ` Files are taken one at a time, and that was ${file.name}. `;
  tell(...byId("intake").childNodes, note, ...offers);
}

/**
 * A field takes what is pasted in it, but for the formula, where a file's text has no place.
 * @param {ClipboardEvent} event
 */
function onPaste(event) {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const files = [...(event.clipboardData?.files ?? [])];
  const field = document.activeElement?.closest(":read-write, textarea");
  // A spreadsheet offers a picture of its cells beside their text.
  if (files.length > 0 && (text.trim() === "" || text.trim() === files[0].name)) {
    event.preventDefault();
    takeFiles(files, { isOnDisk: false });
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
      if (type === "drop") takeFiles([...event.dataTransfer.files], { isOnDisk: true });
    });
  }
}
