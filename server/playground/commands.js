// A job as a curl command and as a Python program. Neither ever holds the token itself.

import { keyword } from "./api.js";

/** @import {Job} from "./api.js" */

/** @param {Job} job */
function outputName(job) {
  return `radial.${/^[a-z]+$/.exec(keyword(job, "format"))?.[0] ?? "png"}`;
}

/**
 * One word of a POSIX shell.
 * @param {string} text
 */
function shellWord(text) {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * curl's -d sends its text as it is, and -F gives some characters meanings of its own.
 * @param {string} name
 * @param {string} value
 * @param {boolean} isMultipart
 */
function curlField(name, value, isMultipart) {
  const [plain, literal] = isMultipart ? ["-F", "--form-string"] : ["-d", "--data-urlencode"];
  return `${/^[\w.-][\w.,@/-]*$/.test(value) ? plain : literal} ${shellWord(`${name}=${value}`)}`;
}

/** @param {string} name */
function curlUpload(name) {
  const path = /^\w[\w.-]*$/.test(name) ? name : `"./${name.replace(/["\\]/g, "\\$&")}"`;
  return `-F ${shellWord(`table=@${path}`)}`;
}

/**
 * A here-document, since an argument has a limit on its length. No row can end it early.
 * @param {string} table
 */
function curlRows(table) {
  let end = "END";
  while (table.includes(end)) end += "_";
  return `-F table=@- <<'${end}'\n${table.replace(/\n$/, "")}\n${end}`;
}

/**
 * @param {Job} job
 * @param {string} url
 * @param {boolean} needsToken
 */
export function curlCommand(job, url, needsToken) {
  const { table, ...values } = job.values;
  const lines = [`curl -f ${shellWord(url)}`, `-o ${outputName(job)}`];
  if (needsToken) lines.push('-H "Authorization: Bearer $RADIALD_TOKEN"');
  for (const [name, value] of Object.entries(values)) {
    const field = curlField(name, value.trim(), Boolean(table));
    const joined = `${lines.at(-1)} ${field}`;
    if (joined.length <= 42) lines[lines.length - 1] = joined;
    else lines.push(field);
  }
  if (table) lines.push(job.file ? curlUpload(job.file.name) : curlRows(table));
  return lines.join(" \\\n  ");
}

/**
 * A JSON string is also a Python string.
 * @param {Job} job
 * @param {string} url
 * @param {boolean} needsToken
 */
export function pythonProgram(job, url, needsToken) {
  const { file, values } = job;
  const entries = Object.entries(values)
    .filter(([name]) => !(file && name === "table"))
    .map(([name, value]) => {
      const literal = /^[1-9]\d{0,9}$/.test(value) ? value : JSON.stringify(value);
      return `        "${name}": ${literal},`;
    });
  const authorization = '{"Authorization": "Bearer " + os.environ["RADIALD_TOKEN"]}';
  return [
    ...(needsToken ? ["import os"] : []),
    "import requests",
    "",
    "reply = requests.post(",
    `    ${JSON.stringify(url)},`,
    ...(needsToken ? [`    headers=${authorization},`] : []),
    ...(file ? [`    files={"table": open(${JSON.stringify(file.name)}, "rb")},`] : []),
    `    ${file ? "data" : "json"}={`,
    ...entries,
    "    },",
    ")",
    "if not reply.ok:",
    "    raise SystemExit(reply.text)",
    `with open("${outputName(job)}", "wb") as file:`,
    "    file.write(reply.content)",
  ].join("\n");
}
