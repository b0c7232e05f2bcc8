import { useMemo } from "react";
import { LinkButton } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { unlessIdle } from "@/lab/commands/command";
import { useScene } from "@/lab/commands/run";
import { lastForecast, sizesFrom } from "@/lab/forecast/forecast";
import { useLab, useSession } from "@/lab/session/store";
import { select } from "@/lab/view";
import { count, estimate } from "@/lib/format";
import { notify } from "@/lib/notify";
import type { Card } from "@/lib/wire.gen";
import { arrange } from "./arrange";
import { type SummaryUse, summaryUse } from "./summary-use";

/** A summary starts offstage. This says what using it would save now, and puts it in its cards' place. */
export function SummaryOffer({ cards }: { cards: Card[] }) {
  const summary = cards.find((card) => card.type === "summary");
  return summary && <Offer summary={summary} />;
}

function Offer({ summary }: { summary: Card }) {
  const blocked = useScene(unlessIdle);
  const cards = useSession((s) => s.cards);
  const contextIds = useSession((s) => s.contextIds);
  const forecast = useLab(lastForecast);
  const use = useMemo(
    () => summaryUse(summary, cards, contextIds, sizesFrom(forecast, { instructionsTokens: 0 })),
    [summary, cards, contextIds, forecast],
  );
  const { inUse, present, edited, saved } = use;
  const accept = () => {
    if (blocked) return notify(blocked);
    select([]);
    arrange(use.replace, false);
  };
  const action = (!inUse || present > 0) && (
    <LinkButton aria-disabled={Boolean(blocked)} onClick={accept}>
      {present === 0 ? "Move it in" : `Replace ${present === 1 ? "the card" : `the ${present} cards`} with it`}
    </LinkButton>
  );
  return (
    <Notice tone={saved > 0 && edited === 0 ? "info" : "warn"} action={action}>
      {standing(use)} <b className="font-semibold">{saving(use)}.</b>{" "}
      {edited > 0
        ? `${count(edited)} of its cards ${edited === 1 ? "was" : "were"} edited since, and it sums up the old words.`
        : !inUse && "Check what it left out."}
    </Notice>
  );
}

function standing({ inUse, present }: SummaryUse): string {
  if (!inUse) return present > 0 ? "In its cards’ place," : "None of its cards is in context, so";
  return present > 0 ? `It is in context beside ${count(present)} of its cards, and` : "It is in context, and";
}

function saving({ inUse, present, saved }: SummaryUse): string {
  if (saved > 0) return `it saves ${estimate(saved)} tokens`;
  const replaces = inUse ? present === 0 : present > 0;
  return replaces ? "it is no shorter" : `it adds ${estimate(-saved)} tokens`;
}
