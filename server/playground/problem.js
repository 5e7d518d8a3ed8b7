// Shows an error: the daemon's advice, the field that it blames, and the place within it.

import { Problem } from "./api.js";
import { amend, fields, unfold } from "./controls.js";
import { button, byId, make, notice } from "./dom.js";

/** @import {Fault, Values} from "./api.js" */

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
 * @param {Values} values
 */
function excerpt({ parameter = "", column, line }, values) {
  const text = values[parameter];
  if (text === undefined || parameter === "f") return "";
  if (column) return make("pre", {}, `${parameter} = `, ...marked(text, column));
  if (!line) return "";
  const row = (text.split("\n")[line - 1] ?? "").slice(0, 200);
  return make("pre", {}, `line ${line}: `, make("mark", {}, row));
}

/** Keeps the underlay's text that of the field. */
export function unmarkFormula() {
  // A last line that is empty would otherwise take no room.
  byId("underlay").textContent = `${formula.value}\n`;
}

export function clearProblem() {
  byId("problem").replaceChildren();
  for (const field of fields.values()) field.removeAttribute("aria-invalid");
}

/**
 * @param {unknown} error
 * @param {Values} [values] those that caused it
 */
export function showProblem(error, values = {}) {
  const fault = error instanceof Problem ? error.fault : {};
  const { code, parameter = "", column } = fault;
  const canClear =
    code === "bad_parameter" && parameter in values && !["width", "f"].includes(parameter);
  clearProblem();
  byId("problem").append(
    notice(
      `${error instanceof Error ? error.message : error} `,
      canClear ? button(`Clear ${parameter}`, () => amend({ [parameter]: "" })) : "",
      excerpt(fault, values),
    ),
  );

  const field = fields.get(parameter);
  if (!field) return;
  field.setAttribute("aria-invalid", "true");
  unfold(field);
  if (field === formula && column && values.f === formula.value)
    byId("underlay").replaceChildren(...marked(formula.value, column), "\n");
}
