import { Button } from "@/components/ui/button";
import { saveInstructions } from "@/lab/session/actions";
import { showTab } from "@/lab/view";
import { report } from "@/lib/notify";
import type { Experiment } from "@/lib/wire.gen";
import { experiments } from "./api";
import { RequestLink } from "./arm-request";
import { Reply } from "./reply";
import { useFindings } from "./store";

export function RunCases() {
  const running = useFindings((f) => f.experiments.some((x) => x.status === "running"));
  const start = async () => {
    await saveInstructions();
    const { id } = await experiments.runCases();
    useFindings.setState({ started: id });
    showTab("steps");
  };
  return (
    <Button variant="primary" aria-disabled={running} onClick={() => running || start().catch(report)}>
      Run the secret tests
    </Button>
  );
}

/** Each question of a lesson's secret tests, with the agent's first reply to it. */
export function CasesResult({ experiment: { id, cases = [] } }: { experiment: Experiment }) {
  return (
    <>
      <p className="text-muted text-sm">
        Each question went to your instructions and tools, with no other card. No tool was run.
      </p>
      <ol className="flex flex-col divide-y">
        {cases.map(({ arm, ask, reply }) => (
          <li key={arm} className="flex flex-col gap-0.5 py-1.5 text-sm">
            <p className="flex flex-wrap items-baseline gap-x-2">
              <b className={`font-semibold ${reply.result?.passed ? "text-accent" : "text-danger"}`}>
                {reply.result?.passed ? "✓ Passed" : "✗ Failed"}
              </b>
              <q translate="no" className="mr-auto">
                {ask}
              </q>
              <RequestLink id={id} arm={arm} label={`Request ${arm + 1}`} />
            </p>
            <Reply reply={reply} bare />
            {reply.result?.missed && <p className="text-muted text-xs">{reply.result.missed}</p>}
          </li>
        ))}
      </ol>
    </>
  );
}
