import { useEffect } from "react";
import { TakenList } from "@/components/taken-list";
import { LinkButton } from "@/components/ui/button";
import { sessionKey } from "@/lib/drafts";
import { keepGuesses, recallGuesses } from "@/lib/guesses";
import { distinct } from "@/lib/hidden";
import { useHidden } from "@/lib/hidden-store";
import { report } from "@/lib/notify";
import { role } from "@/lib/visitor";
import { keepStudied, type Restore } from "./keep-studied";

const forget = () => useHidden.setState({ texts: [] });

/** Holds a session's guesses across a reload, and lets none follow the learner to another page. */
function useKeptGuesses(sessionId: string | undefined): void {
  useEffect(() => {
    if (!sessionId) return forget;
    const key = sessionKey(sessionId, "hidden");
    let open = true;
    let stop = () => {};
    recallGuesses(key).then((earlier) => {
      if (!open) return;
      stop = useHidden.subscribe(({ texts }) => keepGuesses(key, texts));
      useHidden.setState(({ texts }) => ({ texts: [...earlier, ...texts] }));
    });
    return () => {
      open = false;
      stop();
      forget();
    };
  }, [sessionId]);
}

/** Tells a learner what was taken out of what they typed. */
export function HiddenDetails({ sessionId, restore }: { sessionId?: string; restore?: Restore }) {
  useKeptGuesses(sessionId);
  const texts = useHidden((hidden) => hidden.texts).filter((text) => text.details.length > 0);
  const places = new Intl.ListFormat("en").format(new Set(texts.map((text) => text.place)));
  const taken = texts.toReversed().flatMap((text) => text.details);
  return (
    <div role="status" aria-label="Hidden details" className="empty:hidden">
      {taken.length > 0 && (
        <div className="flex items-start justify-between gap-3 rounded-lg bg-accent-soft px-3 py-2 text-sm">
          <div tabIndex={0} className="max-h-28 min-w-0 flex-1 overflow-y-auto">
            <p>To look after your privacy, we left this out of your {places}. It was not saved or sent.</p>
            <TakenList
              taken={distinct(taken.map((one) => ({ ...one, can_keep: one.canKeep && role === "learner" })))}
              onKeep={({ text }) => keepStudied(text, restore).catch(report)}
            />
          </div>
          <LinkButton onClick={forget}>Got it</LinkButton>
        </div>
      )}
    </div>
  );
}
