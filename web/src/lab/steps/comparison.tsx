import { useMemo } from "react";
import { pickCards } from "@/lab/session/session";
import { shown } from "@/lab/session/store";
import { cardText } from "@/lib/card-text";
import type { Take } from "@/lib/wire.gen";
import { wordDiff } from "@/lib/word-diff";
import { Output } from "./output";

const cardsOf = (take: Take) => pickCards(shown().cards, take.cardIds);

const answerOf = (take: Take) =>
  cardsOf(take)
    .filter((card) => card.type !== "reasoning")
    .map(cardText)
    .join("\n");

/** Two takes side by side, the earlier on the left, with the words that differ marked. */
export function Comparison({ take, other }: { take: Take; other: Take }) {
  const pair = take.take < other.take ? ([take, other] as const) : ([other, take] as const);
  const [before, after] = [answerOf(pair[0]), answerOf(pair[1])];
  const diff = useMemo(() => wordDiff(before, after), [before, after]);
  return (
    <>
      <Output cards={cardsOf(take).filter((card) => card.type === "reasoning")} />
      <div className="grid gap-2 sm:grid-cols-2">
        {pair.map((side, index) => {
          const Mark = index === 0 ? "del" : "ins";
          const pieces = diff?.[index] ?? [{ text: index === 0 ? before : after, changed: false }];
          return (
            <section key={side.take} aria-label={`Take ${side.take}`} className="well min-w-0">
              <p className={`data ${side === take ? "text-accent" : ""}`}>
                take {side.take}
                {side.status !== "done" && ", partial"}
                {before === after && index === 1 && ", word for word the same"}
              </p>
              <p dir="auto" className="whitespace-pre-wrap">
                {[...pieces.entries()].map(([place, { text, changed }]) =>
                  changed ? (
                    <Mark
                      key={place}
                      className={`rounded-xs no-underline ${index === 0 ? "bg-(--removed)" : "bg-(--added)"}`}
                    >
                      {text}
                    </Mark>
                  ) : (
                    text
                  ),
                )}
              </p>
            </section>
          );
        })}
      </div>
    </>
  );
}
