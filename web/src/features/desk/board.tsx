import * as Radix from "@radix-ui/react-dialog";
import { type ReactNode, useState } from "react";
import { Button, type ButtonProps } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import { cardText, colourOf, isData, typeLabels } from "@/lib/card-text";
import { clip } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { notify } from "@/lib/notify";
import type { Card } from "@/lib/wire.gen";
import { desks } from "./api";

/** Covers the whole screen, and so every label, to be read from the back of a room. */
export function Board({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Content
          aria-describedby={undefined}
          className="fixed inset-0 z-30 flex flex-col gap-[0.6em] bg-ground p-[1em] text-[max(1rem,1.6vw)] leading-snug outline-none"
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
        >
          <div className="flex items-start justify-between gap-4">
            <Radix.Title className="font-semibold text-[1.15em]">{title}</Radix.Title>
            <Radix.Close asChild>
              <Button>Close</Button>
            </Radix.Close>
          </div>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export interface Pick {
  label: string;
  sessionId: string;
}

const longestText = 1200;

interface FaceProps {
  type: Card["type"] | "setup";
  text: string;
  offstage?: boolean;
}

function Face({ type, text, offstage }: FaceProps) {
  const name = type === "setup" ? "Instructions" : type === "user" ? "Learner" : typeLabels[type];
  return (
    <li
      className={`rounded-lg border px-[0.6em] py-[0.3em] ${offstage ? "border-edge border-dashed text-muted" : "bg-paper"}`}
    >
      <b className="mr-[0.6em] font-semibold text-[0.75em]" style={type === "setup" ? {} : { color: colourOf(type) }}>
        {name}
      </b>
      <bdi
        translate="no"
        className={`whitespace-pre-wrap ${type !== "setup" && isData({ type }) ? "font-data text-[0.85em]" : ""}`}
      >
        {text}
      </bdi>
    </li>
  );
}

/** Shows no title, file name or byline, any of which could say whose work it is. */
function Work({
  name,
  sessionId,
  labels,
  version,
}: {
  name: string;
  sessionId: string;
  labels: string[];
  version: number;
}) {
  const work = useResource(desks.work, [sessionId], { version });
  const { messages = [], contextIds = [], instructions } = work.data ?? {};
  const inContext = contextIds.flatMap((id) => messages.find((card) => card.id === id) ?? []);
  const offstage = messages.filter((card) => !contextIds.includes(card.id));
  // A label is only letters, digits and spaces.
  const named = new RegExp(labels.filter(Boolean).join("|") || "(?!)", "gi");
  const shown = (text: string) => clip(text.replace(named, "[learner]"), longestText);
  return (
    <section
      aria-label={name}
      tabIndex={0}
      className="flex min-w-0 flex-1 flex-col gap-[0.4em] overflow-y-auto rounded-lg"
    >
      <h3 className="font-semibold">{name}: in the context</h3>
      <LoadError resource={work} />
      <ul className="flex flex-col gap-[0.3em]">
        {instructions && <Face type="setup" text={shown(instructions)} />}
        {inContext.map((card) => (
          <Face key={card.id} type={card.type} text={shown(cardText(card))} />
        ))}
      </ul>
      {offstage.length > 0 && <h3 className="mt-[0.4em] font-semibold text-muted">Offstage</h3>}
      <ul className="flex flex-col gap-[0.3em]">
        {offstage.map((card) => (
          <Face key={card.id} offstage type={card.type} text={shown(cardText(card))} />
        ))}
      </ul>
    </section>
  );
}

/** The board changes only when the teacher says, so that a learner who sees their work there cannot write on the wall. */
export function BoardButton({ picks, variant }: { picks: Pick[]; variant?: ButtonProps["variant"] }) {
  const [shown, setShown] = useState<Pick[]>();
  const [version, setVersion] = useState(0);
  const show = () => (picks.length > 0 ? setShown(picks) : notify("Tick one or two learners first."));
  return (
    <>
      <Button variant={variant} aria-disabled={picks.length === 0} onClick={show}>
        Put on the board{picks.length > 1 && ` (${picks.length})`}
      </Button>
      {shown && (
        <Board
          title={shown.length > 1 ? "Two learners’ work" : "One learner’s work"}
          onClose={() => setShown(undefined)}
        >
          <div className="flex min-h-0 flex-1 gap-[1.2em] max-sm:flex-col">
            {shown.map(({ sessionId }, place) => (
              <Work
                key={sessionId}
                name={place === 0 ? "A" : "B"}
                sessionId={sessionId}
                version={version}
                labels={shown.map(({ label }) => label)}
              />
            ))}
          </div>
          <Button className="self-start" onClick={() => setVersion(version + 1)}>
            Show the latest
          </Button>
        </Board>
      )}
    </>
  );
}
