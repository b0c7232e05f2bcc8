import { useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { Choices } from "@/components/ui/choices";
import { useCommand } from "@/lab/commands/command-button";
import { select } from "@/lab/view";
import { colourOf, typeLabels } from "@/lib/card-text";
import { compact, count, estimate } from "@/lib/format";
import type { CardRanks } from "@/lib/wire.gen";
import { showStep } from "./step-dialog";

const orders: [keyof CardRanks, string][] = [
  ["largest", "Largest"],
  ["mostResent", "Most often resent"],
  ["heaviest", "Most tokens in all"],
];

/** Gives the function that opens a card in full. */
export function useReadCard() {
  const read = useCommand("read");
  return (cardId: string) => {
    select([cardId]);
    read.props.onClick();
  };
}

export function HeavyCards({ ranks }: { ranks: CardRanks }) {
  const [order, setOrder] = useState<keyof CardRanks>("largest");
  const read = useReadCard();
  return (
    <>
      <Choices legend="Every call resends the cards in context" value={order} options={orders} onChange={setOrder} />
      <table
        aria-label="Cards that weigh most"
        className="w-full table-fixed text-left text-sm [&_:is(td,th)]:truncate [&_:is(td,th)]:px-1"
      >
        <thead className="data [&_th]:font-normal">
          <tr>
            <th className="w-12">step</th>
            <th>card</th>
            <th className="w-17 text-right">tokens</th>
            <th className="w-12 text-right">sent</th>
            <th className="w-15 text-right">in all</th>
          </tr>
        </thead>
        <tbody>
          {ranks[order].map(({ cardId, type, what, step, tokens, sent }) => (
            <tr key={cardId} className="border-t">
              <td>
                <LinkButton aria-label={`Go to step ${step}`} onClick={() => showStep(step)}>
                  {step}
                </LinkButton>
              </td>
              <td>
                <button
                  type="button"
                  title="Read this card in full"
                  className="block min-h-6 w-full truncate rounded text-left -outline-offset-2 hover:underline"
                  onClick={() => read(cardId)}
                >
                  <b className="font-semibold text-xs" style={{ color: colourOf(type) }}>
                    {typeLabels[type]}
                  </b>{" "}
                  {what}
                </button>
              </td>
              <td className="data text-right">{estimate(tokens)}</td>
              <td className="data text-right">{count(sent)}</td>
              <td className="data text-right">~{compact(tokens * sent)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
