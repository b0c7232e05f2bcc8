import { type ComponentProps, type MouseEvent, memo, useEffect, useRef } from "react";
import { Highlighted } from "@/components/ui/highlighted";
import { Icon } from "@/components/ui/icon";
import { unlessIdle } from "@/lab/commands/command";
import { CommandButton } from "@/lab/commands/command-button";
import { useScene } from "@/lab/commands/run";
import { useDrag, type Zone } from "@/lab/drag";
import { Slot } from "@/lab/feature";
import { useTokens } from "@/lab/forecast/forecast";
import { revealed } from "@/lab/level";
import { isPicture, Picture, unseenNote, useBlind } from "@/lab/picture";
import { useSession } from "@/lab/session/store";
import { useCardLabel } from "@/lab/session/writers";
import { openDialog, select, useView } from "@/lab/view";
import { cardMarks, cardSource, colourOf, isData, preview } from "@/lib/card-text";
import { clip, estimate } from "@/lib/format";
import { useMedia } from "@/lib/hooks";
import type { Card } from "@/lib/wire.gen";
import { moveLevel } from "./arrange";
import { ReadCardDialog } from "./card-dialogs";
import { pressCard } from "./drag";

export const CardFace = memo(function CardFace({ card }: { card: Card }) {
  const waiting = useSession((s) => s.next.waitingIds.includes(card.id));
  const retaken = useSession((s) => (s.steps[(card.metadata.stepNumber ?? 0) - 1]?.takes.length ?? 0) > 1);
  const tokens = useTokens([card]);
  const label = useCardLabel(card);
  const marks = cardMarks(card);
  const mark = useView((view) => view.marks?.get(card.id));
  return (
    <>
      <span className="flex flex-wrap items-baseline gap-x-2 pl-4.5">
        <span className="max-w-full shrink-0 truncate font-semibold text-xs" style={{ color: colourOf(card.type) }}>
          {label}
        </span>{" "}
        {marks && <span className="data text-warn">{marks} </span>}
        <span className={`data min-w-0 ${card.type === "document" ? "wrap-anywhere flex-auto" : "flex-1 truncate"}`}>
          {waiting ? "waiting to run" : cardSource(card, retaken)}
        </span>{" "}
        {tokens === 0 && card.tokenEstimate > 0 ? (
          <span className="data shrink-0 text-warn" title="A repair leaves it out. Next request says why.">
            not sent
          </span>
        ) : (
          <span className="data shrink-0">{estimate(tokens)}</span>
        )}
      </span>{" "}
      {isPicture(card) ? (
        <Thumbnail card={card} />
      ) : (
        <span
          dir="auto"
          translate="no"
          className={`line-clamp-2 ${isData(card) ? "font-data text-xs leading-[1.1875rem]" : "text-sm"} ${card.type === "reasoning" ? "text-muted italic" : ""}`}
        >
          {mark?.excerpts?.length ? <Marked text={card.content} excerpts={mark.excerpts} /> : preview(card)}
        </span>
      )}
      <Slot name="cardNote" card={card} />
      {mark && (
        <span className={`block text-xs ${mark.strong ? "font-semibold text-accent" : "text-muted"}`}>{mark.text}</span>
      )}
    </>
  );
});

/** Starts shortly before the first marked passage, since only two lines show. */
function Marked({ text, excerpts }: { text: string; excerpts: string[] }) {
  const at = text.indexOf(excerpts[0] ?? "");
  const from = at > 30 ? text.indexOf(" ", at - 20) : 0;
  const start = from < 0 || from > at ? at : from;
  return <Highlighted text={(start > 0 ? "…" : "") + text.slice(start, start + 1200)} excerpts={excerpts} />;
}

function Thumbnail({ card }: { card: Card }) {
  const blind = useBlind();
  return (
    <span className="mt-1 mb-0.5 flex flex-wrap items-center gap-x-2.5 gap-y-1">
      <Picture card={card} alt="" className="h-12 w-16 object-cover" />
      <span className={`flex-[1_1_7rem] text-sm ${blind ? "text-warn" : ""}`}>{blind ? unseenNote : card.content}</span>
    </span>
  );
}

interface TickProps {
  label: string;
  colour: string;
  checked: boolean;
  tabbable?: boolean;
  onToggle: () => void;
}

