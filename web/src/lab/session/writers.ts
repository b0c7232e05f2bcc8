import { typeLabels } from "@/lib/card-text";
import type { Card } from "@/lib/wire.gen";
import { useLab } from "./store";

/** A card's type in words. For a message that is who wrote it, since in a shared session it may not be "You". */
export const useCardLabel = (card: Card | undefined): string =>
  useLab(({ people }) => {
    if (card?.type !== "user") return typeLabels[card?.type ?? "user"];
    if (card.content.startsWith("<system-reminder>")) return typeLabels.reminder;
    const { writer } = card.metadata;
    return (writer ? writer !== people?.you && writer : people?.host) || typeLabels.user;
  });
