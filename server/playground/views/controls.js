// A field for each parameter that the daemon lists, but for the uploads.

import { applies, UPLOADS } from "../model/job.js";
import { set } from "../model/origins.js";
import { currentJob, edit, onChange } from "../model/state.js";
import { byId, make, setText } from "./dom.js";

/**
 * @import {Parameter} from "../daemon/api.js"
 * @import {Job} from "../model/job.js"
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
  view: ["-180,90,180,-90"],
};

const TYPING_PAUSE_MS = 1500;

/** @type {Map<string, Field>} */
const fields = new Map();

/**
 * Reports each edit of a field. Typing is one gesture until it pauses, or replaces a selection.
 * @param {Field} field
 * @param {(gesture?: object) => void} onEdit
 */
export function watch(field, onEdit) {
  if (field instanceof HTMLSelectElement) {
    field.addEventListener("change", () => onEdit());
    return;
  }
  let gesture = { lastMs: -Infinity };
  field.addEventListener("beforeinput", () => {
    if (field.selectionStart !== field.selectionEnd) gesture.lastMs = -Infinity;
  });
  field.addEventListener("input", (event) => {
    const isTyped = event instanceof InputEvent && /Text$|^deleteContent/.test(event.inputType);
    if (!isTyped) return onEdit();
    if (event.timeStamp - gesture.lastMs > TYPING_PAUSE_MS) gesture = { lastMs: 0 };
    gesture.lastMs = event.timeStamp;
    onEdit(gesture);
  });
}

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
  const box = make("div", { id: `${name}-box` }, make("label", { htmlFor: name }, name));
  const field = parameter.keyword ? makeMenu(parameter) : makeInput(parameter, box);
  Object.assign(field, { id: name, name, title: `${name}=${forms}` });
  field.setAttribute("aria-describedby", `${name}-help`);
  box.append(field, make("small", { id: `${name}-help` }, help));
  (document.querySelector(`[data-parameters~="${name}"]`) ?? byId("other-fields")).append(box);
  return field;
}

/** @param {Element} field */
export function unfold(field) {
  field.closest("details")?.setAttribute("open", "");
}

/**
 * A link may hold a word that a menu lacks. It is for the daemon to judge, not to be dropped.
 * @param {HTMLSelectElement} menu
 * @param {string} value
 */
export function choose(menu, value) {
  const word = value.trim().toLowerCase();
  menu.querySelector(".foreign")?.remove();
  const listed = [...menu.options].find((option) => [option.value, option.text].includes(word));
  (listed ?? menu.appendChild(make("option", { className: "foreign" }, value))).selected = true;
}

/**
 * Leaves a field alone that has its value already, so that its caret stays.
 * @param {Job} job
 */
function show(job) {
  for (const [name, field] of fields) {
    const value = job.values[name] ?? "";
    if (name !== "f") byId(`${name}-box`).hidden = !value && !applies(job, name);
    if (value === (field.value.trim() && field.value)) continue;
    if (field instanceof HTMLSelectElement) choose(field, value);
    else setText(field, value);
    if (field.value !== "") unfold(field);
  }
}

/** @param {Parameter[]} parameters */
export function setUpControls(parameters) {
  for (const parameter of parameters.filter(({ name }) => !UPLOADS.includes(name))) {
    const { name } = parameter;
    const field = name === "f" ? byId(name, HTMLTextAreaElement) : addField(parameter);
    watch(field, (gesture) => edit(set(currentJob(), { [name]: field.value }), gesture));
    fields.set(name, field);
  }
  onChange(show);
}
