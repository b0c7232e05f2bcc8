import { useEffect, useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { Dialog, useDialog } from "@/components/ui/dialog";
import { Icon } from "@/components/ui/icon";
import { LoadError, Notice } from "@/components/ui/notice";
import { RequestView } from "@/lab/request/request-view";
import { useSession } from "@/lab/session/store";
import { useView } from "@/lab/view";
import { colourOf, preview } from "@/lib/card-text";
import { clip } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type { Attribution, CardEffect, Experiment } from "@/lib/wire.gen";
import { experiments } from "./api";
import { Reply } from "./reply";
import { Dots } from "./runs";
import { boardMark, cardName, mark, percent, pValue } from "./words";

/** Past this many rows, those within noise are folded away. */
const fewRows = 8;

export function WhyResult({ experiment, why }: { experiment: Experiment; why: Attribution }) {
  const [all, setAll] = useState(false);
  useMarks(experiment, why);
  const baseline = experiment.sides[0]?.share;
  const units = [...new Set(why.cards.map((card) => card.unit))].map((unit) =>
    why.cards.filter((card) => card.unit === unit),
  );
  const rows = all || units.length <= fewRows ? units : units.filter(([card]) => card?.significant);
  const untested = why.cards.every((card) => !card.without);
  const quiet = units.filter(([card]) => card?.verdict === "noise").length;
  const others = units.length - rows.length;
  const named = why.cards.some((card) => card.significant);
  if (!baseline) return null;
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-x-3 px-3 text-sm">
        <p>With every card, runs that {experiment.sought?.did}:</p>
        <Dots {...baseline} />
      </div>
      {why.warning && <Notice tone="warn">{why.warning}</Notice>}
      {!untested && rows.length > 0 && (
        <ul aria-label="With one card hidden" className="flex flex-col gap-1">
          {rows.map((cards) => (
            <Row key={cards[0]?.id} cards={cards} experiment={experiment} />
          ))}
        </ul>
      )}
      {!untested && others > 0 && (
        <LinkButton className="self-start" onClick={() => setAll(true)}>
          Show {rows.length > 0 ? "the other" : "all"} {others} ({quiet} within noise)
        </LinkButton>
      )}
      {why.together.map((ids) => (
        <Together key={ids[0]} ids={ids} />
      ))}
      {experiment.status === "done" && !untested && (
        <p className="text-muted text-sm">
          “Within noise” means that luck could explain the change. It does not prove that a card is useless: two cards
          with the same fact hide each other, because either one is enough.
          {!named &&
            !why.warning &&
            2 * baseline.hits > baseline.runs &&
            " The model may also do this whatever the cards say."}
        </p>
      )}
      <details className="text-muted text-sm">
        <summary className="cursor-pointer py-0.5 text-accent">How is this decided?</summary>
        Each card's runs are set against the runs with every card. The test is {why.test}: a card is named only at{" "}
        {pValue(why.threshold).replace("=", "≤")}. So in at most 1 experiment of 100 is any card named by luck. With
        many cards, groups are hidden first, and only a group that matters is taken apart.
      </details>
    </>
  );
}

/** While a result is open, the cards on the board carry its marks. */
function useMarks({ sought }: Experiment, why: Attribution): void {
  useEffect(() => {
    if (!sought) return;
    const measured = why.cards.filter((card) => card.without);
    const marks = new Map(
      measured.map((card) => [card.id, { text: boardMark(card, sought), strong: card.significant }]),
    );
    useView.setState({ marks });
    return () => useView.setState((view) => (view.marks === marks ? { marks: undefined } : {}));
  }, [sought, why]);
}

function CardLine({ id }: { id: string }) {
  const card = useSession((s) => s.cards.get(id));
  return (
    <span className="block truncate">
      <span className="font-semibold" style={{ color: card && colourOf(card.type) }}>
        {card ? `${cardName(card)}:` : "the instructions"}
      </span>{" "}
      {card && clip(preview(card), 120)}
    </span>
  );
}

const reasons: Partial<Record<CardEffect["verdict"], string>> = {
  needed: "Without it the model has nothing to answer, so it cannot be tested.",
  unsent: "A repair had left it out of the request, so the model never saw it.",
  untested: "Its runs have not all been made.",
};

function Row({ cards, experiment }: { cards: CardEffect[]; experiment: Experiment }) {
  const [dialog, openDialog] = useDialog();
  const [first] = cards;
  if (!first) return null;
  const { without, significant, effect, verdict } = first;
  return (
    <li className={`rounded-lg text-sm ${significant ? "bg-accent-soft" : "bg-well"}`}>
      <details className="group/row">
        <summary className="flex cursor-pointer flex-wrap items-center justify-end gap-x-3 rounded-lg px-3 py-1.5">
          <span className="flex min-w-0 flex-[1_1_14rem] gap-1.5">
            <Icon name="right" className="mt-1 size-3 text-muted group-open/row:rotate-90" />
            <span className="shrink-0 text-muted">Without</span>
            <span className="min-w-0">
              {cards.map(({ id }) => (
                <CardLine key={id} id={id} />
              ))}
            </span>
          </span>{" "}
          <span className={significant ? "font-semibold text-accent" : "text-muted"}>{mark(first)}</span>{" "}
          {without && <Dots {...without} />}
        </summary>
        <div className="flex flex-col items-start gap-1 px-3 pb-2">
          {without ? (
            <>
              <p className="data">
                effect {effect > 0 ? "+" : effect < 0 ? "−" : ""}
                {percent(Math.abs(effect)).replace("%", " points")} · {pValue(without.p)}
                {without.among > 1 && ` · hidden in a group of ${without.among}`}
              </p>
              <p className="text-muted">One of the answers without it:</p>
              <Reply reply={without.example} />
              <LinkButton onClick={() => openDialog(<ArmRequest id={experiment.id} arm={without.arm} />)}>
                What it saw in these runs
              </LinkButton>
              {dialog}
            </>
          ) : (
            <p className="text-muted">{reasons[verdict]}</p>
          )}
        </div>
      </details>
    </li>
  );
}

function Together({ ids }: { ids: string[] }) {
  return (
    <Notice tone="info">
      <b className="font-semibold">These matter together, but none of them alone.</b> Two may hold the same fact. Move
      one offstage, retry the step, and ask again.
      {ids.map((id) => (
        <CardLine key={id} id={id} />
      ))}
    </Notice>
  );
}

function ArmRequest({ id, arm }: { id: string; arm: number }) {
  const request = useResource(experiments.request, [id, arm]);
  return (
    <Dialog width="wide" title="What it saw in these runs" description="This is all that the model got, byte for byte.">
      <LoadError resource={request} />
      {request.data && <RequestView request={request.data} />}
    </Dialog>
  );
}
