import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { Highlighted } from "@/components/ui/highlighted";
import { LongText } from "@/components/ui/long-text";
import { Notice } from "@/components/ui/notice";
import { sizesOf } from "@/lab/forecast/forecast";
import { isPicture, Picture, unseenNote, useBlind } from "@/lab/picture";
import { shown } from "@/lab/session/store";
import { useCardLabel } from "@/lab/session/writers";
import { openDialog, useView } from "@/lab/view";
import { cardDetail, cardText, isData } from "@/lib/card-text";
import { estimate } from "@/lib/format";
import type { Card } from "@/lib/wire.gen";
import { EditCardDialog, useCard } from "./edit-card-dialog";

export function ReadCardDialog({ cardId }: { cardId: string }) {
  const card = useCard(cardId);
  const blind = useBlind();
  const label = useCardLabel(card);
  if (!card) return null;
  const { toolName, author, note } = card.metadata;
  const facts = [
    shown().contextIds.includes(cardId) ? "In context" : "Offstage",
    `${estimate(sizesOf().card(card))} tokens`,
    card.type === "tool-call" && `arguments for ${toolName}`,
    cardDetail(card),
    isPicture(card) && card.content,
    card.type !== "reminder" && author,
  ];
  return (
    <Dialog
      width={isPicture(card) ? "wide" : "medium"}
      title={`${label} card`}
      description={facts.filter(Boolean).join(" · ")}
    >
      {note && <Notice tone="warn">{note}</Notice>}
      {isPicture(card) ? (
        <>
          {blind && <Notice tone="warn">{unseenNote}</Notice>}
          <Picture
            card={card}
            alt={card.content}
            className="mx-auto h-auto max-h-[68dvh] w-auto max-w-full object-contain"
          />
        </>
      ) : (
        <FullText card={card} />
      )}
    </Dialog>
  );
}

const longest = 100_000;

const showMark = (box: HTMLElement | null) => box?.querySelector("mark")?.scrollIntoView({ block: "center" });

function FullText({ card }: { card: Card }) {
  const excerpts = useView((view) => view.marks?.get(card.id)?.excerpts);
  const font = isData(card) ? "font-data text-sm" : "";
  return (
    <>
      <div tabIndex={0} data-autofocus className="well overflow-y-auto py-2.5">
        {excerpts?.length && card.content.length < longest ? (
          <div dir="auto" translate="no" ref={showMark} className={`whitespace-pre-wrap ${font}`}>
            <Highlighted text={card.content} excerpts={excerpts} />
          </div>
        ) : (
          <LongText text={card.content || cardText(card)} limit={longest} className={font} />
        )}
      </div>
      <div className="flex justify-end gap-2">
        <CopyButton text={() => card.content}>Copy text</CopyButton>
        <Button onClick={() => openDialog(<EditCardDialog cardId={card.id} />)}>Edit</Button>
      </div>
    </>
  );
}
