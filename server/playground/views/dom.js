// Finding and making elements. Text only ever enters the page as text nodes.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`The page has no #${id}.`);
  return /** @type {T} */ (/** @type {Element} */ (element));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export function button(label, onclick) {
  return make("button", { type: "button", onclick }, label);
}

/** @param {Element} element is scrolled into view, if it is not there */
export function reveal(element) {
  element.scrollIntoView({ block: "nearest" });
}

/**
 * Replaces a field's text. If it has the focus, its caret goes to the end of what has changed.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} text
 */
export function setText(field, text) {
  const old = field.value;
  field.value = text;
  if (document.activeElement !== field) return;
  const now = field.value;
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  field.setSelectionRange(now.length - tail, now.length - tail);
}

/**
 * Has the browser save a file.
 * @param {Blob} file
 * @param {string} name
 */
export function save(file, name) {
  const href = URL.createObjectURL(file);
  make("a", { href, download: name }).click();
  // The browser gives no sign of having read it.
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {(Node | string)[]} children */
export function notice(...children) {
  return make("div", { className: "notice" }, ...children);
}
