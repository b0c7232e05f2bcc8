import { useState } from "react";
import { RemarkDialog } from "@/components/comments";
import { Button } from "@/components/ui/button";
import { CloseDialog, FormDialog, useDialog } from "@/components/ui/dialog";
import { dateAndTime } from "@/lib/format";
import type { ResearchRecord } from "@/lib/wire.gen";
import { research } from "../api";

export function SendBack({ record, onChanged }: { record: ResearchRecord; onChanged: () => void }) {
  const { session_id, revision, returned } = record;
  const [dialog, openDialog] = useDialog();
  // The revision that was on the screen, which the page's own following must not move while the message is written.
  const [read, setRead] = useState<number | "again">();
  const round = record.feedback.rounds.at(-1);
  const send = (message: string) =>
    research
      .sendBack({ session_id, message, base_revision: read === "again" ? revision : read })
      .catch((error) => {
        setRead("again");
        throw error;
      })
      .finally(onChanged);
  const takeBack = () =>
    openDialog(
      <FormDialog
        destructive
        title="Take your message back?"
        description="The message goes, and so does the version that you reviewed. Your comments and the student’s changes stay."
        action="Take it back"
        onSubmit={() => research.takeBack(session_id).finally(onChanged)}
      />,
    );
  return (
    <section aria-labelledby="send-back" className="panel flex flex-col items-start gap-2 p-4 print:hidden">
      <h2 id="send-back" className="font-semibold text-[1rem]">
        {returned === "sent_back" ? "Sent back" : returned ? "Resubmitted" : "Ask for a revision"}
      </h2>
      <p role="status" className="text-muted text-sm">
        {!round
          ? "The student reads your message and your comments, revises, and resubmits."
          : round.resubmitted_at
            ? `The student handed it in again on ${dateAndTime(round.resubmitted_at)}.`
            : "The student can see your message, and has not resubmitted yet."}
      </p>
      <Button onClick={returned === "sent_back" ? takeBack : () => setRead(revision)}>
        {returned === "sent_back" ? "Take it back" : "Send it back"}
      </Button>
      {dialog}
      {read !== undefined && (
        <CloseDialog value={() => setRead(undefined)}>
          <RemarkDialog
            title="Send this work back"
            description="The work is kept as you have read it, to set beside what changes. The student never sees your checklist or your note."
            label="Your message"
            action="Send it back"
            draftKey={`research/${session_id}/message`}
            onSubmit={send}
          />
        </CloseDialog>
      )}
    </section>
  );
}
