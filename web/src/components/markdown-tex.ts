// Finds the four ways in which models mark TeX: $…$, $$…$$, \(…\) and \[…\].
// remark-math knows only the first two, and takes "$5 or $6" for a formula.
import type { Extension as TreeExtension } from "mdast-util-from-markdown";
import type { Code, Construct, Extension, State } from "micromark-util-types";

declare module "micromark-util-types" {
  interface TokenTypeMap {
    tex: "tex";
    texLine: "texLine";
  }
}

const closers: Record<string, string> = { $: "$", $$: "$$", "\\(": "\\)", "\\[": "\\]" };
const openerOf = (text: string) => /^(\$\$?|\\[([])/.exec(text)?.[0] ?? "";

/** Bounds the search from a mark that is never closed. */
const longest = 2000;

/** micromark gives line endings codes below -2, and tabs -2 and -1. */
const endsLine = (code: Code) => code !== null && code < -2;
const charOf = (code: Code) => (code === null ? "" : code < 0 ? " " : String.fromCharCode(code));

/** Tells a formula from prices, shell variables and escaped brackets. */
function isFormula(opener: string, inside: string, next: string): boolean {
  if (next === "$") return false;
  const price = /^\d[^\\]* [a-z]{2,} /i.test(inside);
  if (opener === "$") return !price && /^\S(.*[^\s/:,([-])?$/.test(inside) && !/[\w{]/.test(next);
  if (opener === "\\[") return /^\s|[\\^_=+]/.test(inside);
  return inside.trim() !== "";
}

const formula: Construct = {
  previous: (code) => charOf(code) !== "$",
  tokenize(effects, ok, nok) {
    let seen = "";
    let inLine = false;
    const endLine = () => {
      if (inLine) effects.exit("texLine");
      inLine = false;
    };
    const read: State = (code) => {
      const opener = openerOf(seen);
      const closer = closers[opener];
      const rest = seen.slice(opener.length);
      if (closer && rest.endsWith(closer) && !rest.endsWith("\\$")) {
        if (!isFormula(opener, rest.slice(0, -closer.length), charOf(code))) return nok(code);
        endLine();
        effects.exit("tex");
        return ok(code);
      }
      if (code === null || charOf(code) === "`" || seen.length > (closer ? longest : 1)) return nok(code);
      if (endsLine(code)) {
        if (opener === "$") return nok(code);
        endLine();
        effects.enter("lineEnding");
        effects.consume(code);
        effects.exit("lineEnding");
      } else {
        if (!inLine) effects.enter("texLine");
        inLine = true;
        effects.consume(code);
      }
      seen += charOf(code);
      return read;
    };
    return (code) => {
      effects.enter("tex");
      return read(code);
    };
  },
};

export const texSyntax: Extension = { text: { ["$".charCodeAt(0)]: formula, ["\\".charCodeAt(0)]: formula } };

const fenced = /^ *(`{3,}|~{3,})[\s\S]*?(?:^ *\1|$(?![\s\S]))/;
const ticked = /`[^`\n]*`/;
const displayed = /(\$\$[^`]{1,2000}?\$\$|\\\[[^`]{1,2000}?\\\])/;
const codeOrDisplay = [fenced, ticked, displayed].map(({ source }) => source).join("|");
/** A heading or three plain words show that the marks are no pair, as when the first is the shell's $$. */
const prose = /^[ >]*#|^[^\\\n]*[a-z]{2,} [a-z]{2,} [a-z]{2,}/im;
/** So does a first mark that has words after it, in a paragraph that then ends. */
const endedParagraph = /^.. *\S.*\n *\n/;
/** A TeX comment runs to the end of its line. */
const comment = /[^\\]%/;

/** Puts each displayed formula on one line, or Markdown would end it at a blank line or take "+ c" for a list. */
export function joinDisplays(text: string): string {
  const finder = new RegExp(codeOrDisplay, "gm");
  let [joined, done] = ["", 0];
  for (let found = finder.exec(text); found; found = finder.exec(text)) {
    const { 2: display, index } = found;
    if (!display?.includes("\n") || comment.test(display)) continue;
    if (prose.test(display) || endedParagraph.test(display)) {
      finder.lastIndex = index + 2;
      continue;
    }
    const quoted = /^ *>/.test(text.slice(text.lastIndexOf("\n", index) + 1, index));
    joined += text.slice(done, index) + display.replace(quoted ? /\s*\n[\s>]*/g : /\s*\n\s*/g, " ");
    done = finder.lastIndex;
  }
  return joined + text.slice(done);
}

/** Makes each formula, with its marks, a <var>, which Markdown has no other way to write. */
export const texTree: TreeExtension = {
  enter: {
    tex() {
      this.buffer();
    },
  },
  exit: {
    tex(token) {
      this.resume();
      const value = this.sliceSerialize(token);
      this.enter({ type: "inlineCode", value, data: { hName: "var" } }, token);
      this.exit(token);
    },
  },
};
