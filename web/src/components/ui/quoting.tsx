/** Prose whose “quoted words” are to be typed or looked for, so a browser's translator must leave them as they are. */
export const Quoting = ({ text = "" }: { text?: string }) =>
  [...text.split(/(“[^“”]*”|"[^"]*")/).entries()].map(([place, piece]) =>
    place % 2 === 0 ? (
      piece
    ) : (
      <span key={place} translate="no">
        {piece}
      </span>
    ),
  );
