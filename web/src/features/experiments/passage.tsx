import { Highlight } from "@/components/ui/highlighted";
import { clip } from "@/lib/format";
import type { Passage } from "@/lib/wire.gen";

export const capital = (words: string) => words.charAt(0).toUpperCase() + words.slice(1);

/** Only the nearest line on each side, where there are several. */
const lineBefore = (text: string) => /(?:[^\n]+\n+)?[^\n]*$/.exec(text)?.[0] ?? "";
const lineAfter = (text: string) => /^[^\n]*(?:\n+[^\n]+)?/.exec(text)?.[0] ?? "";

/** A passage, marked where it stands. */
export function InPlace({ passage: { excerpt, text, before = "", after = "" } }: { passage: Passage }) {
  if (!excerpt && !text) return null;
  return (
    <blockquote dir="auto" className="whitespace-pre-wrap rounded-lg border bg-paper px-3 py-1.5 text-muted text-sm">
      {lineBefore(before)}
      <Highlight>{clip(excerpt || text, 600)}</Highlight>
      {lineAfter(after)}
    </blockquote>
  );
}

export const PassageLine = ({ passage }: { passage: Passage }) => (
  <li className="truncate">
    <span className="font-medium">{capital(passage.name)}</span>{" "}
    <span className="text-muted">{clip(passage.text, 160)}</span>
  </li>
);
