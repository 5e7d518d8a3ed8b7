// Menus of a table's or the points' columns, which set `columns` and `xy`.

import { onSettled } from "../daemon/drawing.js";
import { readAs } from "../daemon/reading.js";
import { findColumn, splitList } from "../model/job.js";
import { set } from "../model/origins.js";
import { currentJob, edit, onChange } from "../model/state.js";
import { brief } from "../text/numbers.js";
import { choose } from "./controls.js";
import { byId, make } from "./dom.js";

/**
 * @import {Job} from "../model/job.js"
 * @import {Column} from "../daemon/api.js"
 */

/** @type {Record<string, {parameter: string, roles: string[]}>} */
const MENUS = {
  table: { parameter: "columns", roles: ["radius", "value", "value 2", "value 3", "value 4"] },
  points: { parameter: "xy", roles: ["x", "y"] },
};

/**
 * The parameter's value for these choices, of which one has just been made.
 * @param {string} kind
 * @param {string[]} choices one for each role; empty for none
 * @param {Column[]} columns
 */
function listOf(kind, choices, columns) {
  const spare = columns.map(({ number }) => `${number}`).filter((each) => !choices.includes(each));
  if (kind === "points")
    return choices.some(Boolean) ? choices.map((each) => each || spare.shift()).join() : "";
  const [radius, ...values] = choices;
  const chosen = values.filter(Boolean);
  if (chosen.length === 0) return radius && [radius, spare[0]].join();
  // A lone column is values at radius 0, 1, 2, which few files with more columns mean.
  return [radius || spare[0], ...chosen].filter(Boolean).join();
}

/**
 * Three or four values are colours, which table(r) and `colors` would stand in the way of.
 * @param {Job} job
 * @param {string} kind
 * @param {string} list
 */
function withColumns(job, kind, list) {
  const next = set(job, { [MENUS[kind].parameter]: list });
  const makesColours = splitList(list).length > 3 && (job.values.f ?? "table(r)") === "table(r)";
  return makesColours ? set(next, { f: "", colors: "" }) : next;
}

/**
 * @param {string} kind
 * @param {Column[]} columns
 */
function makeMenus(kind, columns) {
  const roles = MENUS[kind].roles.slice(0, columns.length > 1 ? columns.length : 0);
  const menus = roles.map((_, i) =>
    make(
      "select",
      { id: `${kind}-column-${i}` },
      new Option(i < 2 ? "auto" : "none", ""),
      ...columns.map(
        ({ number, name, min, max }) =>
          new Option(`${number}: ${name ?? `${brief(min)} to ${brief(max)}`}`, `${number}`),
      ),
    ),
  );
  const onchange = () => {
    const list = listOf(kind, menus.map((menu) => menu.value), columns);
    edit(withColumns(currentJob(), kind, list));
  };
  byId(`${kind}-columns`).replaceChildren(
    ...menus.map((menu, i) => make("label", { onchange }, roles[i], menu)),
  );
}

/** @type {Record<string, Column[]>} what the menus offer */
const offered = { table: [], points: [] };

/** @param {Job} job */
function showChoices(job) {
  for (const [kind, { parameter }] of Object.entries(MENUS)) {
    const chosen = splitList((job.values[parameter] ?? "").replace(/^\s*auto\s*$/i, ""));
    if (chosen.length === 1) chosen.unshift("");
    byId(`${kind}-columns`).hidden = !job.uploads[kind];
    for (const [i, menu] of byId(`${kind}-columns`).querySelectorAll("select").entries()) {
      const choice = chosen[i] ?? "";
      const name = choice.toLowerCase().replaceAll('"', "");
      const named = /\D/.test(choice) ? findColumn(offered[kind], name) : undefined;
      choose(menu, `${named?.number ?? choice}`);
      // A further value is offered once the one before it is chosen.
      if (menu.parentElement) menu.parentElement.hidden = i > 1 && !chosen[i - 1];
    }
  }
}

/** @param {string} kind */
async function refresh(kind) {
  const upload = currentJob().uploads[kind];
  const columns = (upload && (await readAs[kind](upload).catch(() => {}))?.columns) ?? [];
  const isSame = JSON.stringify(columns) === JSON.stringify(offered[kind]);
  if (isSame || upload !== currentJob().uploads[kind]) return;
  offered[kind] = columns;
  makeMenus(kind, columns);
  showChoices(currentJob());
}

export function setUpColumns() {
  onChange(showChoices);
  onSettled(() => Object.keys(MENUS).forEach(refresh));
}
