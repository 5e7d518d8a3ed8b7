// The menu of the files that the daemon keeps.

import { listSources } from "../daemon/api.js";
import { onSettled } from "../daemon/drawing.js";
import { onChange } from "../model/state.js";
import { fromText } from "../model/upload.js";
import { byteSize } from "../text/numbers.js";
import { byId } from "./dom.js";
import { take } from "./intake.js";

const menu = byId("kept", HTMLSelectElement);
let isListed = false;

async function list() {
  const sources = await listSources().catch(() => []);
  isListed = true;
  menu.hidden = sources.length === 0;
  const options = sources.map(({ name, bytes }) => new Option(`${name}, ${byteSize(bytes)}`, name));
  menu.replaceChildren(menu.options[0], ...options);
}

export function setUpKeptSources() {
  // The first answer shows that the daemon is there, and has the token if it needs one.
  onSettled((error) => isListed || error || list());
  menu.addEventListener("change", () => take(fromText(`source:${menu.value}`)));
  onChange(() => (menu.value = ""));
}
