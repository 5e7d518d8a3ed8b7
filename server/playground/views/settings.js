// Every parameter that is in force, in a row under the formula, each with a way to clear it.

import { chosenValues, cleared } from "../model/origins.js";
import { edit, onChange } from "../model/state.js";
import { byteSize } from "../text/numbers.js";
import { unfold } from "./controls.js";
import { button, byId, make } from "./dom.js";

/**
 * @import {Job} from "../model/job.js"
 * @import {Upload} from "../model/upload.js"
 */

/** @param {Upload} upload */
function summary({ name, text, bytes }) {
  const start = text.slice(0, 200).trim().replace(/\s+/g, " ");
  return name || (start.length > 16 ? `${start.slice(0, 15)}…` : start) || byteSize(bytes.length);
}

/** @param {string} name */
function goTo(name) {
  const field =
    document.getElementById(name) ??
    byId(name === "image" ? "choose-image" : "choose-source", HTMLElement);
  unfold(field);
  field.focus();
}

/**
 * @param {Job} job
 * @param {string[]} names
 */
function clear(job, ...names) {
  edit(cleared(job, ...names));
  // The button that had the focus is gone.
  byId("settings").focus({ preventScroll: true });
}

/** @param {Job} job */
function show(job) {
  const settings = [
    ...Object.entries(job.uploads).map(([name, upload]) => [
      name,
      upload.isMissing ? "missing" : summary(upload),
    ]),
    ...Object.entries(job.values).filter(([name]) => name !== "f" && name !== "width"),
  ];
  const items = settings.map(([name, value]) => {
    const title = `${name}=${value}`;
    const setting = button(title, () => goTo(name));
    const isGuess = job.origins && name in job.values && !(name in chosenValues(job.origins));
    setting.title = isGuess ? `${title}, chosen by the page for this file` : title;
    const remover = Object.assign(button("×", () => clear(job, name)), {
      id: `clear-${name}`,
      ariaLabel: `Clear ${name}`,
    });
    return make("span", { className: isGuess ? "guess" : "" }, setting, remover);
  });
  const all = button("Clear all", () => clear(job, ...settings.map(([name]) => name)));
  all.id = "clear-all";
  byId("settings").replaceChildren(...items, items.length > 1 ? all : "");
}

export function setUpSettings() {
  onChange(show);
}
