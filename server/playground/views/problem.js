// Shows an error: the daemon's advice, the field that it blames, and the place within it.

import { isTransient, messageOf, Problem } from "../daemon/api.js";
import { readsTable } from "../model/job.js";
import { cleared, set, setForFile } from "../model/origins.js";
import { currentJob, edit, onChange } from "../model/state.js";
import { unfold } from "./controls.js";
import { button, byId, make, notice } from "./dom.js";
import { take } from "./intake.js";

/**
 * @import {Fault} from "../daemon/api.js"
 * @import {Job} from "../model/job.js"
 */

const formula = byId("f", HTMLTextAreaElement);

/**
 * The text in three parts, of which the middle is the marked word or sign.
 * @param {string} text
 * @param {number} column in characters, from 1; may lie just past the end
 */
function marked(text, column) {
  const before = [...text].slice(0, column - 1).join("");
  const rest = text.slice(before.length);
  const token = /^(\p{L}[\p{L}\d_]*|.)/u.exec(rest)?.[0] ?? "";
  return [before, make("mark", {}, token || " "), rest.slice(token.length)];
}

/**
 * What to quote under the advice. The formula needs nothing, being marked where it stands.
 * @param {Fault} fault
 * @param {Job} job
 */
function excerpt({ parameter = "", column, line }, { values, uploads }) {
  if (parameter in values && parameter !== "f" && column)
    return make("pre", {}, `${parameter} = `, ...marked(values[parameter], column));
  const text = uploads[parameter]?.text;
  // The line of a JSON array is the number of its row.
  if (!text || !line || /^\s*\[/.test(text)) return "";
  const start = Math.max(0, (column ?? 0) - 100);
  const row = (text.split(/\r\n?|\n/, line)[line - 1] ?? "").slice(start, start + 200);
  return make("pre", {}, `line ${line}: `, make("mark", {}, row));
}

/**
 * A button for each choice that the daemon offers, and one that leads to the menus of columns.
 * @param {Fault} fault
 * @param {Job} job
 */
function choices({ code = "", choices: offered = [], columns = [], line }, job) {
  const kind = code.replace(/^bad_/, "");
  const buttons = offered.map(({ parameter: name, value }) =>
    button(value ? `Set ${name}=${value}` : `Take it as ${name}`, () => {
      if (!value) return take(job.uploads[kind], name);
      const isOfFile = kind in job.uploads && name !== "range" && name !== "normalize";
      const values = { [name]: value };
      edit(isOfFile ? setForFile(currentJob(), kind, values) : set(currentJob(), values));
    }),
  );
  if (columns.length < 2 || offered.length > 0 || line) return buttons;
  const choose = () => {
    unfold(byId(`${kind}-columns`));
    byId(`${kind}-columns`).querySelector("select")?.focus();
  };
  return kind === "table" || kind === "points" ? [button("Choose the columns", choose)] : [];
}

/**
 * The buttons that would mend a parameter at odds with the rest.
 * @param {Fault} fault
 * @param {Job} job
 */
function remedies({ code, parameter = "" }, job) {
  const isGiven = parameter in job.values || parameter in job.uploads;
  if (code !== "bad_parameter" || !isGiven || ["width", "f"].includes(parameter)) return [];
  const clear = button(`Clear ${parameter}`, () => edit(cleared(currentJob(), parameter)));
  if (parameter !== "table" || readsTable(job)) return [clear];
  return [button("Draw the table", () => edit(set(currentJob(), { f: "table(r)" }))), clear];
}

export function clearProblem() {
  byId("problem").replaceChildren();
  for (const field of document.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
}

/**
 * @param {unknown} error
 * @param {Job} job the one that caused it
 * @param {() => void} retry
 */
export function showProblem(error, job, retry) {
  const fault = error instanceof Problem ? error.fault : {};
  const canRetry = isTransient(error) || (fault.status ?? 0) >= 500;
  const advice = messageOf(error);
  const buttons = canRetry
    ? [button("Retry", retry)]
    : [...remedies(fault, job), ...choices(fault, job)];
  clearProblem();
  byId("problem").append(notice(`${advice} `, ...buttons, excerpt(fault, job)));

  const field = document.querySelector(`main [name="${CSS.escape(fault.parameter ?? "")}"]`);
  if (!field) return;
  field.ariaInvalid = "true";
  unfold(field);
  if (field === formula && fault.column)
    byId("underlay").replaceChildren(...marked(formula.value, fault.column), "\n");
}

/** Call it after setUpControls(), since the underlay copies the formula's field. */
export function setUpProblems() {
  // A last line that is empty would otherwise take no room.
  onChange(() => (byId("underlay").textContent = `${formula.value}\n`));
}
