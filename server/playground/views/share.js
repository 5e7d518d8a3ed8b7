// Ways to take the picture away: a command, a program, a link, or the file.

import { hasToken, messageOf, render } from "../daemon/api.js";
import { linkTo, omissions } from "../model/link.js";
import { currentJob, onChange } from "../model/state.js";
import { curlCommand, pythonProgram } from "../text/commands.js";
import { byId, make } from "./dom.js";

/** Uploads that a command spells out can make it too long to lay out after each key. */
const MAX_SHOWN_BYTES = 100000;

const status = byId("share-status");

function chosenWay() {
  return byId("ways").querySelector(":checked")?.getAttribute("value");
}

function textToCopy() {
  if (chosenWay() === "link") return linkTo(currentJob());
  const write = chosenWay() === "python" ? pythonProgram : curlCommand;
  return write(currentJob(), new URL("v1/render", location.href).href, hasToken());
}

/** What whoever uses that text has to know. */
function caveats() {
  const job = currentJob();
  if (chosenWay() === "link")
    return omissions(job).map(
      (name) => `The link leaves out the ${name}: too large. Send that file along with it.`,
    );
  const files = Object.values(job.uploads).flatMap(({ isOnDisk, name }) => (isOnDisk ? name : []));
  return [
    files.length > 0 ? `Run it in the folder of ${files.join(" and ")}.` : "",
    hasToken() ? "Set RADIALD_TOKEN first." : "",
  ].filter(Boolean);
}

export function showCommand() {
  const uploads = chosenWay() === "link" ? [] : Object.values(currentJob().uploads);
  const isMissing = uploads.some((upload) => upload.isMissing);
  const isLong = uploads.some(({ isOnDisk, bytes }) => !isOnDisk && bytes.length > MAX_SHOWN_BYTES);
  const excuse = isMissing ? "# An upload is missing." : "# Too long to show. Copy gives it whole.";
  byId("command").textContent = isMissing || isLong ? excuse : textToCopy();
  byId("copy", HTMLButtonElement).disabled = isMissing;
  status.textContent = caveats().join(" ");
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
  status.textContent = [isCopied ? "Copied." : "Selected: now copy it.", ...caveats()].join(" ");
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
    const href = URL.createObjectURL(file);
    make("a", { href, download: name ?? "radial" }).click();
    // The browser gives no sign of having read it.
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    status.textContent = `Saved as ${name}.`;
  } catch (error) {
    status.textContent = `Not saved. ${messageOf(error)}`;
  } finally {
    trigger.ariaBusy = "false";
  }
}

export function setUpSharing() {
  onChange(showCommand);
  byId("ways").addEventListener("change", showCommand);
  byId("copy").addEventListener("click", copy);
  byId("download").addEventListener("click", download);
}
