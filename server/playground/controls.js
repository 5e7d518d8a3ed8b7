// A field for each parameter that the daemon lists. The fields are the page's state.

import { byId, make } from "./dom.js";

/**
 * @import {Values} from "./api.js"
 *
 * @typedef {object} Parameter
 * @property {string} name
 * @property {string | null} alias
 * @property {string | null} default
 * @property {string} forms how a value is written, with | between the ways
 * @property {boolean} keyword whether those ways are all plain words
 * @property {string} help
 *
 * @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field
 */

/** @type {Record<string, string[] | undefined>} values to offer, beyond a parameter's forms */
const SUGGESTIONS = {
  colors: [
    "viridis", "magma", "inferno", "plasma", "cividis", "turbo", "twilight", "coolwarm",
    "transparent,white",
  ],
  range: ["-1,1", "1,0"],
  wrap: ["2*pi"],
};

/** @type {Map<string, Field>} */
export const fields = new Map();

/** @param {Parameter} parameter */
function makeMenu({ forms, default: fallback }) {
  // Digits are other spellings of false and true.
  const words = forms.split("|").filter((form) => !/^\d$/.test(form));
  const options = words.map((word) => new Option(word, word === fallback ? "" : word));
  return make("select", {}, ...options);
}

/**
 * @param {Parameter} parameter
 * @param {HTMLElement} box gets the list of suggestions
 */
function makeInput({ name, forms, default: fallback }, box) {
  const words = forms.split("|").filter((form) => /^[a-z\d]+$/.test(form));
  const offers = [...words, ...(SUGGESTIONS[name] ?? [])].map((value) => new Option("", value));
  const input = make("input", {
    placeholder: fallback ?? "",
    inputMode: forms === "N" ? "numeric" : "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  if (offers.length > 0) {
    box.append(make("datalist", { id: `${name}-offers` }, ...offers));
    input.setAttribute("list", `${name}-offers`);
  }
  return input;
}

/** @param {Parameter} parameter */
function addField(parameter) {
  const { name, forms, help } = parameter;
  const box = make("div", {}, make("label", { htmlFor: name }, name));
  const field = parameter.keyword ? makeMenu(parameter) : makeInput(parameter, box);
  Object.assign(field, { id: name, name, title: `${name}=${forms}` });
  field.setAttribute("aria-describedby", `${name}-help`);
  box.append(field, make("small", { id: `${name}-help` }, help));
  (document.querySelector(`[data-parameters~="${name}"]`) ?? byId("other-fields")).append(box);
  return field;
}

/**
 * @param {Parameter[]} parameters
 * @param {() => void} onEdit
 */
export function setUpControls(parameters, onEdit) {
  for (const parameter of parameters) {
    const isLong = parameter.name === "f" || parameter.name === "table";
    const field = isLong ? byId(parameter.name, HTMLTextAreaElement) : addField(parameter);
    field.addEventListener(field instanceof HTMLSelectElement ? "change" : "input", onEdit);
    fields.set(parameter.name, field);
  }
}

/** @returns {Values} */
export function readValues() {
  const filled = [...fields].filter(([, field]) => field.value.trim() !== "");
  return Object.fromEntries(filled.map(([name, field]) => [name, field.value]));
}

/** @param {Field} field */
export function unfold(field) {
  field.closest("details")?.setAttribute("open", "");
}

/**
 * @param {Field} field
 * @param {string} value
 */
function fill(field, value) {
  if (field instanceof HTMLSelectElement) {
    const word = value.trim().toLowerCase();
    field.querySelector(".foreign")?.remove();
    const listed = [...field.options].find((option) => [option.value, option.text].includes(word));
    // A link may hold a word that the menu lacks. It is for the daemon to judge, not to be dropped.
    const option = listed ?? field.appendChild(make("option", { className: "foreign" }, value));
    option.selected = true;
  } else {
    field.value = value;
  }
  if (field.value !== "") unfold(field);
}

/**
 * Sets every field, and unfolds those that are in use.
 * @param {Values} values
 */
export function writeValues(values) {
  for (const [name, field] of fields) fill(field, values[name] ?? "");
}

/**
 * Sets some fields, as if the user had.
 * @param {Values} values
 */
export function amend(values) {
  for (const [name, value] of Object.entries(values)) {
    const field = fields.get(name);
    if (!field) continue;
    fill(field, value);
    field.dispatchEvent(new Event(field instanceof HTMLSelectElement ? "change" : "input"));
  }
}
