import type { Piece } from "./printed";

/** Output as a terminal shows it. What was typed is marked. */
export const Transcript = ({ pieces }: { pieces: Piece[] }) =>
  [...pieces.entries()].map(([place, { text, read }]) => (
    <span key={place} translate={read?.ended ? undefined : "no"}>
      {!read ? (
        text
      ) : read.ended ? (
        <span className="font-sans text-muted italic">end of input</span>
      ) : (
        <kbd className="rounded bg-accent-soft px-1 font-data font-semibold">{text}</kbd>
      )}
      {read && "\n"}
    </span>
  ));
