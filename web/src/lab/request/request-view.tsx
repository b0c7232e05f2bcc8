import { memo, useEffect, useMemo, useRef, useState } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { LongText } from "@/components/ui/long-text";
import { Switch } from "@/components/ui/switch";
import { isPicture } from "@/lab/picture";
import { type Cards, pickCards } from "@/lab/session/session";
import { useSession } from "@/lab/session/store";
import { reveal, select, useView } from "@/lab/view";
import { colourOf, preview, typeLabels } from "@/lib/card-text";
import { clip, count, plural } from "@/lib/format";
import type { Repair, RequestDetails } from "@/lib/wire.gen";
import { curlCommand } from "./curl";
import { FoldedPicture } from "./folded-picture";
import { type Block, type Segment, segment, toBlocks } from "./segments";

function describe(source: string, cards: Cards) {
  const card = cards.get(source);
  if (card) return { card, label: typeLabels[card.type], colour: colourOf(card.type) };
  if (source === "class") return { label: "Class instructions", colour: "var(--muted)" };
  const label = source === "instructions" ? "Instructions" : source.startsWith("tool:") ? "Tool" : "Card";
  return { label, colour: "var(--muted)" };
}

const tint = (colour: string, marked: boolean) => `color-mix(in srgb, ${colour} ${marked ? 20 : 7}%, transparent)`;

function showCard(id: string): void {
  select([id]);
  reveal(id, false);
}

/** A request's body, with each card tied to its bytes. */
export function RequestView({ request }: { request: RequestDetails }) {
  const { body, spans, endpoint, repairs } = request;
  const incomplete = repairs.find(({ kind }) => kind === "incomplete");
  const [exact, setExact] = useState(false);
  const segments = useMemo(() => segment(body, spans), [body, spans]);
  const blocks = useMemo(() => toBlocks(segments), [segments]);
  const cards = useSession((s) => s.cards);
  const selection = useView((view) => view.selection);
  const root = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (selection.length > 0) root.current?.querySelector("[data-marked=true]")?.scrollIntoView({ block: "nearest" });
  }, [selection]);

  const marked = ({ source = "" }: Segment) => selection.includes(source);
  return (
    <div ref={root} className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <p className="data w-full">
          POST {endpoint.url} · {plural(segments.at(-1)?.end ?? 0, "byte")}
        </p>
        <CopyButton text={() => body}>Copy body</CopyButton>
        <CopyButton text={() => curlCommand(endpoint, body)} title="For a POSIX shell. Your key stays a variable.">
          Copy as curl
        </CopyButton>
        <span className="ml-auto flex">
          <Switch on={!exact} title="Adds line breaks on this screen only" onClick={() => setExact(!exact)}>
            Line breaks
          </Switch>
        </span>
      </div>
      {incomplete && <p className="rounded-lg bg-warn-soft px-3 py-2 text-sm">{incomplete.message}</p>}
      <Repairs repairs={repairs.filter((repair) => repair !== incomplete)} cards={cards} />
      <div data-testid="request-body" className="font-data text-xs leading-5">
        {exact ? (
          <div className="whitespace-pre-wrap break-all">
            {segments.map((part) => {
              const about = part.source && describe(part.source, cards);
              return about ? (
                <span
                  key={part.start}
                  data-marked={marked(part)}
                  title={about.label}
                  style={{ background: tint(about.colour, marked(part)) }}
                >
                  {isPicture(about.card) ? <FoldedPicture text={part.text} /> : part.text}
                </span>
              ) : (
                part.text
              );
            })}
          </div>
        ) : (
          blocks.map((block) => <Line key={block.start} block={block} cards={cards} marked={marked(block)} />)
        )}
      </div>
    </div>
  );
}

const Line = memo(function Line({ block, cards, marked }: { block: Block; cards: Cards; marked: boolean }) {
  const about = block.source ? describe(block.source, cards) : undefined;
  const card = about?.card;
  const bytes = `bytes ${count(block.start)} to ${count(block.end)}`;
  return (
    <div
      data-marked={marked}
      className={`grid grid-cols-1 rounded sm:grid-cols-[5.25rem_minmax(0,1fr)] ${about ? "my-0.5" : "text-muted"}`}
      style={about && { background: tint(about.colour, marked) }}
    >
      <div className="select-none font-sans font-semibold" style={{ color: marked ? undefined : about?.colour }}>
        {card ? (
          <button
            type="button"
            title={`Select this card (${bytes})`}
            className="min-h-6 rounded px-1.5 -outline-offset-2 hover:underline"
            onClick={() => showCard(card.id)}
          >
            {about.label}
          </button>
        ) : (
          about && (
            <span title={bytes} className="block px-1.5 py-0.5">
              {about.label}
            </span>
          )
        )}
      </div>
      <div className={about && "py-0.5 pr-1.5"} style={{ paddingLeft: `${Math.min(block.depth, 3) * 1.5}ch` }}>
        {isPicture(card) ? <FoldedPicture text={block.text} /> : <LongText text={block.text} limit={600} />}
      </div>
    </div>
  );
});

const mostNamed = 6;

function Repairs({ repairs, cards }: { repairs: Repair[]; cards: Cards }) {
  if (repairs.length === 0) return null;
  return (
    <section aria-label="Repairs" className="rounded-lg bg-warn-soft px-3 py-2 text-sm">
      <h3>
        <b className="font-semibold">{plural(repairs.length, "repair")}.</b> The provider's rules forced this on the
        request. Your cards are unchanged.
      </h3>
      <ul className="mt-1 list-disc space-y-1 pl-5">
        {repairs.map(({ kind, message, cardIds = [] }) => (
          <li key={kind + message}>
            {message}
            <span className="flex flex-wrap items-center gap-x-3">
              {pickCards(cards, cardIds.slice(0, mostNamed)).map((card) => (
                <button
                  key={card.id}
                  type="button"
                  className="min-h-6 rounded text-left font-medium text-accent hover:underline"
                  onClick={() => showCard(card.id)}
                >
                  {typeLabels[card.type]}: {clip(preview(card), 40)}
                </button>
              ))}
              {cardIds.length > mostNamed && `and ${count(cardIds.length - mostNamed)} more`}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}
