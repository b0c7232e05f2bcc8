import { inTurn } from "@/features/session/actions";
import { send } from "@/features/session/follow";
import { pickCards, type Session } from "@/features/session/session";
import { useLab } from "@/features/session/store";
import { Fault, request } from "@/lib/api";
import { bringBack, isFrom, sameWords } from "@/lib/hidden";
import { useHidden } from "@/lib/hidden-store";
import { notify } from "@/lib/notify";
import type { Command, HiddenText, Studied } from "@/lib/wire.gen";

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

/** Says that a name is being studied, and puts it back where it was hidden. */
export async function keepStudied(name: string): Promise<void> {
  await request("POST", "/api/me/studied", { name } satisfies Studied);
  const isName = ({ text }: { text: string }) => sameWords(text, name);
  const missed = new Set<string>();
  for (const hidden of useHidden.getState().texts.filter(({ details }) => details.some(isName))) {
    const restore = async (session: Session) => {
      const stored = find(session, hidden);
      if (!stored) return undefined;
      const back = bringBack(stored.text, hidden, name);
      await send({ branchId: session.branchId, ...stored.change(back.text) });
      return back.hidden;
    };
    const restored = useLab.getState().active && (await inTurn(restore).catch(unlessForbidden));
    if (!restored) missed.add(hidden.place);
    const left = restored ?? { ...hidden, details: hidden.details.filter((one) => !isName(one)) };
    useHidden.setState(({ texts }) => ({ texts: texts.map((text) => (text === hidden ? left : text)) }));
  }
  const again = new Intl.ListFormat("en").format(missed);
  notify(again ? `“${name}” will stay from now on. Write your ${again} again to use it there.` : `“${name}” is back.`);
}
