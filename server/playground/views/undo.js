// Undo and Redo, by button and by key, and what the history has to say.

import { travel } from "../model/state.js";
import { byId, reveal } from "./dom.js";

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  const letter = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  const isUndo = letter === "z" && !event.shiftKey;
  const isRedo = letter === "z" ? event.shiftKey : letter === "y" && event.ctrlKey;
  // These two fields are no part of the job.
  if (!(isUndo || isRedo) || document.activeElement?.matches("#token, #search")) return;
  event.preventDefault();
  travel(isUndo ? -1 : 1);
}

/** @param {import("../model/state.js").HistoryStatus} status */
export function showHistory({ canUndo, canRedo, warning }) {
  byId("undo", HTMLButtonElement).disabled = !canUndo;
  byId("redo", HTMLButtonElement).disabled = !canRedo;
  Object.assign(byId("warning"), { textContent: warning, hidden: warning === "" });
  if (warning) reveal(byId("warning"));
}

export function setUpUndo() {
  addEventListener("keydown", onShortcut);
  byId("undo").addEventListener("click", () => travel(-1));
  byId("redo").addEventListener("click", () => travel(1));
}
