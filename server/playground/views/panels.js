// The panels of the table and of the source: each upload's text, its file, and how it was read.

import { messageOf } from "../daemon/api.js";
import { onPreview, whileBusy } from "../daemon/drawing.js";
import { factsOf } from "../daemon/recognize.js";
import { RASTERS, sourceOf, UPLOADS } from "../model/job.js";
import { cleared, set, withFile } from "../model/origins.js";
import { beginEdit, currentJob, edit, onChange } from "../model/state.js";
import { fromText, keptName } from "../model/upload.js";
import { brief, byteSize, counted, grouped } from "../text/numbers.js";
import { unfold, watch } from "./controls.js";
import { byId, setText } from "./dom.js";
import { take, takeFiles, tell } from "./intake.js";
import { allowAdding } from "./point_editor.js";
import { exampleOf } from "./recipes.js";

/**
 * @import {Source} from "../daemon/api.js"
 * @import {Job} from "../model/job.js"
 * @import {Upload} from "../model/upload.js"
 */

/** A browser's text box crawls with more. */
const MAX_EDITED_CHARACTERS = 500000;
const EXCERPT_CHARACTERS = 5000;
/** The uploads that are no source, each of which has a panel of its own. */
const EXTRAS = ["table", "image"];
const TEXTS = UPLOADS.filter((name) => !RASTERS.includes(name));

/** @type {Record<string, Upload | undefined>} what each box holds */
const boxed = {};
/** @type {string | undefined} that of the source whose reading is shown */
let readKind;

/** @param {Upload | undefined} upload */
function label(upload) {
  if (!upload || upload.isMissing) return "";
  if (keptName(upload)) return `${keptName(upload)}, kept by the daemon`;
  const excerpt = upload.text.length > MAX_EDITED_CHARACTERS ? ". Only its start is shown." : "";
  return [upload.name, byteSize(upload.bytes.length)].filter(Boolean).join(", ") + excerpt;
}

/** @param {Job} job */
function show(job) {
  const source = sourceOf(job);
  for (const name of TEXTS) {
    const [box, upload] = [byId(name, HTMLTextAreaElement), job.uploads[name]];
    box.hidden = name !== "table" && !upload;
    if (upload === boxed[name]) continue;
    boxed[name] = upload;
    const text = upload?.text ?? "";
    const isLong = text.length > MAX_EDITED_CHARACTERS;
    // Saving the box would replace the bytes that it cannot show.
    box.readOnly = isLong || text.includes("\ufffd");
    setText(box, isLong ? text.slice(0, EXCERPT_CHARACTERS) : text);
    if (upload) unfold(box);
  }
  for (const name of EXTRAS) {
    byId(`${name}-file`).textContent = label(job.uploads[name]);
    byId(`remove-${name}`).hidden = !job.uploads[name];
  }
  byId("source-file").textContent = source ? label(job.uploads[source]) : "";
  byId("no-points").hidden = source !== "points";
  if (source !== readKind) byId("source-reading").textContent = "";
  for (const choice of byId("kinds").querySelectorAll("input"))
    choice.checked = choice.value === (source ?? "");
}

/** @param {Source} source */
function reading({ kind, count, view, width, height, channel, threshold, inside, ...source }) {
  if (kind === "labels") return `Read as ${counted(source.objects, "object")}.`;
  if (!view)
    return (
      `Read as ${grouped(width)} × ${grouped(height)} pixels, with ${grouped(inside)} inside. ` +
      `The outline is where their ${channel} crosses ${brief(threshold)}.`
    );
  const [left, top, right, bottom] = view.map((edge) => brief(edge, 7));
  return (
    `Read as ${counted(count, kind === "points" ? "point" : "segment")}. The view has x from ` +
    `${left} at the left to ${right}, and y from ${top} at the top to ${bottom}.` +
    ((source.background ?? "none") === "none" ? "" : ` Its background is ${source.background}.`)
  );
}

/**
 * What is put in an empty box, or in place of all of its text, is a new file. A box that is emptied
 * keeps its upload, so that the formula and the settings wait for the next one.
 * @param {string} name
 */
function setUpBox(name) {
  const box = byId(name, HTMLTextAreaElement);
  let isReplaced = false;
  box.addEventListener("beforeinput", () => {
    const kept = box.value.slice(0, box.selectionStart) + box.value.slice(box.selectionEnd);
    isReplaced = kept.trim() === "";
  });
  watch(box, async (gesture) => {
    const upload = (boxed[name] = fromText(box.value));
    const isNew = (isReplaced || !currentJob().uploads[name]) && box.value.trim() !== "";
    if (!isNew) return edit(set(currentJob(), {}, { [name]: upload }), gesture);
    // The first keys that are typed tell nothing of the file.
    const facts = gesture ? {} : await whileBusy(factsOf(upload, name)).catch(() => ({}));
    if (upload === boxed[name]) edit(withFile(currentJob(), name, upload, facts), gesture);
  });
}

/**
 * @param {string} panel
 * @param {string} kind what to take its file as, if it can be that
 */
function setUpPicker(panel, kind) {
  const picker = byId(`${panel}-picker`, HTMLInputElement);
  byId(`choose-${panel}`).addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    await takeFiles([...(picker.files ?? [])], { isOnDisk: true, kind });
    picker.value = "";
  });
}

/** @param {string} kind a source, which starts as an example; or empty for the centre */
async function measureTo(kind) {
  const [isLatest, job] = [beginEdit(), currentJob()];
  if (!kind) return edit(cleared(job, sourceOf(job) ?? ""));
  try {
    const example = await whileBusy(exampleOf(kind));
    if (isLatest() && job === currentJob()) take(example, kind);
  } catch (error) {
    show(currentJob());
    tell(messageOf(error));
  }
}

function startFromNoPoints() {
  edit(withFile(currentJob(), "points", fromText("x,y\n"), { isRead: true }));
  allowAdding();
}

export function setUpPanels() {
  onChange(show);
  onPreview(({ inspection: { source } }) => {
    readKind = source?.kind;
    byId("source-reading").textContent = source && reading(source);
  });
  TEXTS.forEach(setUpBox);
  setUpPicker("source", "points");
  for (const name of EXTRAS) {
    setUpPicker(name, name);
    byId(`remove-${name}`).addEventListener("click", () => edit(cleared(currentJob(), name)));
  }
  byId("no-points").addEventListener("click", startFromNoPoints);
  for (const choice of byId("kinds").querySelectorAll("input"))
    choice.addEventListener("change", () => measureTo(choice.value));
}
