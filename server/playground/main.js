// Joins the parts of the playground, and redraws after each edit.

import { load, Problem, useToken } from "./api.js";
import { readValues, setUpControls, writeValues } from "./controls.js";
import { byId } from "./dom.js";
import { showFigures } from "./figures.js";
import { setUpGlossary } from "./glossary.js";
import { linkTo, readLink } from "./link.js";
import { decode, setUpPicture, showPicture } from "./picture.js";
import { showProfile } from "./plot.js";
import { fetchPreview } from "./preview.js";
import { clearProblem, showProblem, unmarkFormula } from "./problem.js";
import { drawThumbnails, markRecipe, setUpRecipes } from "./recipes.js";
import { setUpSharing, showCommand } from "./share.js";
import { forgetTableFile, setUpTable, tableFile } from "./table.js";

/** @import {Job, Values} from "./api.js" */

const MAX_PAUSE_MS = 300;

let latest = new AbortController();
/** A slow picture waits for a pause in the typing; a quick one follows each key. */
let pauseMs = 0;

/** @returns {Job} */
function currentJob() {
  return { values: readValues(), file: tableFile() };
}

/** @param {AbortSignal} signal aborted by the next edit, after which nothing here may show */
async function draw(signal) {
  if (signal.aborted) return;
  const job = currentJob();
  const began = performance.now();
  showCommand(job);
  try {
    const preview = await fetchPreview(job, signal);
    const image = await decode(preview.image, signal);
    clearProblem();
    showProfile(preview.inspection.profile);
    showPicture(image, preview.geometry, `The picture of ${preview.inspection.formula}`);
    showFigures(job, preview);
    document.body.dataset.state = "drawn";
    pauseMs = Math.min((performance.now() - began) / 2, MAX_PAUSE_MS);
  } catch (error) {
    if (signal.aborted) return;
    showProblem(error, job.values);
    if (error instanceof Problem && error.fault.code === "unauthorized") askForToken();
    document.body.dataset.state = "failed";
  }
  history.replaceState(null, "", linkTo(job.values));
  if (byId("access").hidden || document.body.dataset.state === "drawn") drawThumbnails();
}

function redraw() {
  latest.abort();
  latest = new AbortController();
  document.body.dataset.state = "busy";
  unmarkFormula();
  markRecipe(readValues());
  setTimeout(draw, pauseMs, latest.signal);
}

/**
 * @param {Values} values
 * @param {string[]} ignored the parts of a link that are not among them
 */
function open(values, ignored = []) {
  byId("ignored").hidden = ignored.length === 0;
  byId("ignored").textContent = `Unknown or repeated in the link, and left out: ${ignored}`;
  forgetTableFile();
  writeValues(values);
  pauseMs = 0;
  redraw();
}

function askForToken() {
  if (!byId("access").hidden) return;
  byId("access").hidden = false;
  byId("token").focus();
}

function setUpToken() {
  const field = byId("token", HTMLInputElement);
  field.addEventListener("input", () => {
    useToken(field.value);
    redraw();
  });
}

async function start() {
  const [reference, recipes] = await Promise.all([load("reference.json"), load("recipes.json")]);
  setUpToken();
  setUpControls(reference.parameters, redraw);
  setUpTable(reference.max_body_bytes);
  setUpGlossary([...reference.names, ...reference.functions]);
  setUpRecipes(recipes, open);
  setUpPicture();
  setUpSharing(currentJob);
  const openLink = () => {
    const { values, ignored } = readLink(reference.parameters);
    open(Object.keys(values).length > 0 ? values : recipes[0].values, ignored);
  };
  addEventListener("hashchange", openLink);
  openLink();
}

start().catch(showProblem);
