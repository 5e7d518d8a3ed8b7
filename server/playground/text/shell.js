// Text as a POSIX shell takes it. A command is pasted as if it were typed, so it holds only
// printable ASCII: a tab would complete a name, and other bytes depend on the terminal's locale.

const LINE_CHARACTERS = 40;
/** A line, or as much of one as is still short once it is escaped. */
const PIECE = /[^\n]{1,120}\n?|\n/gu;

/** @type {Record<string, string | undefined>} */
const ESCAPES = { "\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\" };

/**
 * For printf's %b, in single quotes. An old bash would take a ! there for its history.
 * @param {string} text
 */
function escaped(text) {
  const octal = (/** @type {number} */ byte) => `\\0${byte.toString(8).padStart(3, "0")}`;
  const utf8 = new TextEncoder();
  return text.replace(
    /[^ -~]|[\\'!]/gu,
    (character) => ESCAPES[character] ?? Array.from(utf8.encode(character), octal).join(""),
  );
}

/**
 * One word, which does not end in a line break.
 * @param {string} text
 */
export function word(text) {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  if (/^[ -~]*$/.test(text)) return `'${text.replaceAll("'", "'\\''")}'`;
  return `"$(printf %b '${escaped(text)}')"`;
}

/**
 * A command that prints the text. printf is built in, so its arguments have no limit in length.
 * Its lines are short, as a terminal drops the end of a long one.
 * @param {string} text
 */
export function printing(text) {
  const words = [""];
  for (const [piece] of text.matchAll(PIECE)) {
    const [last = "", next] = [words.pop(), escaped(piece)];
    if (last === "" || last.length + next.length <= LINE_CHARACTERS) words.push(last + next);
    else words.push(last, next);
  }
  return ["printf %b", ...words.map((each) => `'${each}'`)].join(" \\\n  ");
}
