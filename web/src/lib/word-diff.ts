import { diffArrays } from "diff";

export interface Piece {
  text: string;
  changed: boolean;
}

/** Longer texts are not compared, since aligning them would hold up the page. */
export const longestDiff = 20_000;

/** Past this many edits the texts have little in common, and finding it would hold up the page. */
const maxEditLength = 1200;

/** Keeps "didn't" whole, and finds the words of any script. */
const words = (text: string) =>
  Array.from(new Intl.Segmenter(undefined, { granularity: "word" }).segment(text), ({ segment }) => segment);

function append(pieces: Piece[], text: string, changed: boolean): void {
  const last = pieces.at(-1);
  // Two changed words with only a space between them read as one phrase.
  if (changed && last && !last.changed && last.text.trim() === "" && pieces.length > 1) {
    pieces.pop();
    append(pieces, last.text + text, true);
  } else if (last?.changed === changed) {
    last.text += text;
  } else {
    pieces.push({ text, changed });
  }
}

/** Each text in pieces, marked where the other lacks them. Undefined when they are too different to align. */
export function wordDiff(before: string, after: string): [Piece[], Piece[]] | undefined {
  const changes = diffArrays(words(before), words(after), { maxEditLength });
  if (!changes) return undefined;
  const sides: [Piece[], Piece[]] = [[], []];
  for (const { value, added, removed } of changes) {
    if (!added) append(sides[0], value.join(""), removed);
    if (!removed) append(sides[1], value.join(""), added);
  }
  return sides;
}
