import { inTurn } from "@/lab/session/actions";
import { send } from "@/lab/session/follow";
import { pickCards, type Session } from "@/lab/session/session";
import { useSession } from "@/lab/session/store";
import { Fault } from "@/lib/api";
import { bringBack, isFrom } from "@/lib/hidden";
import type { Command, HiddenText } from "@/lib/wire.gen";
import { HiddenDetails } from "./hidden-details";
import type { Restore } from "./keep-studied";

interface Stored {
  text: string;
  change: (text: string) => Command;
}

/** Finds the text in a session, if it is one that can be changed. */
function find(session: Session, hidden: HiddenText): Stored | undefined {
  const cards = pickCards(session.cards, session.contextIds).toReversed();
  const all: Stored[] = [
    ...cards.map(({ id, content }) => ({
      text: content,
      change: (content: string): Command => ({ type: "card:edit", cardId: id, content }),
    })),
    { text: session.instructions, change: (instructions) => ({ type: "instructions:update", instructions }) },
    { text: session.title, change: (name) => ({ type: "session:rename", name }) },
  ];
  return all.find(({ text }) => isFrom(hidden, text));
}

/** A lesson without free talk may allow a message and no edit of it. */
function unlessForbidden(error: unknown): undefined {
  if (!(error instanceof Fault && error.code === "forbidden")) throw error;
}

const restore: Restore = (hidden, name) =>
  inTurn(async (session) => {
    const stored = find(session, hidden);
    if (!stored) return undefined;
    const back = bringBack(stored.text, hidden, name);
    await send({ branchId: session.branchId, ...stored.change(back.text) });
    return back.hidden;
  }).catch(unlessForbidden);

export function HiddenInSession() {
  return <HiddenDetails sessionId={useSession((s) => s.sessionId)} restore={restore} />;
}
