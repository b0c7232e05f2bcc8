import { api } from "@/lib/api";
import type { Card } from "@/lib/wire.gen";
import { useLab, useSession } from "./session/store";

export const isPicture = (card: Card | undefined) => card?.metadata.image !== undefined;

/** True once the selected model is known, and is not known to see pictures. */
export const useBlind = () => useLab((lab) => lab.model !== undefined && !lab.model.images);

export const unseenNote = "This model is not known to see pictures, so it gets only the name.";

export function Picture({ card, alt, className }: { card: Card; alt: string; className: string }) {
  const sessionId = useSession((s) => s.sessionId);
  const { width, height } = card.metadata.image ?? {};
  return (
    <img
      src={api.pictureUrl(sessionId, card.id)}
      alt={alt}
      width={width}
      height={height}
      draggable={false}
      decoding="async"
      className={`rounded border ${className}`}
    />
  );
}
