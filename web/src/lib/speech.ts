import { clip } from "./format";

/** About forty seconds of speech. */
const longest = 600;

/** A reply as it is read out: without Markdown's marks or blocks of code, which would be spelled, and if long only its start and then rest. */
export function forSpeech(markdown: string, rest: string): string {
  const text = markdown
    .slice(0, 8 * longest)
    .replace(/^ {0,3}```[\s\S]*?(^ {0,3}```|$(?![\s\S]))/gm, "(A block of code.)")
    .replace(/^ {0,3}(#+ |> |[*-] )|`/gm, "")
    .replace(/(^|[^\w*])(\*{1,3})([^\s*][^\n]*?)\2(?![\w*])/g, "$1$3")
    .replace(/\[([^[\]]*)\]\([^()\s]*\)/g, "$1")
    .replace(/\s+/g, " ")
    .trim();
  if (text.length <= longest && markdown.length <= 8 * longest) return text;
  return `${clip(text, longest).replace(/ \S{0,30}…$/, "…")} ${rest}`;
}

/** Ends a text with a full stop, unless it has its own. */
export const sentence = (text: string) => (/[.!?…]$/.test(text.trimEnd()) ? text.trimEnd() : `${text.trimEnd()}.`);
