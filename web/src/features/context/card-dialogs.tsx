import { useState } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/field";
import { directionOf } from "@/components/ui/growing-text";
import { Highlighted } from "@/components/ui/highlighted";
import { LongText } from "@/components/ui/long-text";
import { Notice } from "@/components/ui/notice";
import { sizesOf } from "@/lab/forecast/forecast";
import { isPicture, Picture, unseenNote, useBlind } from "@/lab/picture";
import { act } from "@/lab/session/actions";
import { inSession, shown } from "@/lab/session/store";
import { closeDialog, openDialog, reveal, select, useView } from "@/lab/view";
import { cardDetail, cardText, isData, typeLabels } from "@/lib/card-text";
import { useDraft } from "@/lib/drafts";
import { estimate } from "@/lib/format";
import type { Card } from "@/lib/wire.gen";

/** Cards never change, so a dialog keeps its own even if the branch changes under it. */
const useCard = (cardId: string) => useState(() => shown().cards.get(cardId))[0];

export function ReadCardDialog({ cardId }: { cardId: string }) {
  const card = useCard(cardId);
  const blind = useBlind();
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
      title={`${typeLabels[card.type]} card`}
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
          <div dir="auto" ref={showMark} className={`whitespace-pre-wrap ${font}`}>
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

export function EditCardDialog({ cardId }: { cardId: string }) {
  const card = useCard(cardId);
  const draft = useDraft(inSession(`card/${cardId}`), card?.content ?? "");
  const content = draft.value;
  if (!card) return null;
  const save = async () => {
    if (content === card.content) return;
    await act({ type: "card:edit", cardId, content });
    const edited = [...shown().cards.values()].findLast((other) => other.metadata.editOf === cardId);
    closeDialog();
    if (!edited) return;
    select([edited.id]);
    reveal(edited.id, true);
  };
  return (
    <FormDialog
      width="medium"
      title={`Edit this card: ${typeLabels[card.type]}`}
      description="Your version takes its place, and the model cannot tell the difference. The original is kept offstage."
      action="Save as a new card"
      draft={draft}
      onSubmit={save}
    >
      <TextArea
        label={card.type === "tool-call" ? `Arguments for ${card.metadata.toolName} (JSON)` : "Text"}
        className={isData(card) ? "font-data text-sm" : ""}
        dir={directionOf(content)}
        rows={10}
        data-autofocus
        value={content}
        onChange={draft.set}
      />
    </FormDialog>
  );
}
