// The names and functions of formulas: look one up, and put it in at the caret.

import { button, byId, make } from "./dom.js";

/** @param {string} usage a name, or a call such as jn(n,v) */
function insert(usage) {
  const formula = byId("f", HTMLTextAreaElement);
  const { selectionStart: start, selectionEnd: end } = formula;
  const opening = usage.indexOf("(") + 1;
  const selected = formula.value.slice(start, end);
  // A call goes round what is selected, which takes the place of its first argument.
  const text = opening > 0 && selected ? usage.replace(/\(\w+/, () => `(${selected}`) : usage;
  formula.setRangeText(text, start, end, "end");
  if (opening > 0 && !selected) formula.setSelectionRange(start + opening, start + text.length - 1);
  formula.focus();
  formula.dispatchEvent(new Event("input"));
}

/** @param {{usage: string, help: string}[]} terms */
export function setUpGlossary(terms) {
  const glossary = byId("glossary");
  for (const { usage, help } of terms) {
    const inserter = button(usage, () => insert(usage));
    glossary.append(make("div", {}, make("dt", {}, inserter), make("dd", {}, help)));
  }

  const search = byId("search", HTMLInputElement);
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    for (const entry of glossary.querySelectorAll("div"))
      entry.hidden = ![...entry.children].some((part) =>
        part.textContent?.toLowerCase().includes(wanted),
      );
  });
}
