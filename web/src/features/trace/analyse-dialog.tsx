import { useState } from "react";
import { FormDialog } from "@/components/ui/dialog";
import { LoadError } from "@/components/ui/notice";
import { api, json } from "@/lib/api";
import { plural, titleOf } from "@/lib/format";
import { useGoToSession } from "@/lib/go-to-session";
import { useResource } from "@/lib/hooks";
import type { Analysis, SessionRef } from "@/lib/wire.gen";

const recent = 19;

export function AnalyseDialog({ sessionId }: { sessionId: string }) {
  const open = useGoToSession();
  const list = useResource(api.sessions, [""]);
  const [chosen, setChosen] = useState([sessionId]);
  const others = list.data?.sessions.filter((s) => s.sessionId !== sessionId && s.steps > 1).slice(0, recent) ?? [];
  const start = () => json<SessionRef>("POST", "/api/analyses", { sessionIds: chosen } satisfies Analysis).then(open);
  return (
    <FormDialog
      title="Ask the analyser"
      description="A second agent gets these findings, with the instructions and settings, and proposes changes. It opens as a session of its own: read what it will see, then press Continue."
      action="Open the analyser"
      onSubmit={start}
    >
      <LoadError resource={list} />
      {others.length > 0 && (
        <fieldset className="min-w-0">
          <legend className="font-semibold text-sm">Add the findings of other sessions</legend>
          {others.map((other) => (
            <label key={other.sessionId} className="flex min-h-7 items-center gap-2">
              <input
                type="checkbox"
                className="size-4 shrink-0 accent-accent"
                checked={chosen.includes(other.sessionId)}
                onChange={({ target }) =>
                  setChosen(
                    target.checked ? [...chosen, other.sessionId] : chosen.filter((id) => id !== other.sessionId),
                  )
                }
              />
              <span className="truncate">{titleOf(other)}</span>
              <span className="data ml-auto shrink-0">{plural(other.steps, "step")}</span>
            </label>
          ))}
        </fieldset>
      )}
    </FormDialog>
  );
}
