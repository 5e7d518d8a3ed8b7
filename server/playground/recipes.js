// The row of recipes. The daemon draws their thumbnails.

import { changed, render } from "./api.js";
import { byId, make } from "./dom.js";

/**
 * @import {Values} from "./api.js"
 *
 * @typedef {object} Recipe
 * @property {string} name of its picture in the manual
 * @property {string} title
 * @property {Values} values
 * @property {Values} thumbnail the changes that make it a small PNG
 */

/** @type {{recipe: Recipe, choice: HTMLInputElement, image: HTMLImageElement}[]} */
const tiles = [];
let hasThumbnails = false;

/**
 * @param {Recipe[]} recipes
 * @param {(values: Values) => void} onChoice
 */
export function setUpRecipes(recipes, onChoice) {
  for (const recipe of recipes) {
    const onchange = () => onChoice(recipe.values);
    const choice = make("input", { type: "radio", name: "recipe", value: recipe.name, onchange });
    const image = make("img", { alt: "" });
    byId("recipes").append(make("label", {}, choice, image, recipe.title));
    tiles.push({ recipe, choice, image });
  }
}

/**
 * Checks the recipe that has just these values, if there is one.
 * @param {Values} values
 */
export function markRecipe(values) {
  for (const { recipe, choice } of tiles) {
    const names = Object.keys({ ...recipe.values, ...values });
    choice.checked = names.every((name) => recipe.values[name] === values[name]);
  }
}

/** Once, and one at a time, so that they never fill a small queue ahead of the picture. */
export async function drawThumbnails() {
  if (hasThumbnails) return;
  hasThumbnails = true;
  for (const { recipe, image } of tiles) {
    try {
      const reply = await render(changed(recipe, { ...recipe.thumbnail, frames: "", fps: "" }));
      image.src = URL.createObjectURL(await reply.blob());
    } catch {
      // A daemon with tight limits may refuse one. Its title still serves.
    }
  }
}
