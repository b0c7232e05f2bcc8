import { useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import type { LearnerRow } from "@/lib/wire.gen";
import { flags } from "./api";

/** The teacher's own note of who a label is. */
export function SeatInitials({ classId, row }: { classId: string; row: LearnerRow }) {
  const [typed, setTyped] = useState<string>();
  return (
    <>
      <LinkButton
        className="max-w-full"
        aria-label={`${row.seat ?? "Add seat or initials"}: who ${row.label} is`}
        onClick={() => setTyped(row.seat ?? "")}
      >
        <span className="truncate">{row.seat ?? "Add seat or initials"}</span>
      </LinkButton>
      {typed !== undefined && (
        <FormDialog
          title={`Who is ${row.label}?`}
          description="So that a flag leads to a child. Only teachers see it, no model is sent it, and it is deleted with the learner."
          action="Save"
          onSubmit={() => flags.setSeat(classId, row.label, typed)}
          onClose={() => setTyped(undefined)}
        >
          <TextField
            label="Seat or initials"
            placeholder="JW, back row"
            maxLength={40}
            data-autofocus
            value={typed}
            onChange={setTyped}
          />
        </FormDialog>
      )}
    </>
  );
}
