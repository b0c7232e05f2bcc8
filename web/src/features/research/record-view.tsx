import type { ReactNode } from "react";
import type { ResearchRecord, SourceCard } from "@/lib/wire.gen";
import { EarlierPasses } from "./feedback/earlier-passes";
import { FieldComments, RemovedCardComments } from "./feedback/field-comments";
import { Badge } from "./marks";
import { Address, GuideText, Written } from "./text";
import { cardWords, decisions, type FieldWords, filled, keysOf, reflectionWords, worksheetWords } from "./words";
import { cardKey } from "./work/draft";

/** The id of the element that shows a field of the saved record. */
export const evidenceId = (path: string) => `saved-${path}`;

/** Marks what a signal pointed at. */
export const evidenceClass =
  "scroll-mt-6 rounded-md outline-accent outline-offset-4 data-shown:outline-2 print:outline-none";

function Entry({ path, label, children }: { path: string; label: string; children: ReactNode }) {
  return (
    <div id={evidenceId(path)} tabIndex={-1} className={`min-w-0 ${evidenceClass}`}>
      <dt className="font-medium text-muted text-sm">{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** A card's field has a name that differs from its path. */
function Answer({ path, name = path, words, text }: { path: string; name?: string; words: FieldWords; text: string }) {
  return (
    <Entry path={path} label={words.label}>
      {!filled(text) ? (
        <p className={`italic ${words.optional ? "text-muted" : "text-warn"}`}>
          {words.optional ? "Left empty" : "Not written yet"}
        </p>
      ) : path.endsWith(".url") ? (
        <Address text={text} />
      ) : (
        <Written text={text} />
      )}
      <FieldComments name={name} />
    </Entry>
  );
}

export function Part({ title, path, children }: { title: string; path: string; children: ReactNode }) {
  return (
    <section
      id={evidenceId(path)}
      tabIndex={-1}
      aria-label={title}
      className="panel scroll-mt-6 p-4 outline-accent data-shown:outline-2 sm:p-5 print:rounded-none print:border-x-0 print:border-b-0 print:px-0 print:pt-3 print:pb-0 print:outline-none"
    >
      <h2 className="mb-2 font-semibold text-[1rem]">{title}</h2>
      <div className="flex flex-col gap-3 print:block print:space-y-3">{children}</div>
    </section>
  );
}

function Source({ card, place }: { card: SourceCard; place: number }) {
  const path = `source_cards.${place}`;
  const answers = (...names: (keyof typeof cardWords)[]) =>
    names.map((name) => (
      <Answer
        key={name}
        path={`${path}.${name}`}
        name={cardKey(card.id, name)}
        words={cardWords[name]}
        text={card[name]}
      />
    ));
  return (
    <article id={evidenceId(path)} tabIndex={-1} className={`break-inside-avoid border p-3 ${evidenceClass}`}>
      <div className="mb-2 flex items-center justify-between gap-2">
        <h3 className="data">Source {place + 1}</h3>
        <span id={evidenceId(`${path}.decision`)} tabIndex={-1} className={evidenceClass}>
          <Badge tone={card.decision === "accepted" ? "good" : "plain"}>{decisions[card.decision]}</Badge>
        </span>
      </div>
      <dl className="grid gap-x-6 gap-y-2 @lg:grid-cols-2">{answers(...keysOf(cardWords))}</dl>
    </article>
  );
}

/** All that is saved of a student's work, but for the chat. It is the same for the student, the teacher and on paper. */
export function RecordView({ record }: { record: ResearchRecord }) {
  const { worksheet, reflection, passes, source_cards } = record;
  const sheet = (name: keyof typeof worksheetWords) => (
    <Answer path={`worksheet.${name}`} words={worksheetWords[name]} text={worksheet[name]} />
  );
  const pass = (name: keyof typeof passes, label: string) => (
    <Entry path={`passes.${name}`} label={label}>
      {passes[name] ? <GuideText text={passes[name]} /> : <p className="text-muted italic">The guide was not asked</p>}
      <EarlierPasses all={record.earlier_passes} pass={name} />
    </Entry>
  );
  return (
    <div className="@container flex flex-col gap-4 print:block print:space-y-4">
      <Part title="Question and boundary" path="worksheet">
        <dl className="flex flex-col gap-3">
          {sheet("intent")}
          {sheet("prior_belief")}
          {sheet("boundary")}
        </dl>
      </Part>
      <Part title="The plan, before and after the sources" path="passes">
        <div className="grid gap-3 @lg:grid-cols-2">
          <section aria-label="Before" className="rounded-md border p-3">
            <h3 className="data mb-2">Before</h3>
            <dl className="flex flex-col gap-3">
              {sheet("ai_plan_notes")}
              {pass("first", "The guide’s first pass (AI)")}
            </dl>
          </section>
          <section aria-label="After" className="rounded-md border p-3">
            <h3 className="data mb-2">After</h3>
            <dl className="flex flex-col gap-3">
              {sheet("revised_plan")}
              {pass("second", "The guide’s second pass (AI)")}
            </dl>
          </section>
        </div>
      </Part>
      <Part title="Sources" path="source_cards">
        {source_cards.length === 0 && <p className="text-warn italic">No sources yet</p>}
        {source_cards.map((card, place) => (
          <Source key={card.id} card={card} place={place} />
        ))}
        <RemovedCardComments />
        <dl>{sheet("source_notes")}</dl>
      </Part>
      <Part title="Looking back" path="reflection">
        <dl className="flex flex-col gap-3">
          {keysOf(reflectionWords).map((name) => (
            <Answer key={name} path={`reflection.${name}`} words={reflectionWords[name]} text={reflection[name]} />
          ))}
        </dl>
      </Part>
    </div>
  );
}
