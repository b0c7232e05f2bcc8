import { use, useState } from "react";
import { CloseDialog, FormDialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/field";
import { directionOf } from "@/components/ui/growing-text";
import { act } from "@/lab/session/actions";
import { inSession, shown } from "@/lab/session/store";
import { reveal, select } from "@/lab/view";
import { isData, typeLabels } from "@/lib/card-text";
import { useDraft } from "@/lib/drafts";

/** Cards never change, so a dialog keeps its own even if the branch changes under it. */
export const useCard = (cardId: string) => useState(() => shown().cards.get(cardId))[0];

export function EditCardDialog({ cardId }: { cardId: string }) {
  const card = useCard(cardId);
  const close = use(CloseDialog);
  const draft = useDraft(inSession(`card/${cardId}`), card?.content ?? "");
  const content = draft.value;
  if (!card) return null;
  const save = async () => {
    if (content === card.content) return;
    await act({ type: "card:edit", cardId, content });
    const edited = [...shown().cards.values()].findLast((other) => other.metadata.editOf === cardId);
    close();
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
        spellCheck={!isData(card)}
        dir={directionOf(content)}
        rows={10}
        data-autofocus
        value={content}
        onChange={draft.set}
      />
    </FormDialog>
  );
}
