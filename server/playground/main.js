// Joins the parts of the playground. state.js holds the job, drawing.js fetches its picture, and
// each of the others edits the one or shows the other.

import { load, Problem, useToken } from "./daemon/api.js";
import { onSettled, redraw, setUpDrawing } from "./daemon/drawing.js";
import { currentJob, startHistory } from "./model/state.js";
import { setUpColumns } from "./views/columns.js";
import { setUpControls } from "./views/controls.js";
import { byId } from "./views/dom.js";
import { setUpFieldReader } from "./views/field_reader.js";
import { setUpFigures } from "./views/figures.js";
import { setUpGlossary } from "./views/glossary.js";
import { setUpIntake } from "./views/intake.js";
import { setUpKeptSources } from "./views/kept_sources.js";
import { setUpMap } from "./views/map.js";
import { setUpPanels } from "./views/panels.js";
import { setUpPicture } from "./views/picture.js";
import { setUpPointEditor } from "./views/point_editor.js";
import { setUpProbe } from "./views/probe.js";
import { setUpProblems, showProblem } from "./views/problem.js";
import { jobOf, setUpRecipes } from "./views/recipes.js";
import { setUpSettings } from "./views/settings.js";
import { setUpSharing, showCommand } from "./views/share.js";
import { setUpUndo, showHistory } from "./views/undo.js";

/** The token is no part of the job, and so is in no link, command or history. */
function setUpToken() {
  const field = byId("token", HTMLInputElement);
  field.addEventListener("input", () => {
    useToken(field.value);
    showCommand();
    redraw();
  });
  onSettled((error) => {
    const isRefused = error instanceof Problem && error.fault.code === "unauthorized";
    if (!isRefused || !byId("access").hidden) return;
    byId("access").hidden = false;
    field.focus();
  });
}

async function start() {
  const [reference, recipes] = await Promise.all([load("reference.json"), load("recipes.json")]);
  // `cells` is for the point editor alone: it changes no picture.
  reference.parameters = reference.parameters.filter(
    (/** @type {{name: string}} */ { name }) => name !== "cells",
  );
  setUpToken();
  setUpControls(reference.parameters);
  setUpProblems();
  setUpSettings();
  setUpIntake(reference.max_body_bytes);
  setUpPanels();
  setUpKeptSources();
  setUpColumns();
  setUpGlossary([...reference.names, ...reference.functions]);
  setUpRecipes(recipes);
  setUpSharing();
  setUpFigures();
  setUpPicture();
  // Before the probe, which leaves alone the keys that have moved a point.
  setUpPointEditor();
  setUpProbe();
  setUpFieldReader();
  setUpMap();
  setUpUndo();
  setUpDrawing();
  await startHistory(reference.parameters, await jobOf(recipes[0]), showHistory);
}

start().catch((error) => showProblem(error, currentJob(), () => location.reload()));
