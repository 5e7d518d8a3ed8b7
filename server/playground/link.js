// The page's state as a link. It lies after the #, so it reaches no server's log.

/**
 * @import {Values} from "./api.js"
 * @import {Parameter} from "./controls.js"
 */

const MAX_TABLE_CHARACTERS = 20000;

/** @param {Values} values */
export function leavesTableOut(values) {
  return (values.table ?? "").length > MAX_TABLE_CHARACTERS;
}

/** @param {Values} values */
export function linkTo(values) {
  const query = new URLSearchParams(values);
  if (leavesTableOut(values)) query.delete("table");
  // With %20 for a space, a + in a link that someone has typed can be a plus.
  const state = String(query).replaceAll("+", "%20");
  return new URL(`#${state}`, location.href).href;
}

/**
 * Reads the page's address, whose names may be spelt in any way that the daemon takes.
 * @param {Parameter[]} parameters
 * @returns {{values: Values, ignored: string[]}}
 */
export function readLink(parameters) {
  /** @type {Values} */
  const values = {};
  const ignored = [];
  for (const [key, value] of new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"))) {
    const spelling = key.trim().toLowerCase();
    const name = parameters.find((each) => [each.name, each.alias].includes(spelling))?.name;
    if (name === undefined || name in values) ignored.push(key);
    // A control character would be hidden here, and then act on the terminal that it is pasted in.
    else values[name] = value.replace(/[^\P{Cc}\t\n\r]/gu, "\ufffd");
  }
  return { values, ignored };
}
