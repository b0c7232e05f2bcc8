// A teacher's comments, on a step or on a field of research.
import type { ReactNode } from "react";
import { useDraft } from "@/lib/drafts";
import { dateAndTime } from "@/lib/format";
import { LinkButton } from "./ui/button";
import { FormDialog, useDialog } from "./ui/dialog";
import { TextArea } from "./ui/field";

export interface Remark {
  id: string;
  by: string;
  text: string;
  at: number | string;
}

export function Said({ by, text, at, action }: Omit<Remark, "id"> & { action?: ReactNode }) {
  return (
    <div className="min-w-0 rounded-r-lg border-warn border-l-2 bg-warn-soft px-3 py-1.5 font-sans">
      <div className="flex flex-wrap items-center gap-x-2 text-sm">
        <bdi className="font-semibold">{by}</bdi>
        <span className="mr-auto text-xs">{dateAndTime(at)}</span>
        {action}
      </div>
      <p dir="auto" className="whitespace-pre-wrap text-base">
        {text}
      </p>
    </div>
  );
}

interface RemarkDialogProps {
  title: string;
  description: string;
  label: string;
  action: string;
  draftKey: string;
  onSubmit: (text: string) => Promise<unknown>;
}

/** Closing it keeps the words for as long as the page is open. They may name a child, so the browser stores none. */
export function RemarkDialog({ label, draftKey, onSubmit, ...dialog }: RemarkDialogProps) {
  const draft = useDraft(draftKey, "", { fresh: true, pageOnly: true });
  return (
    <FormDialog {...dialog} draft={draft} onSubmit={() => onSubmit(draft.value)}>
      <TextArea label={label} dir="auto" rows={4} required data-autofocus value={draft.value} onChange={draft.set} />
    </FormDialog>
  );
}

export interface Writing {
  draftKey: string;
  /** Absent where there is nothing left to comment on. */
  add?: (text: string) => Promise<unknown>;
  remove: (id: string) => Promise<unknown>;
}

/** The comments on one thing. With writing, a teacher can add and delete them. */
export function Comments({ on, remarks, writing }: { on: string; remarks: Remark[]; writing?: Writing }) {
  const [dialog, openDialog] = useDialog();
  if (remarks.length === 0 && !writing) return null;
  const remove = (id: string) =>
    writing &&
    openDialog(
      <FormDialog
        destructive
        title="Delete this comment?"
        description="The learner will no longer see it. They may have read it already."
        action="Delete it"
        onSubmit={() => writing.remove(id)}
      />,
    );
  const add = () =>
    writing?.add &&
    openDialog(
      <RemarkDialog
        title={`Comment on ${on}`}
        description="The learner reads this. No model is sent it."
        label="Your comment"
        action="Add the comment"
        draftKey={writing.draftKey}
        onSubmit={writing.add}
      />,
    );
  return (
    <div className="flex flex-col gap-1">
      {remarks.map(({ id, ...remark }) => (
        <Said
          key={id}
          {...remark}
          action={
            writing && (
              <LinkButton className="print:hidden" aria-label={`Delete a comment on ${on}`} onClick={() => remove(id)}>
                Delete
              </LinkButton>
            )
          }
        />
      ))}
      {writing?.add && (
        <LinkButton className="self-start print:hidden" aria-label={`Comment on ${on}`} onClick={add}>
          Comment
        </LinkButton>
      )}
      {dialog}
    </div>
  );
}
