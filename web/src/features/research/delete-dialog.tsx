import { FormDialog } from "@/components/ui/dialog";
import { clip } from "@/lib/format";
import { research } from "./api";
import { questionOf } from "./words";

interface DeleteDialogProps {
  id: string;
  question: string;
  /** Settles a save that would otherwise cross with the deletion. */
  before?: () => Promise<unknown>;
  onDeleted: () => unknown;
}

export function DeleteDialog({ id, question, before, onDeleted }: DeleteDialogProps) {
  return (
    <FormDialog
      destructive
      title="Delete this work?"
      description={`“${clip(questionOf(question), 80)}” goes, with its sources, notes and chat, for both the student and the teacher. This cannot be undone.`}
      action="Delete for good"
      onSubmit={async () => {
        await before?.();
        await research.remove(id);
        await onDeleted();
      }}
    />
  );
}
