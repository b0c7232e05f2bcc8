// A run's output with the typed lines in their places.
import type { InputRead } from "@/lib/wire.gen";

export interface Piece {
  text: string;
  /** Set for a line that was read, which the output itself does not hold. */
  read?: InputRead;
}

/** The output between two places, and each of the reads after the question that it answered. */
export function piecesOf(output: string, reads: InputRead[], from = 0, to = output.length): Piece[] {
  const pieces: Piece[] = [];
  let at = from;
  for (const read of reads) {
    pieces.push({ text: output.slice(at, read.output) }, { text: read.text, read });
    at = Math.max(at, read.output);
  }
  return [...pieces, { text: output.slice(at, to) }].filter((piece) => piece.text || piece.read);
}

/** The server also overlooks spacing, commas and quotation marks. */
const bare = (text: string) => text.replace(/[\s,'"]+/g, " ").trim();

/** Capitals count in a program, and are easily overlooked. */
export const onlyCapitalsDiffer = (prediction: string, output: string) =>
  bare(prediction) !== bare(output) && bare(prediction).toLowerCase() === bare(output).toLowerCase();
