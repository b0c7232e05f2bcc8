import { use, useState } from "react";
import { Markdown } from "@/components/markdown";
import { LongText } from "@/components/ui/long-text";
import { Notice } from "@/components/ui/notice";
import { Remedy } from "@/lab/commands/command-button";
import { Features, Slot } from "@/lab/feature";
import { type Live, useLive } from "@/lab/session/live";
import { useSession } from "@/lab/session/store";
import { callText, cardText, colourOf, typeLabels } from "@/lib/card-text";
import { estimate } from "@/lib/format";
import { useNow } from "@/lib/hooks";
import type { Card } from "@/lib/wire.gen";
import { withoutRetryAdvice } from "./step-text";
import { StreamedMarkdown } from "./streamed-markdown";

function Reasoning({ text, summarized, live }: { text: string; summarized?: boolean; live?: boolean }) {
  return (
    <div className="well text-muted">
      <p className="data">{summarized ? "a summary of its reasoning" : "reasoning"}</p>
      <LongText prose text={text.trim()} limit={live ? Number.POSITIVE_INFINITY : 480} className="italic" />
    </div>
  );
}

export function Call({ text, note }: { text: string; note?: string | false }) {
  return (
    <div className="well flex flex-wrap items-baseline justify-between gap-x-4">
      <div className="min-w-0 font-data text-xs leading-5" style={{ color: colourOf("tool-call") }}>
        <LongText text={text} limit={600} />
      </div>
      {note && <span className="text-muted text-xs">{note}</span>}
    </div>
  );
}

function CallCard({ card }: { card: Card }) {
  const waiting = useSession((s) => s.next.waitingIds.includes(card.id));
  return <Call text={cardText(card)} note={waiting && "waits for Continue"} />;
}

function CardOutput({ card }: { card: Card }) {
  const { toolName, isError, byHand, author, summarized, facts, editOf } = card.metadata;
  const drawn = use(Features)
    .map((feature) => feature.drawCard?.(card))
    .find(Boolean);
  if (drawn) return drawn;
  switch (card.type) {
    case "user":
      return <LongText text={card.content} />;
    case "assistant":
    case "summary":
      return <Markdown text={card.content} />;
    case "reasoning":
      return <Reasoning text={cardText(card)} summarized={summarized} />;
    case "tool-call":
      return <CallCard card={card} />;
    case "tool-result":
      return (
        <div className={`well font-data text-xs leading-5 ${isError ? "bg-danger-soft" : ""}`}>
          <p style={{ color: isError ? "var(--danger)" : colourOf("tool-result") }}>
            {toolName} <span translate="yes">{isError ? "failed" : byHand ? "(answered by hand)" : "returned"}</span>
          </p>
          <LongText text={card.content} limit={600} />
          {facts && !editOf && <Slot name="cardFacts" facts={facts} />}
        </div>
      );
    default:
      return (
        <div className="well">
          <p className="data">{[typeLabels[card.type], author].filter(Boolean).join(" from ")}</p>
          {facts?.autorun && !editOf && <Slot name="cardFacts" facts={{ autorun: facts.autorun }} />}
          <LongText text={card.content} limit={600} />
        </div>
      );
  }
}

export const Output = ({ cards }: { cards: Card[] }) => cards.map((card) => <CardOutput key={card.id} card={card} />);

const isProse = ({ type, metadata }: Card) => (type === "assistant" || type === "summary") && !metadata.answer;

/** What a model call has streamed, and then its cards. Words that were drawn as they came are not drawn again. */
export function TakeOutput({ live, cards = [] }: { live: boolean; cards?: Card[] }) {
  const [streamed] = useState(live);
  const parts = useLive((now) => (live ? now.parts : undefined));
  const waiting = useLive((now) => (live ? now.waiting : undefined));
  if (waiting) return <Waiting waiting={waiting} />;
  if (parts?.length === 0) return <FirstWord />;
  let texts = 0;
  const prose = (text: string) => <StreamedMarkdown key={`text ${texts++}`} text={text} ended={!live} />;
  if (!parts) {
    return cards.map((card) =>
      streamed && isProse(card) ? prose(card.content) : <CardOutput key={card.id} card={card} />,
    );
  }
  // Parts are only ever added at the end, so their places serve as keys.
  return [...parts.entries()].map(([key, { type, text, toolName }]) => {
    if (type === "reasoning") return <Reasoning key={key} text={text} live />;
    return type === "tool-call" ? <Call key={key} text={callText(toolName, text)} /> : prose(text);
  });
}

export const LiveOutput = () => <TakeOutput live />;

/** The seconds after which a wait is counted aloud. */
const countAfterSeconds = 5;

function FirstWord() {
  const [since] = useState(Date.now);
  const seconds = Math.floor((useNow(1000) - since) / 1000);
  const local = useSession((s) => /^(local|ollama)\//.test(s.steps.at(-1)?.modelId ?? ""));
  const tokens = useSession((s) => s.steps.at(-1)?.received?.tokenEstimate);
  return (
    <div className="text-muted">
      <p>Waiting for the first word… {seconds >= countAfterSeconds && <span role="timer">{seconds} s</span>}</p>
      {seconds >= countAfterSeconds && local && tokens !== undefined && (
        <p className="text-sm">
          A model reads its request, here {estimate(tokens)} tokens, before it writes. On a small computer that can take
          minutes. Fewer cards and tools make it quicker.
        </p>
      )}
    </div>
  );
}

function Waiting({ waiting }: { waiting: NonNullable<Live["waiting"]> }) {
  const seconds = Math.ceil(Math.min(waiting.waitMs, waiting.until - useNow(250)) / 1000);
  if (waiting.code === "queued") {
    return (
      <Notice tone="info" action={<Remedy id="stop" />}>
        {waiting.reason} {seconds > 0 && <span role="timer">About {seconds} s to go.</span>}
      </Notice>
    );
  }
  return (
    <Notice tone="warn" action={<Remedy id="stop" />}>
      <b className="font-semibold">{waiting.code === "rate_limited" ? "Rate limited." : "The provider failed."}</b>{" "}
      {withoutRetryAdvice(waiting.reason)}
      <span role="timer" className="block">
        Trying again {seconds > 0 ? `in ${seconds} s` : "now"} (retry {waiting.attempt} of {waiting.attempts}).
      </span>
    </Notice>
  );
}
