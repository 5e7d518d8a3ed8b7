// A job as a curl command, a Python program or the layer of a map. None holds the token itself.

import { keyword } from "../model/job.js";
import { toBase64 } from "../model/upload.js";
import { printing, word } from "./shell.js";

/**
 * @import {Job} from "../model/job.js"
 * @import {Upload} from "../model/upload.js"
 */

/**
 * A name that is not that of an upload, which running the command would overwrite.
 * @param {Job} job
 */
function outputName(job) {
  const name = `radial.${/^[a-z]+$/.exec(keyword(job, "format"))?.[0] ?? "png"}`;
  const isTaken = Object.values(job.uploads).some((upload) => upload.name.toLowerCase() === name);
  return isTaken ? `new-${name}` : name;
}

/**
 * curl's -d sends its text as it is, and -F gives some characters meanings of its own.
 * @param {string} name
 * @param {string} value
 * @param {boolean} isMultipart
 */
function curlField(name, value, isMultipart) {
  const [plain, literal] = isMultipart ? ["-F", "--form-string"] : ["-d", "--data-urlencode"];
  return `${/^[\w.-][\w.,@/-]*$/.test(value) ? plain : literal} ${word(`${name}=${value}`)}`;
}

/** @param {string} name of a file */
function curlPath(name) {
  return /^\w[\w.-]*$/.test(name) ? name : `"./${name.replace(/["\\]/g, "\\$&")}"`;
}

/** @param {Upload} upload */
function printingUpload({ bytes, text, isPlain }) {
  return isPlain ? printing(text) : `${printing(toBase64(bytes))} | base64 --decode`;
}

/**
 * An upload that is not a file is piped in. Any further ones arrive on descriptors from 3.
 * @param {Job} job
 * @param {string} url
 * @param {boolean} needsToken
 */
export function curlCommand(job, url, needsToken) {
  const uploads = Object.entries(job.uploads);
  const fields = Object.entries(job.values).map(([name, value]) =>
    curlField(name, value.trim(), uploads.length > 0),
  );
  const pipes = [];
  for (const [name, upload] of uploads) {
    if (upload.isOnDisk) fields.push(`-F ${word(`${name}=@${curlPath(upload.name)}`)}`);
    else if (upload.isPlain && /^[ -~]{1,200}$/.test(upload.text))
      fields.push(curlField(name, upload.text, true));
    else {
      fields.push(`-F ${name}=@${pipes.length === 0 ? "-" : `/dev/fd/${2 + pipes.length}`}`);
      pipes.push(printingUpload(upload));
    }
  }

  const lines = [`curl -f ${word(url)}`, `-o ${outputName(job)}`];
  if (needsToken) lines.push('-H "Authorization: Bearer $RADIALD_TOKEN"');
  for (const field of fields) {
    const joined = `${lines.at(-1)} ${field}`;
    if (joined.length <= 42) lines[lines.length - 1] = joined;
    else lines.push(field);
  }
  const command = [...pipes.slice(0, 1), lines.join(" \\\n  ")].join(" |\n");
  return pipes.slice(1).reduce((inner, pipe, i) => `${pipe} | {\n${inner}\n} ${3 + i}<&0`, command);
}

/**
 * The address of the job's tiles, as a map takes it. An address cannot hold a large upload.
 * @param {Job} job
 * @param {string} url
 */
export function layerUrl({ values, uploads }, url) {
  if (Object.values(uploads).some(({ isPlain, text }) => !isPlain || text.length > 2000)) return "";
  const texts = Object.entries(uploads).map(([name, { text }]) => [name, text]);
  const fields = [...texts, ...Object.entries(values)]
    .filter(([name]) => name !== "tile")
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  const query = fields.join("&").replace(/%(2C|2F|3A)/g, decodeURIComponent);
  return `${url}?${query}&tile={z}/{x}/{y}`;
}

/**
 * A JSON string is also a Python string.
 * @param {Upload} upload
 */
function pythonUpload(upload) {
  if (upload.isOnDisk) return `open(${JSON.stringify(upload.name)}, "rb")`;
  if (!upload.isPlain) return `base64.b64decode("${toBase64(upload.bytes)}")`;
  return JSON.stringify(upload.text);
}

/**
 * @param {string} name
 * @param {string[][]} entries each a key, and its value in Python
 */
function pythonArgument(name, entries) {
  const lines = entries.map(([key, value]) => `        "${key}": ${value},`);
  return entries.length > 0 ? [`    ${name}={`, ...lines, "    },"] : [];
}

/**
 * @param {Job} job
 * @param {string} url
 * @param {boolean} needsToken
 */
export function pythonProgram(job, url, needsToken) {
  const values = Object.entries(job.values).map(([name, value]) => [
    name,
    /^[1-9]\d{0,9}$/.test(value) ? value : JSON.stringify(value),
  ]);
  const files = Object.entries(job.uploads).map(([name, each]) => [name, pythonUpload(each)]);
  const authorization = '{"Authorization": "Bearer " + os.environ["RADIALD_TOKEN"]}';
  return [
    ...(files.some(([, code]) => code.startsWith("base64.")) ? ["import base64"] : []),
    ...(needsToken ? ["import os"] : []),
    "import requests",
    "",
    "reply = requests.post(",
    `    ${JSON.stringify(url)},`,
    ...(needsToken ? [`    headers=${authorization},`] : []),
    ...pythonArgument(files.length > 0 ? "data" : "json", values),
    ...pythonArgument("files", files),
    ")",
    "if not reply.ok:",
    "    raise SystemExit(reply.text)",
    "",
    `with open("${outputName(job)}", "wb") as file:`,
    "    file.write(reply.content)",
  ].join("\n");
}
