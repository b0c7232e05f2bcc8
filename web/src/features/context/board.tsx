import { memo, useDeferredValue, useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import { CommandButton } from "@/lab/commands/command-button";
import { useScene } from "@/lab/commands/run";
import { useDrag } from "@/lab/drag";
import { lastForecast, useTokens } from "@/lab/forecast/forecast";
import { useLevel } from "@/lab/level";
import { pickCards, type Session } from "@/lab/session/session";
import { shown, useLab, useSession } from "@/lab/session/store";
import { estimate, plural } from "@/lib/format";
import { useMedia } from "@/lib/hooks";
import { cacheMarks } from "./cache-text";
import { CardActions, CardFace } from "./card-view";
import { Column } from "./column";
import { contextList, useHand } from "./drag";

export function Board() {
  return (
    <>
      <LatestColumns />
      <Selection />
      <p id="card-keys" hidden>
        Space selects, M moves it in or out of context, Alt with an arrow reorders, and Enter reads it.
      </p>
      <InHand />
    </>
  );
}

/** A move shows at once. New cards wait until their step has been drawn, since both would not fit in one frame. */
function LatestColumns() {
  const latest = useSession(useShallow(({ cards, contextIds }) => ({ cards, contextIds })));
  const deferred = useDeferredValue(latest);
  return <Columns {...(deferred.cards === latest.cards ? latest : deferred)} />;
}

const Columns = memo(function Columns({ cards, contextIds }: Pick<Session, "cards" | "contextIds">) {
  const level = useLevel();
  const hasOffstage = useLevel("move") >= 2;
  const touch = useMedia("(pointer: coarse)");
  const canUndo = useLab((lab) => lab.undoable.length > 0);
  const cache = useLab((lab) => lastForecast(lab)?.cache);
  const [context, offstage] = useMemo(() => {
    const sent = new Set(contextIds);
    return [pickCards(cards, contextIds), [...cards.values()].filter((card) => !sent.has(card.id))];
  }, [cards, contextIds]);
  return (
    <div
      className={`grid min-h-0 flex-1 grid-rows-1 gap-2 sm:gap-3 ${hasOffstage ? "grid-cols-[3fr_2fr]" : "grid-cols-1"}`}
    >
      <Column
        zone="context"
        title="Context"
        caption="What the agent sees"
        empty="Each message, answer and tool result becomes a card here. The model reads these cards and remembers nothing else."
        cards={context}
        marks={cache && level >= 4 ? cacheMarks(cache, contextIds) : undefined}
        action={canUndo && <CommandButton id="undo" variant="link" className="min-h-6!" />}
      />
      {hasOffstage && (
        <Column
          zone="offstage"
          title="Offstage"
          caption="Kept, not sent"
          empty={`${touch ? "Tap a card and move it here, and" : "Drag a card here and"} the model no longer sees it. You can always bring it back.`}
          cards={offstage}
        />
      )}
    </div>
  );
});

function InHand() {
  const [first, ...others] = pickCards(
    shown().cards,
    useDrag((drag) => drag.ids),
  );
  const place = useHand();
  if (!first) return null;
  return (
    <div
      aria-hidden
      style={place}
      onWheel={(event) => contextList()?.scrollBy(0, event.deltaY)}
      className="fixed z-40 touch-none cursor-grabbing rounded-lg border border-accent bg-paper px-2.5 py-1.5 opacity-80 shadow-float"
    >
      <CardFace card={first} />
      {others.length > 0 && (
        <span className="absolute -top-2.5 -right-2 rounded-full bg-accent px-2 font-medium text-on-accent text-xs">
          {others.length + 1} cards
        </span>
      )}
    </div>
  );
}

function Selection() {
  const { all, inContext } = useScene((now) => now.selected);
  const tokens = useTokens(all);
  if (all.length < 2) return null;
  return (
    <section
      aria-label="Selected cards"
      className="flex flex-wrap items-center gap-x-3.5 rounded-lg bg-accent-soft px-3 py-1 text-sm"
    >
      <p className="mr-auto">
        {plural(all.length, "card")} selected <span className="data">{estimate(tokens)}</span>
      </p>
      <CardActions inContext={inContext.length > 0} />
      <CommandButton id="deselect" variant="link" />
    </section>
  );
}
