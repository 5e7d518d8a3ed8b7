// The row of recipes. The daemon draws their thumbnails.

import { isTransient, memoized, messageOf, render, untilReady } from "../daemon/api.js";
import { onSettled, whileBusy } from "../daemon/drawing.js";
import { changed, RASTERS, UPLOADS, without } from "../model/job.js";
import { adopted } from "../model/origins.js";
import { beginEdit, currentJob, edit, onChange } from "../model/state.js";
import { fromBytes, fromText } from "../model/upload.js";
import { button, byId, make } from "./dom.js";
import { tell } from "./intake.js";

/**
 * @import {Job, Values} from "../model/job.js"
 *
 * @typedef {object} Recipe
 * @property {string} name of its picture in the manual
 * @property {string} title
 * @property {string} group
 * @property {Values} values with the text of any upload
 * @property {Values} [mask] the request that draws its mask
 * @property {Values} [labels]
 * @property {Values} [image]
 * @property {Values} thumbnail the changes that make it a small PNG
 *
 * @typedef {object} Tile
 * @property {Recipe} recipe
 * @property {HTMLInputElement} choice
 * @property {HTMLImageElement} image
 * @property {boolean} isInSight
 */

/** @type {Tile[]} */
const tiles = [];
/** @type {Set<Tile>} */
const undrawn = new Set();
let canDraw = false;
let isDrawing = false;

export const jobOf = memoized(async (/** @type {Recipe} */ recipe) => {
  const { values } = recipe;
  /** @type {Job} */
  const job = { values: { ...values }, uploads: {} };
  for (const name of UPLOADS.filter((each) => each in values)) {
    job.uploads[name] = fromText(values[name]);
    delete job.values[name];
  }
  for (const name of RASTERS.filter((each) => each in recipe)) {
    const { file } = await render({ values: Reflect.get(recipe, name), uploads: {} });
    job.uploads[name] = fromBytes(new Uint8Array(await file.arrayBuffer()));
  }
  return adopted(job, "recipe");
});

/** @param {string} kind of source */
export async function exampleOf(kind) {
  const [{ recipe }] = tiles.filter((tile) => kind in tile.recipe || kind in tile.recipe.values);
  return (await jobOf(recipe)).uploads[kind];
}

/**
 * Checks the recipe that has just these values, if there is one.
 * @param {Job} job
 */
function markRecipe({ values, uploads, origins }) {
  for (const { recipe, choice } of tiles) {
    const drawn = RASTERS.filter((name) => name in recipe);
    const isSame = (/** @type {string} */ name) =>
      drawn.includes(name)
        ? origins?.files[name]?.isExample
        : recipe.values[name] === (values[name] ?? uploads[name]?.text);
    const names = Object.keys({ ...recipe.values, ...values, ...uploads });
    choice.checked = [...drawn, ...names].every(isSame);
  }
}

/** Those in sight, and one at a time, so that they never fill a queue ahead of the picture. */
async function drawThumbnails() {
  const tile = [...undrawn].find(({ isInSight }) => isInSight);
  if (!tile || isDrawing || !canDraw) return;
  isDrawing = true;
  undrawn.delete(tile);
  try {
    const small = changed(await jobOf(tile.recipe), tile.recipe.thumbnail);
    tile.image.src = URL.createObjectURL((await render(without(small, "frames"))).file);
  } catch (error) {
    // A daemon with tight limits may refuse one for good. Its title still serves.
    if (isTransient(error)) {
      undrawn.add(tile);
      canDraw = false;
      untilReady().then(resumeThumbnails);
    }
  }
  isDrawing = false;
  drawThumbnails();
}

function resumeThumbnails() {
  canDraw = true;
  drawThumbnails();
}

/**
 * A recipe that has to draw its mask first gives way to whatever the user does meanwhile.
 * @param {Recipe} recipe
 */
async function open(recipe) {
  const [isLatest, before] = [beginEdit(), currentJob()];
  try {
    const job = await whileBusy(jobOf(recipe));
    if (isLatest() && currentJob() === before) edit(job);
  } catch (error) {
    markRecipe(currentJob());
    tell(messageOf(error));
  }
}

/** @param {Recipe[]} recipes in the order of their groups */
export function setUpRecipes(recipes) {
  const row = byId("recipes");
  for (const [i, recipe] of recipes.entries()) {
    const onchange = () => open(recipe);
    const choice = make("input", { type: "radio", name: "recipe", value: recipe.name, onchange });
    const tile = { recipe, choice, image: make("img", { alt: "" }), isInSight: false };
    const label = row.appendChild(make("label", {}, choice, tile.image, recipe.title));
    tiles.push(tile);
    undrawn.add(tile);
    new IntersectionObserver((sightings) => {
      tile.isInSight ||= sightings.some((sighting) => sighting.isIntersecting);
      drawThumbnails();
    }).observe(label);
    if (recipe.group === recipes[i - 1]?.group) continue;
    label.className = "first";
    byId("groups").append(button(recipe.group, () => row.scrollTo({ left: label.offsetLeft })));
  }
  onChange(markRecipe);
  onSettled((error) => {
    if (!error || (byId("access").hidden && !isTransient(error))) resumeThumbnails();
    else canDraw = false;
  });
}
