// Ways to take the picture away: a command, a program, a link, or the file.

import { hasToken, messageOf, render } from "../daemon/api.js";
import { uses } from "../model/job.js";
import { linkTo, omissions } from "../model/link.js";
import { currentJob, onChange } from "../model/state.js";
import { curlCommand, layerUrl, pythonProgram } from "../text/commands.js";
import { button, byId, reveal, save } from "./dom.js";

/** @import {Job} from "../model/job.js" */

/** Uploads that a command spells out can make it too long to lay out after each key. */
const MAX_SHOWN_BYTES = 100000;

const status = byId("share-status");

function chosenWay() {
  return byId("ways").querySelector(":checked")?.getAttribute("value");
}

function textToCopy() {
  if (chosenWay() === "link") return linkTo(currentJob());
  const write = { python: pythonProgram, layer: layerUrl }[chosenWay() ?? ""] ?? curlCommand;
  return write(currentJob(), new URL("v1/render", location.href).href, hasToken());
}

/**
 * An upload that was pasted or edited here is in no file yet.
 * @param {string} kind
 */
function omissionCaveat(kind) {
  const { bytes, name, text, isOnDisk, isMissing } = currentJob().uploads[kind];
  const start = `The link leaves out the ${kind}: too large.`;
  if (isMissing || isOnDisk) return [`${start} Send ${name || "that file"} along with it.`];
  const fileName = name || `${kind}.${text ? "txt" : "png"}`;
  const file = () => new Blob([/** @type {BlobPart} */ (bytes)]);
  const saver = button(`Save ${fileName}`, () => save(file(), fileName));
  return [`${start} Save it, and send that file along.`, saver];
}

/** @param {string} [news] goes before the caveats */
function showStatus(news = "") {
  status.replaceChildren(...[news, ...caveats()].filter(Boolean).flatMap((part) => [part, " "]));
  if (news) reveal(status);
}

/** What whoever uses that text has to know. */
function caveats() {
  const job = currentJob();
  if (chosenWay() === "link") return omissions(job).flatMap(omissionCaveat);
  if (chosenWay() === "layer")
    return [
      textToCopy() ? "" : "For a layer, put that file in the daemon's --sources, and pick it here.",
      hasToken() ? "A map sends no token, so sign this address with radiald sign." : "",
    ];
  const files = Object.values(job.uploads).flatMap(({ isOnDisk, name }) => (isOnDisk ? name : []));
  return [
    files.length > 0 ? `Run it in the folder of ${files.join(" and ")}.` : "",
    hasToken() ? "Set RADIALD_TOKEN first." : "",
  ];
}

export function showCommand() {
  const uploads = chosenWay() === "link" ? [] : Object.values(currentJob().uploads);
  const isMissing = uploads.some((upload) => upload.isMissing);
  const isLong = uploads.some(({ isOnDisk, bytes }) => !isOnDisk && bytes.length > MAX_SHOWN_BYTES);
  const excuse = isMissing ? "# An upload is missing." : "# Too long to show. Copy gives it whole.";
  const text = isMissing || (isLong && chosenWay() !== "layer") ? excuse : textToCopy();
  byId("command").textContent = text;
  byId("copy", HTMLButtonElement).disabled = isMissing || text === "";
  showStatus();
}

/**
 * Over plain HTTP, only localhost has navigator.clipboard.
 * @param {string} text
 */
function copyByEvent(text) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  getSelection()?.selectAllChildren(byId("command"));
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return isCopied;
}

async function copy() {
  const text = textToCopy();
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    isCopied = copyByEvent(text);
  }
  showStatus(isCopied ? "Copied." : "Selected: now copy it.");
}

/** Asks for the file anew, since the picture may only stand in for it. */
async function download() {
  const trigger = byId("download", HTMLButtonElement);
  if (trigger.ariaBusy === "true") return;
  trigger.ariaBusy = "true";
  status.textContent = "Rendering the file…";
  try {
    const { headers, file } = await render(currentJob());
    const name = /filename="(.*)"/.exec(headers.get("Content-Disposition") ?? "")?.[1];
    save(file, name ?? "radial");
    status.textContent = `Saved as ${name}.`;
  } catch (error) {
    status.textContent = `Not saved. ${messageOf(error)}`;
  } finally {
    trigger.ariaBusy = "false";
  }
}

/**
 * A map is taken away as a layer, unless the user then chooses another way.
 * @param {Job} job
 */
function offerLayer(job) {
  const [way, isMap] = [byId("layer-way"), uses(job, "tile")];
  if (way.hidden !== isMap) return;
  way.hidden = !isMap;
  const choice = (isMap ? way : byId("ways")).querySelector("input");
  if (choice && (isMap || chosenWay() === "layer")) choice.checked = true;
}

export function setUpSharing() {
  onChange(offerLayer);
  onChange(showCommand);
  byId("ways").addEventListener("change", showCommand);
  byId("copy").addEventListener("click", copy);
  byId("download").addEventListener("click", download);
}