/** A card's colour swatch, which opens into a checkbox when pointed at and while several cards are being chosen. */
export function Tick({ label, colour, checked, tabbable, onToggle }: TickProps) {
  const touch = useMedia("(pointer: coarse)");
  const choosing = useView((view) => view.selection.length > (touch ? 0 : 1));
  const box = choosing ? "size-3.5 bg-paper" : "size-2 bg-current group-hover:size-3.5 group-hover:bg-paper";
  return (
    <span className="absolute top-[3px] left-[3px] grid size-6 place-items-center" style={{ color: colour }}>
      <input
        type="checkbox"
        aria-label={label}
        tabIndex={tabbable ? 0 : -1}
        checked={checked}
        onChange={onToggle}
        className="absolute inset-0 cursor-pointer appearance-none rounded"
      />
      <span
        className={`pointer-events-none grid place-items-center rounded-[2px] border border-current ${checked ? "size-3.5 bg-current" : box}`}
      >
        {checked && <Icon name="check" className="size-3 text-paper" />}
      </span>
    </span>
  );
}

export function CardActions({ inContext, single }: { inContext: boolean; single?: boolean }) {
  const touch = useMedia("(pointer: coarse)");
  const picture = useScene((scene) => isPicture(scene.selected.all[0]));
  return (
    <>
      <CommandButton
        id="move"
        variant={touch ? "primary" : "link"}
        className={touch && single ? "w-full whitespace-normal! px-1!" : ""}
      />
      {single && <CommandButton id="read" variant="link" />}
      {single && !picture && <CommandButton id="edit" variant="link" />}
      <CommandButton id="summarize" variant="link" />
      {inContext && (
        <span className="flex gap-1 pointer-coarse:gap-3">
          <CommandButton id="up" variant="link">
            <Icon name="up" className="size-4" />
          </CommandButton>
          <CommandButton id="down" variant="link">
            <Icon name="down" className="size-4" />
          </CommandButton>
        </span>
      )}
      <Slot name="cardActions" inContext={inContext} single={single} />
    </>
  );
}

/** Every step draws this again for each card, so it holds no more than it must. */
function Handle({ cardId, ...props }: ComponentProps<"button"> & { cardId: string }) {
  const locked = useScene(
    (scene) => Boolean(unlessIdle(scene)) || !revealed({ id: "move", level: moveLevel }, scene.lab),
  );
  return (
    <button
      type="button"
      data-card-face={cardId}
      aria-describedby="card-keys"
      className={`block w-full touch-manipulation select-none rounded-lg px-2.5 py-1.5 text-left ${locked ? "" : "cursor-grab"}`}
      {...props}
      onPointerDown={(event) => locked || pressCard(cardId, event)}
    />
  );
}

interface CardViewProps {
  card: Card;
  zone: Zone;
  /** One card in a column takes the Tab key, and arrows reach the rest. */
  tabbable: boolean;
  onSelectUpTo: (id: string) => void;
}

export const CardView = memo(function CardView({ card, zone, tabbable, onSelectUpTo }: CardViewProps) {
  const { id } = card;
  const label = useCardLabel(card);
  const selected = useView((view) => view.selection.includes(id));
  const alone = useView((view) => selected && view.selection.length === 1);
  const inHand = useDrag((drag) => drag.ids.includes(id));
  const box = useRef<HTMLDivElement>(null);

  // The buttons that a click opens may lie below the edge of the column.
  useEffect(() => {
    if (alone && box.current?.matches(":focus-within, :hover")) box.current.scrollIntoView({ block: "nearest" });
  }, [alone]);

  const toggle = () => {
    const { selection } = useView.getState();
    select(selected ? selection.filter((other) => other !== id) : [...selection, id]);
  };
  const onClick = (event: MouseEvent) => {
    const byKeyboard = event.detail === 0;
    if (event.shiftKey) onSelectUpTo(id);
    else if (byKeyboard || event.ctrlKey || event.metaKey) toggle();
    else select(alone && event.detail === 1 ? [] : [id]);
  };

  return (
    <div
      ref={box}
      data-card={card.type}
      className={`group relative rounded-lg border ${zone === "context" || selected ? "bg-paper" : "bg-ground"} ${
        selected ? "border-accent shadow-[0_0_0_1px_var(--accent)]" : "hover:border-edge"
      } ${inHand ? "opacity-40" : ""}`}
    >
      <Handle
        cardId={id}
        tabIndex={tabbable ? 0 : -1}
        aria-pressed={selected}
        onClick={onClick}
        onDoubleClick={() => openDialog(<ReadCardDialog cardId={id} />)}
      >
        <CardFace card={card} />
      </Handle>
      <Tick
        label={`Select ${label}: ${clip(preview(card), 60)}`}
        colour={colourOf(card.type)}
        checked={selected}
        onToggle={toggle}
      />
      {alone && (
        <div className="-mt-1 flex flex-wrap items-center gap-x-3.5 px-2.5 pb-1 pointer-coarse:mt-0">
          <CardActions single inContext={zone === "context"} />
        </div>
      )}
    </div>
  );
});
