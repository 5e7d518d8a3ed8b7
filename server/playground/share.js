// Ways to take the picture away: a command, a program, a link, or the file.

import { hasToken, render } from "./api.js";
import { curlCommand, pythonProgram } from "./commands.js";
import { byId, make } from "./dom.js";
import { leavesTableOut, linkTo } from "./link.js";

/** @import {Job} from "./api.js" */

const command = byId("command");
const status = byId("share-status");

/** @param {Job} job */
export function showCommand(job) {
  const way = byId("ways").querySelector(":checked")?.getAttribute("value");
  if (way === "link") {
    command.textContent = linkTo(job.values);
    status.textContent = leavesTableOut(job.values) ? "The table is too long to be in a link." : "";
    return;
  }
  const write = way === "python" ? pythonProgram : curlCommand;
  command.textContent = write(job, new URL("v1/render", location.href).href, hasToken());
  status.textContent = [
    job.file ? `Run it in the folder of ${job.file.name}.` : "",
    hasToken() ? "Set RADIALD_TOKEN first." : "",
  ].join(" ").trim();
}

async function copy() {
  try {
    await navigator.clipboard.writeText(command.textContent ?? "");
    status.textContent = "Copied.";
  } catch {
    // Over plain HTTP, only localhost has that clipboard.
    getSelection()?.selectAllChildren(command);
    status.textContent = document.execCommand("copy") ? "Copied." : "Selected: now copy it.";
  }
}

/**
 * Asks for the file anew, since the picture may only stand in for it.
 * @param {Job} job
 */
async function download(job) {
  const trigger = byId("download", HTMLButtonElement);
  if (trigger.ariaBusy === "true") return;
  trigger.ariaBusy = "true";
  status.textContent = "Rendering the file…";
  try {
    const reply = await render(job);
    const name = /filename="(.*)"/.exec(reply.headers.get("Content-Disposition") ?? "")?.[1];
    const href = URL.createObjectURL(await reply.blob());
    make("a", { href, download: name ?? "radial" }).click();
    // The browser gives no sign of having read it.
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    status.textContent = `Saved as ${name}.`;
  } catch (error) {
    status.textContent = `Not saved. ${error instanceof Error ? error.message : error}`;
  } finally {
    trigger.ariaBusy = "false";
  }
}

/** @param {() => Job} currentJob */
export function setUpSharing(currentJob) {
  byId("ways").addEventListener("change", () => showCommand(currentJob()));
  byId("copy").addEventListener("click", copy);
  byId("download").addEventListener("click", () => download(currentJob()));
}
