import { useMemo } from "react";
import { longestDiff, wordDiff } from "@/lib/word-diff";
import { LongText } from "./ui/long-text";

/** One of two texts, with the words marked that the other lacks. */
export function Marked({ texts: [before, after], side }: { texts: [string, string]; side: number }) {
  const diff = useMemo(
    () => (before && after && before.length + after.length < longestDiff ? wordDiff(before, after) : undefined),
    [before, after],
  );
  const pieces = diff?.[side];
  if (!pieces) return <LongText prose text={side === 0 ? before : after} limit={600} />;
  const Mark = side === 0 ? "del" : "ins";
  return (
    <p dir="auto" className="whitespace-pre-wrap">
      {[...pieces.entries()].map(([place, { text, changed }]) =>
        changed ? (
          <Mark key={place} className={`rounded-xs no-underline ${side === 0 ? "bg-(--removed)" : "bg-(--added)"}`}>
            {text}
          </Mark>
        ) : (
          text
        ),
      )}
    </p>
  );
}
