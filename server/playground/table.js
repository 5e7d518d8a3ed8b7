// Takes a table from a file that is dropped or chosen.

import { amend } from "./controls.js";
import { byId } from "./dom.js";
import { byteSize, grouped } from "./numbers.js";
import { showProblem } from "./problem.js";

const label = byId("table-file");
const invitation = label.textContent;
const rows = byId("table", HTMLTextAreaElement);
const formula = byId("f", HTMLTextAreaElement);

/** @type {File | undefined} until its text is edited */
let source;

export function tableFile() {
  return source;
}

export function forgetTableFile() {
  source = undefined;
  label.textContent = invitation;
}

/**
 * Unlike Blob.text(), a FileReader knows UTF-16 by its byte-order mark.
 * @param {Blob} file
 * @returns {Promise<string>}
 */
function readText(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

/**
 * @param {File} file
 * @param {number} maxBytes
 */
async function take(file, maxBytes) {
  if (file.size > maxBytes)
    throw new Error(`${file.name} is past the limit of ${grouped(maxBytes)} bytes for a request.`);
  // A copy, since the browser refuses to send a file that has been saved again meanwhile.
  const copy = new File([await file.arrayBuffer()], file.name);
  const table = await readText(copy);
  if (table.trim() === "") throw new Error(`${file.name} is empty.`);
  amend(/table\s*\(/i.test(formula.value) ? { table } : { table, f: "table(r)" });
  source = copy;
  label.textContent = `${file.name}, ${byteSize(file.size)}`;
}

/** @param {DragEvent} event */
function carriesFile(event) {
  return event.dataTransfer?.types.includes("Files") ?? false;
}

/** @param {number} maxBytes */
export function setUpTable(maxBytes) {
  const picker = byId("table-picker", HTMLInputElement);
  const takeFirst = (/** @type {FileList | null | undefined} */ files) =>
    files?.[0] && take(files[0], maxBytes).catch(showProblem);

  rows.addEventListener("input", forgetTableFile);
  byId("choose-table").addEventListener("click", () => picker.click());
  byId("remove-table").addEventListener("click", () => {
    const f = formula.value === "table(r)" ? "1-u" : formula.value;
    amend({ table: "", columns: "", interp: "", f });
  });
  picker.addEventListener("change", async () => {
    await takeFirst(picker.files);
    picker.value = "";
  });

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!carriesFile(event)) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") takeFirst(event.dataTransfer?.files);
    });
  }
}
