import { LinkButton } from "@/components/ui/button";
import { cost, count, estimate, takeLabel } from "@/lib/format";
import type { CacheMiss } from "@/lib/wire.gen";
import { useReadCard } from "./heavy-cards";
import { usePages } from "./pages";
import { showStep } from "./step-dialog";

const extra = (usd: number | undefined) =>
  usd === undefined ? cost(usd) : `${`~${cost(usd)}`.replace("~<", "<")} extra`;

function inAll(misses: CacheMiss[]): string {
  const prices = misses.flatMap(({ costUsd }) => costUsd ?? []);
  const unpriced = misses.length - prices.length;
  return [
    `${estimate(misses.reduce((sum, miss) => sum + miss.tokens, 0))} tokens`,
    extra(prices.length > 0 ? prices.reduce((sum, usd) => sum + usd) : undefined),
    prices.length > 0 && unpriced > 0 && `${count(unpriced)} of unknown cost`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function CacheMisses({ misses }: { misses: CacheMiss[] }) {
  const read = useReadCard();
  const [shown, more] = usePages(
    misses.toSorted((a, b) => b.tokens - a.tokens),
    5,
    "smaller misses",
  );
  if (misses.length === 0) return null;
  return (
    <>
      <div>
        <div className="flex flex-wrap items-baseline justify-between gap-x-3">
          <h2 className="font-semibold">
            {misses.length > 1 ? `${count(misses.length)} cache misses` : "A cache miss"}
          </h2>
          <p className="data">{inAll(misses)}</p>
        </div>
        <p className="text-muted text-sm">Tokens that were paid for in full, although the call before had sent them.</p>
      </div>
      <ul aria-label="What each cache miss cost" className="text-sm">
        {shown.map(({ step, take, tokens, costUsd, message, detail, cardId }) => (
          <li key={`${step} ${take}`} className="border-t py-1">
            <p className="flex flex-wrap items-center gap-x-3">
              <LinkButton className="capitalize" onClick={() => showStep(step)}>
                {takeLabel({ step, take })}
              </LinkButton>{" "}
              {cardId && <LinkButton onClick={() => read(cardId)}>Read the card</LinkButton>}{" "}
              <span className="data ml-auto">
                {estimate(tokens)} tokens · {extra(costUsd)}
              </span>
            </p>{" "}
            {message} <span className="text-muted">{detail}</span>
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
