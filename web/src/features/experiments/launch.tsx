import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Choices } from "@/components/ui/choices";
import { Form } from "@/components/ui/form";
import { LoadError, Notice } from "@/components/ui/notice";
import { inTurn } from "@/lab/session/actions";
import { useLab, useSession } from "@/lab/session/store";
import { closeDialog, showTab } from "@/lab/view";
import { useResource, useTask } from "@/lib/hooks";
import type { Check, ExperimentAsk, FixAsk, TakeName } from "@/lib/wire.gen";
import { experiments } from "./api";
import { useFindings } from "./store";
import { estimateLine, mostLine } from "./words";

interface LaunchProps {
  kind: ExperimentAsk["kind"];
  subjects: TakeName[];
  check?: Check;
  fix?: FixAsk;
  /** Runs once the experiment has started. */
  onStart?: () => void;
  /** Why it cannot start until something is filled in. */
  missing?: string | false;
  /** The numbers of runs on offer, and what they are called. */
  runs?: { label: string; choices: number[] };
  action: string;
  children?: ReactNode;
}

/** The form that starts an experiment. What it will take is on the screen before it can. */
export function Launch(props: LaunchProps) {
  const watching = useLab((lab) => lab.shared === "watch");
  return !watching && <LaunchForm {...props} />;
}

function LaunchForm({ kind, subjects, check, fix, onStart, missing, runs, action, children }: LaunchProps) {
  const [samples, setSamples] = useState<number>();
  const task = useTask();
  // An estimate depends only on whether there is something to look for, so typing does not ask again.
  const looks = kind === "why" || check || fix;
  const budget = useSession((s) => JSON.stringify(s.budget));
  const recorded = useSession((s) => s.kind === "recording");
  const ended = useFindings((f) => f.experiments.map((x) => x.status).join());
  const plan = { kind, subjects, samples, contains: looks ? "?" : "", fix: fix && { ...fix, texts: [] } };
  const estimate = useResource(experiments.estimate, [plan], { version: budget + ended });
  const { data } = estimate;
  const chosen = samples ?? data?.samples;
  const refused = !data || data.refusal !== undefined;

  const start = async () => {
    const ask = () => experiments.start({ kind, subjects, check, fix, samples: chosen });
    // A fix leaves this branch, so what was typed here is saved first.
    const { id } = await (fix ? inTurn(ask) : ask());
    onStart?.();
    useFindings.setState({ started: id });
    closeDialog();
    if (kind !== "compare" || fix) showTab("steps");
  };
  return (
    <Form className="flex flex-col gap-3" onSubmit={() => !refused && !missing && !estimate.loading && task.run(start)}>
      {children}
      {runs && chosen && (
        <Choices
          legend={runs.label}
          value={chosen}
          options={[...new Set([...runs.choices, chosen])].sort((a, b) => a - b).map((n) => [n, String(n)])}
          onChange={setSamples}
        />
      )}
      <LoadError resource={estimate} />
      {data?.warning && <Notice tone="warn">{data.warning}</Notice>}
      {data?.refusal && <Notice tone="warn">{data.refusal.error}</Notice>}
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
      {data?.refusal?.code !== "bad_request" && (
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 border-t pt-3">
          <div className="min-w-0 flex-[1_1_14rem]">
            <p role="status" aria-label="What it will take" translate="yes" className="font-data text-xs">
              {data && kind === "why" && <b className="block font-semibold">{mostLine(data)}</b>}
              {data
                ? (kind === "why" ? "One plain cause: ~" : "") + estimateLine(data)
                : estimate.loading && "Working out what it will take…"}
            </p>
            <p className="text-muted text-xs">
              {missing ||
                `${fix ? "This branch stays as it is" : "Your cards stay as they are"}, and no tool is run.${recorded ? " It uses Glassbox’s own key, never the agent’s." : ""}`}
            </p>
          </div>
          <Button
            type="submit"
            variant="primary"
            aria-disabled={refused || !!missing || estimate.loading || task.working}
          >
            {action}
          </Button>
        </div>
      )}
    </Form>
  );
}
