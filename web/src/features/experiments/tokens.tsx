import { type KeyboardEvent, useId, useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { LoadError, Notice } from "@/components/ui/notice";
import { shown } from "@/lab/session/store";
import { api } from "@/lib/api";
import { count, plural, takeLabel } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type { Experiment, PromptToken, TakeName, Token } from "@/lib/wire.gen";
import { experiments } from "./api";
import { Launch } from "./launch";
import { Reply } from "./reply";
import { percent } from "./words";

async function promptOf(of: TakeName): Promise<PromptToken[]> {
  const model = await api.modelInfo(shown().steps[of.step - 1]?.takes[(of.take ?? 1) - 1]?.modelId ?? "");
  return model.counting === "local" ? (await experiments.prompt(of)).tokens : [];
}

export function TokensDialog({ of }: { of: TakeName }) {
  const prompt = useResource(promptOf, [of]);
  return (
    <Dialog
      width="wide"
      title={`Tokens (${takeLabel(of)})`}
      description="A model reads and writes small pieces of text, called tokens. It gives every possible next piece a chance, and then rolls dice."
    >
      <Launch kind="tokens" subjects={[of]} action="Colour a new answer">
        <div>
          <h3 className="font-semibold">What it writes</h3>
          <p className="text-muted text-sm">
            Ask once more, and see how likely each piece of the answer was. It is a new roll of the dice, so the words
            may differ.
          </p>
        </div>
      </Launch>
      <h3 className="mt-1 font-semibold">What it really read</h3>
      <LoadError resource={prompt} />
      {prompt.loading && <p className="text-muted text-sm">Asking the model's server…</p>}
      {prompt.data?.length === 0 && (
        <p className="text-muted text-sm">
          This provider does not show how it cuts a request into tokens. Try this with the local model.
        </p>
      )}
      {prompt.data && prompt.data.length > 0 && <Prompt tokens={prompt.data} />}
    </Dialog>
  );
}

/** The shapes in which templates write the tokens that say who is speaking. */
const marker = /^(<[|｜].+[|｜]>|<\/?[a-z_]+>|\[\/?[A-Z_]+\])$/;
const promptPage = 2000;

function Prompt({ tokens }: { tokens: PromptToken[] }) {
  const [limit, setLimit] = useState(promptPage);
  return (
    <>
      <p className="text-muted text-sm">
        Your cards become one long text of {plural(tokens.length, "token")}. Each patch of colour is one. The{" "}
        <b className="font-semibold text-accent">bold markers</b> come from the model's template, and tell it who is
        speaking.
      </p>
      <section aria-label="The prompt in tokens" className="shrink-0 whitespace-pre-wrap font-data text-xs leading-6">
        {[...tokens.slice(0, limit).entries()].map(([place, { id, text }]) => (
          <span
            key={place}
            title={`token ${id}`}
            className={`rounded-xs py-0.5 ${marker.test(text) ? "bg-accent font-semibold text-on-accent" : place % 2 ? "bg-(--added)" : "bg-warn-soft"}`}
          >
            {text.replaceAll("\n", "↵\n")}
          </span>
        ))}
      </section>
      {tokens.length > limit && (
        <LinkButton className="shrink-0 self-start" onClick={() => setLimit(limit + promptPage)}>
          Show more ({count(tokens.length - limit)} to go)
        </LinkButton>
      )}
    </>
  );
}

/** Each band has its own underline too, for those who cannot tell the colours apart. */
const bands = [
  { from: 0.7, label: "likely: 70% or more", look: "bg-(--added)" },
  { from: 0.3, label: "so-so: 30% or more", look: "bg-warn-soft underline decoration-dotted" },
  { from: 0, label: "a surprise", look: "bg-(--removed) underline decoration-wavy" },
];

const lookOf = ({ probability }: Token) =>
  probability === undefined ? "text-muted" : bands.find((band) => probability >= band.from)?.look;
const visible = (text: string) => text.replaceAll(" ", "␣").replaceAll("\n", "↵") || "(end of the answer)";

function leastLikely(tokens: Token[]): number {
  const chances = tokens.map((token) => token.probability ?? 2);
  return chances.indexOf(chances.reduce((a, b) => Math.min(a, b), 2));
}

export function TokensResult({ experiment }: { experiment: Experiment }) {
  const reply = experiment.sides[0]?.groups[0]?.replies[0];
  const { tokens = [] } = experiment;
  if (!reply) return null;
  if (tokens.some((token) => token.probability !== undefined)) {
    return (
      <>
        <Coloured tokens={tokens} />
        {reply.calls && <Reply reply={{ ...reply, text: "" }} />}
      </>
    );
  }
  return (
    <>
      <Reply reply={reply} />
      <Notice tone="warn">
        {reply.text
          ? "The provider was asked how likely each token was, but did not say. Try this with the local model."
          : "Only the words of an answer come with their chances, and this run had none. Try a step that answers in words."}
      </Notice>
    </>
  );
}

function Coloured({ tokens }: { tokens: Token[] }) {
  const [at, setAt] = useState(() => leastLikely(tokens));
  const id = useId();
  const token = tokens[at];
  const onKeyDown = (event: KeyboardEvent) => {
    const to = {
      ArrowLeft: at - 1,
      ArrowUp: at - 1,
      ArrowRight: at + 1,
      ArrowDown: at + 1,
      Home: 0,
      End: tokens.length - 1,
    }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    if (tokens[to]) setAt(to);
  };
  return (
    <>
      <p className="text-muted text-sm">
        This is a new answer to the same request. Tap a piece, or use the arrow keys, to see what else it could have
        been.
      </p>
      <div
        role="listbox"
        aria-label="The answer's tokens"
        aria-orientation="horizontal"
        aria-activedescendant={`${id}${at}`}
        tabIndex={0}
        dir="auto"
        className="whitespace-pre-wrap rounded leading-7 underline-offset-4"
        onKeyDown={onKeyDown}
      >
        {[...tokens.entries()].map(([place, piece]) => (
          // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and names its active option
          <span
            key={place}
            id={`${id}${place}`}
            role="option"
            aria-selected={place === at}
            aria-label={`${piece.text.trim() || visible(piece.text)}, ${piece.probability === undefined ? "chance unknown" : percent(piece.probability)}`}
            className={`mr-px cursor-pointer rounded-xs py-0.5 aria-selected:outline-2 ${lookOf(piece)}`}
            onPointerUp={() => setAt(place)}
          >
            {piece.text.replaceAll("\n", "↵\n")}
          </span>
        ))}
      </div>
      <p className="flex flex-wrap gap-x-2 gap-y-1 text-xs underline-offset-4">
        {bands.map(({ label, look }) => (
          <span key={label} className={`rounded-xs px-1 py-0.5 ${look}`}>
            {label}
          </span>
        ))}
        {tokens.some((piece) => piece.probability === undefined) && (
          <span className="py-0.5 text-muted">grey: the provider did not say</span>
        )}
      </p>
      {token && <Alternatives token={token} />}
      <p className="text-muted text-sm">
        Likely is not the same as true: a model can be sure of something that is wrong.
      </p>
    </>
  );
}

function Alternatives({ token }: { token: Token }) {
  const { text, probability, likeliest = [] } = token;
  if (probability === undefined) return <p className="well text-sm">The provider gave no chance for this piece.</p>;
  const options = likeliest.some((other) => other.text === text) ? likeliest : [...likeliest, { text, probability }];
  return (
    <ul aria-label="What could have come here" className="well flex flex-col gap-0.5 font-data text-xs">
      {[...options.toSorted((a, b) => b.probability - a.probability).entries()].map(([place, option]) => (
        <li key={place} className="grid grid-cols-[minmax(0,9rem)_1fr_4ch_6ch] items-center gap-2">
          <span className="truncate">{visible(option.text)}</span>
          <span
            className={`h-2 min-w-px rounded-full ${option.text === text ? "bg-accent" : "bg-edge"}`}
            style={{ width: `${option.probability * 100}%` }}
          />
          <span className="text-right">{percent(option.probability)}</span>
          <span className="text-accent">{option.text === text && "picked"}</span>
        </li>
      ))}
    </ul>
  );
}
