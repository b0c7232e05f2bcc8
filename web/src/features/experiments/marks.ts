import type { CheckMatch } from "@/lib/wire.gen";
import { longestDiff, wordDiff } from "@/lib/word-diff";

export interface Stretch {
  text: string;
  /** "match" is what the check found, and "change" what the other answer lacks. */
  mark?: "match" | "change";
}

/** A text in stretches, with its matches, and its changes from another text that it is mostly like. Also what it leaves out of that one. */
export function markUp(text: string, matches: CheckMatch[], other?: string): { stretches: Stretch[]; lacks: string[] } {
  const characters = Array.from(text);
  const marks: Stretch["mark"][] = [];
  const [theirs = [], ours = []] = (other && text.length + other.length < longestDiff && wordDiff(other, text)) || [];
  const shared = ours.reduce((sum, piece) => sum + (piece.changed ? 0 : piece.text.trim().length), 0);
  const related = shared > 0 && shared >= Math.min(text.length, other?.length ?? 0) / 3;
  for (const piece of related ? ours : []) {
    for (const _ of piece.text) marks.push(piece.changed && piece.text.trim() ? "change" : undefined);
  }
  const lacks = related && !marks.includes("change") ? theirs.filter((p) => p.changed && p.text.trim()) : [];
  marks.length = characters.length;
  for (const { start, end } of matches) marks.fill("match", start, end);

  const stretches: Stretch[] = [];
  for (const [at, character] of characters.entries()) {
    const last = stretches.at(-1);
    if (last && last.mark === marks[at]) last.text += character;
    else stretches.push({ text: character, mark: marks[at] });
  }
  return { stretches, lacks: lacks.map((piece) => piece.text.trim()) };
}

/** How many characters stay on each side of a mark, and how many in all, in a shortened text. */
const beside = 60;
const most = 400;

/** Shortens what lies between the marks first, so that they show however long the text is. */
export function shorten(stretches: Stretch[]): Stretch[] {
  const short: Stretch[] = [];
  let room = most;
  for (const [place, { text, mark }] of stretches.entries()) {
    if (room <= 0) return [...short, { text: "…" }];
    const all = Array.from(text);
    const head = stretches.length === 1 ? 4 * beside : beside;
    const tail = place < stretches.length - 1 ? beside : 0;
    const long = all.length > head + tail + beside;
    const start = all
      .slice(0, head)
      .join("")
      .replace(/\s\S{0,20}$/, "");
    const end = all
      .slice(all.length - tail)
      .join("")
      .replace(/^\S{0,20}\s/, "");
    const kept = long ? `${start} … ${end}` : text;
    short.push({ text: kept, mark });
    room -= kept.length;
  }
  return short;
}

const words = new Intl.Segmenter(undefined, { granularity: "word" });
/** The numbers that the check keeps whole, and the browser would take apart. */
const number = /((?<![\p{Ll}\p{Lu}\p{N}.)\]%])[-−]?\.?\p{N}+(?:[.,:/]\p{N}+)*(?![\p{Ll}\p{Lu}\p{N}]))/u;

/** A text in parts, of which those that are words can be looked for. */
export function wordsOf(text: string): { text: string; isWord: boolean }[] {
  return text
    .split(number)
    .flatMap((part, place) =>
      place % 2
        ? { text: part, isWord: true }
        : Array.from(words.segment(part), (s) => ({ text: s.segment, isWord: s.isWordLike === true })),
    );
}

/** Widens a selection to whole words, since half a word is never found. */
export function wholeWords(text: string, selected: string): string {
  const edges = [0];
  for (const part of wordsOf(text)) edges.push((edges.at(-1) ?? 0) + part.text.length);
  const first = text.indexOf(selected);
  const isEdge = new Set(edges);
  if (first < 0 || edges.some((at) => text.startsWith(selected, at) && isEdge.has(at + selected.length)))
    return selected;
  return text.slice(
    edges.findLast((at) => at <= first),
    edges.find((at) => at >= first + selected.length),
  );
}
