import { Said } from "@/components/comments";
import { Button, LinkButton } from "@/components/ui/button";
import { FormDialog, useDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { useTask } from "@/lib/hooks";
import { Changes } from "../feedback/changes";
import { type NamedField, namedFields } from "../feedback/fields";
import { useWork, useWorkState } from "../work/use-work";
import { focusField } from "./answer-field";
import type { Moving } from "./step";

/** What the teacher has said, above every step, and the way to hand the work in again. */
export function FromTeacher({ moving }: { moving: Moving }) {
  const work = useWork();
  const record = useWorkState((state) => state.record);
  const handing = useTask();
  const [dialog, openDialog] = useDialog();
  const { comments, rounds } = record.feedback;
  const round = rounds.at(-1);
  const revising = record.returned === "sent_back";
  const commented = namedFields(record).filter(({ key }) => comments.some(({ field }) => field === key));
  if (!round && commented.length === 0) return null;

  const show = async ({ key, step }: NamedField) => {
    if (step !== work.state.step) await moving.go(step);
    requestAnimationFrame(() => focusField(key));
  };
  const forget = ({ key, label }: NamedField) =>
    openDialog(
      <FormDialog
        destructive
        title="Delete the old words?"
        description={`What you wrote before under “${label}” goes from every earlier version, for good. What it says now stays.`}
        action="Delete them"
        onSubmit={() => work.deleteEarlier(key)}
      />,
    );
  return (
    <section aria-label="From your teacher" className="panel flex flex-col gap-2 p-4 print:hidden">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
        <h2 aria-live="polite" className="font-semibold text-[1rem]">
          {revising ? "Your teacher sent this back" : round ? "You have handed it in again" : "From your teacher"}
        </h2>
        {round && (
          <Button
            variant={revising ? "primary" : "plain"}
            aria-disabled={!revising || handing.working}
            onClick={() => revising && handing.run(work.resubmit)}
          >
            {revising ? "Hand it in again" : "Handed in"}
          </Button>
        )}
      </div>
      {handing.error && <Notice tone="danger">{handing.error.message}</Notice>}
      {round && revising && <Said by={round.by} text={round.message} at={round.sent_back_at} />}
      {commented.length > 0 && (
        <p className="flex flex-wrap items-center gap-x-3 text-sm">
          <span className="text-muted">Comments on</span>
          {commented.map((field) => (
            <LinkButton key={field.key} className="whitespace-normal! text-left" onClick={() => show(field)}>
              {field.label}
            </LinkButton>
          ))}
        </p>
      )}
      {round && (
        <Disclosure title="What I have changed">
          <p className="text-muted text-sm">Your teacher sees this too, with your old words beside the new ones.</p>
          <Changes record={record} onDelete={forget} />
        </Disclosure>
      )}
      {dialog}
    </section>
  );
}
