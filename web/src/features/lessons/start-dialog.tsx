import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { Choices } from "@/components/ui/choices";
import { FormDialog } from "@/components/ui/dialog";
import { useSession } from "@/lab/session/store";

/** Asks where in the session a lesson starts, and opens the builder. */
export function LessonStartDialog() {
  const session = useSession((s) => s.sessionId);
  const snapshots = useSession((s) => s.snapshots);
  const [snapshot, setSnapshot] = useState("");
  const navigate = useNavigate();
  return (
    <FormDialog
      title="Make a lesson from this session"
      description="Each learner gets a copy of its instructions, tools, settings and cards, the offstage ones too. You write the tasks next."
      action="Write the tasks"
      onSubmit={() => navigate({ to: "/lesson-builder", search: snapshot ? { session, snapshot } : { session } })}
    >
      {snapshots.length > 0 && (
        <Choices
          legend="Start from"
          value={snapshot}
          options={[
            ["", "The cards as they are now"],
            ...snapshots.map(({ id, name }): [string, string] => [id, name]),
          ]}
          onChange={setSnapshot}
        />
      )}
    </FormDialog>
  );
}
