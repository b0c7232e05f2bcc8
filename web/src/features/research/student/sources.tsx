import { useState } from "react";
import { flushSync } from "react-dom";
import { LinkButton } from "@/components/ui/button";
import { Choices } from "@/components/ui/choices";
import { FormDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Icon } from "@/components/ui/icon";
import { announce } from "@/lib/notify";
import type { SourceCard } from "@/lib/wire.gen";
import { Skill } from "../guide/skill";
import { Badge } from "../marks";
import { type CardText, cardWords, decisions, filled, keysOf } from "../words";
import { cardKey } from "../work/draft";
import { answered } from "../work/removals";
import { useWork, useWorkState } from "../work/use-work";
import { AnswerField, focusField, SheetField } from "./answer-field";
import { useShut, WhileOpen } from "./shut";

/** The server's limit. A card past it would make every save fail. */
const mostCards = 50;

const checklist = [
  ["Who made it?", "Do they know this subject? Are they selling something, or trying to win you over?"],
  ["When?", "Could things have changed since then?"],
  ["What is the evidence?", "Does it show how it knows, or does it just say so?"],
  ["What is unsure?", "What does it leave out? Who would disagree?"],
  ["What do others say about it?", "Open a new tab and search for who made it. Trust their own “About us” page least."],
];

function Card({ id, number }: { id: string; number: number }) {
  const work = useWork();
  const texts = useWorkState((state) => state.draft.texts);
  const text = (name: CardText | "decision") => texts[cardKey(id, name)] ?? "";
  const redactions = useWorkState((state) => state.redactions);
  const lacking = keysOf(cardWords).filter(
    (name) => !cardWords[name].optional && !answered(text(name), redactions[cardKey(id, name)]),
  );
  const shut = useShut();
  const [startsOpen] = useState(lacking.length > 0);
  const [removing, setRemoving] = useState(false);
  const field = (name: CardText, size?: "line" | "address") => (
    <AnswerField name={cardKey(id, name)} words={cardWords[name]} size={size} />
  );
  const remove = async () => {
    document.getElementById("add-source")?.focus();
    work.removeCard(id);
    announce(`Source ${number} removed.`);
  };
  const blank = !keysOf(cardWords).some((name) => filled(text(name)));
  return (
    <details open={startsOpen} aria-label={`Source ${number}`} className="group panel">
      <summary className="flex min-h-12 cursor-pointer list-none items-center gap-2.5 rounded-[10px] px-4 [&::-webkit-details-marker]:hidden">
        <Icon name="right" className="size-3.5 text-muted transition-transform group-open:rotate-90" />
        <span className="whitespace-nowrap font-semibold">Source {number}</span>
        <span className="min-w-0 flex-1 truncate text-muted">{text("title")}</span>
        <Badge tone={lacking.length === 0 ? "good" : "plain"}>
          {lacking.length === 0 && <Icon name="check" className="size-3" />}
          {lacking.length === 0 ? "Complete" : `${lacking.length} to fill in`}
        </Badge>
      </summary>
      <div className="flex flex-col gap-4 border-t p-4">
        {field("title", "line")}
        {field("url", "address")}
        {field("author", "line")}
        {field("date", "line")}
        {field("evidence")}
        {field("uncertainty")}
        {field("outside_check")}
        <fieldset disabled={shut} className="min-w-0">
          <Choices
            legend="Will I use this source? Saying no still counts."
            radios
            options={keysOf(decisions).map((value) => [value, decisions[value]])}
            value={text("decision") as SourceCard["decision"]}
            onChange={(value) => work.write(cardKey(id, "decision"), value)}
          />
        </fieldset>
        <div className="flex flex-wrap items-center justify-between gap-x-4 text-muted text-sm">
          <p>{lacking.length > 0 && `Still to fill in: ${lacking.map((name) => cardWords[name].noun).join(", ")}.`}</p>
          <WhileOpen>
            <LinkButton onClick={blank ? remove : () => setRemoving(true)}>Remove this source</LinkButton>
          </WhileOpen>
        </div>
      </div>
      {removing && !shut && (
        <FormDialog
          destructive
          title={`Remove source ${number}?`}
          description="All that you wrote on its card goes too. If you just do not trust it, keep it and choose “I will not use it”."
          action="Remove it"
          onSubmit={remove}
          onClose={() => setRemoving(false)}
        />
      )}
    </details>
  );
}

export function Sources() {
  const work = useWork();
  const cards = useWorkState((state) => state.draft.cards);
  const [checklistOpen] = useState(cards.length === 0);
  const full = cards.length >= mostCards;
  const add = () =>
    full ||
    focusField(
      cardKey(
        flushSync(() => work.addCard()),
        "title",
      ),
    );
  return (
    <>
      <div className="panel px-4 py-2.5">
        <Disclosure title="Five things to ask about any source" open={checklistOpen}>
          <ol className="flex list-decimal flex-col gap-1 pb-1 pl-5 text-base">
            {checklist.map(([question, how]) => (
              <li key={question}>
                <strong className="font-semibold">{question}</strong> <span className="text-muted">{how}</span>
              </li>
            ))}
          </ol>
        </Disclosure>
      </div>
      <div className="flex flex-col gap-3">
        {cards.map((id, place) => (
          <Card key={id} id={id} number={place + 1} />
        ))}
        <WhileOpen>
          <button
            type="button"
            id="add-source"
            aria-disabled={full}
            className="min-h-12 rounded-[10px] border border-edge border-dashed px-4 font-medium text-accent not-aria-disabled:hover:bg-accent-soft aria-disabled:cursor-default aria-disabled:text-muted"
            onClick={add}
          >
            {full
              ? `${mostCards} sources is the most that fit`
              : cards.length === 0
                ? "Add a source"
                : "Add another source"}
          </button>
        </WhileOpen>
      </div>
      {cards.length > 0 && (
        <>
          <SheetField name="source_notes" />
          <WhileOpen>
            <Skill
              ask={{ skill: "source-quality-review", session_id: work.id }}
              action="Look for weak spots"
              gives="Get better questions to ask about your sources."
              prepare={() => work.autosave.flush()}
            />
          </WhileOpen>
        </>
      )}
    </>
  );
}
