// Joins the parts of the playground. state.js holds the job, drawing.js fetches its picture, and
// each of the others edits the one or shows the other.

import { load, Problem, useToken } from "./api.js";
import { setUpColumns } from "./columns.js";
import { setUpControls } from "./controls.js";
import { byId } from "./dom.js";
import { onSettled, redraw, setUpDrawing } from "./drawing.js";
import { setUpFigures } from "./figures.js";
import { setUpGlossary } from "./glossary.js";
import { setUpIntake } from "./intake.js";
import { setUpPanels } from "./panels.js";
import { setUpPicture } from "./picture.js";
import { setUpPointEditor } from "./point_editor.js";
import { setUpProbe } from "./probe.js";
import { setUpProblems, showProblem } from "./problem.js";
import { jobOf, setUpRecipes } from "./recipes.js";
import { setUpSettings } from "./settings.js";
import { setUpSharing, showCommand } from "./share.js";
import { currentJob, startHistory } from "./state.js";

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
  setUpToken();
  setUpControls(reference.parameters);
  setUpProblems();
  setUpSettings();
  setUpIntake(reference.max_body_bytes);
  setUpPanels();
  setUpColumns();
  setUpGlossary([...reference.names, ...reference.functions]);
  setUpRecipes(recipes);
  setUpSharing();
  setUpFigures();
  setUpPicture();
  // Before the probe, which leaves alone the keys that have moved a point.
  setUpPointEditor();
  setUpProbe();
  setUpDrawing();
  await startHistory(reference.parameters, await jobOf(recipes[0]));
}

start().catch((error) => showProblem(error, currentJob(), () => location.reload()));
