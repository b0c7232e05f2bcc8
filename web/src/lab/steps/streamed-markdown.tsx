import { useEffect, useMemo, useState } from "react";
import { longestParsed, Markdown } from "@/components/markdown";
import { readsAlikeInPieces, settledPieces } from "./step-text";

const piecesPerFrame = 3;

/**
 * Markdown that grows. Only its last piece is parsed again, a burst is drawn over several frames, and when it has
 * ended the pieces stay, so that none of this holds up the page for longer as the answer gets longer.
 */
export function StreamedMarkdown({ text, ended }: { text: string; ended?: boolean }) {
  const pieces = useMemo(
    () => (ended && (text.length > longestParsed || !readsAlikeInPieces(text)) ? [text] : settledPieces(text)),
    [text, ended],
  );
  const [drawn, setDrawn] = useState(piecesPerFrame);
  const behind = drawn < pieces.length;
  useEffect(() => {
    if (!behind) return;
    const frame = requestAnimationFrame(() => setDrawn(drawn + piecesPerFrame));
    return () => cancelAnimationFrame(frame);
  }, [behind, drawn]);
  return (
    <div className="space-y-2">
      {[...pieces.slice(0, drawn).entries()].map(([place, piece]) => (
        <Markdown key={place} text={piece} />
      ))}
    </div>
  );
}
