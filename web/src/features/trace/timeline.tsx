import { LinkButton } from "@/components/ui/button";
import { cost, duration, figure } from "@/lib/format";
import { recordedModel } from "@/lib/recorded";
import type { TimelineStep } from "@/lib/wire.gen";
import { usePages } from "./pages";
import { showStep } from "./step-dialog";

const colours: Record<string, string> = {
  message: "user",
  model: "assistant",
  tools: "tool-call",
  cell: "cell",
  compaction: "summary",
  check: "document",
};

export const percent = (share: number) => `${Math.floor(100 * share + 1e-9)}%`;

/** Each bar begins where the one before ended, so the time between steps is left out. */
export function Timeline({ steps }: { steps: TimelineStep[] }) {
  let total = 0;
  const rows = steps.map((step) => {
    total += step.durationMs;
    return { step, start: total - step.durationMs };
  });
  const [shown, more] = usePages(rows, 100, "later steps");
  const share = (ms: number) => `${(100 * ms) / (total || 1)}%`;
  return (
    <>
      <table
        aria-label="Timeline"
        className="w-full table-fixed text-left text-sm [&_:is(td,th)]:truncate [&_:is(td,th)]:px-1"
      >
        <thead className="data [&_th]:font-normal">
          <tr>
            <th className="w-12">step</th>
            <th>what happened</th>
            <th className="w-[18%] max-sm:hidden">when</th>
            <th className="w-18 text-right">time</th>
            <th className="w-17 text-right">context</th>
            <th className="w-15 text-right max-sm:hidden">cached</th>
            <th className="w-19 text-right max-sm:hidden">cost</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ step, start }) => {
            const colour = `var(--card-${colours[step.kind]})`;
            const { cached } = step;
            return (
              <tr key={step.stepNumber} className="border-t">
                <td>
                  <LinkButton aria-label={`Go to step ${step.stepNumber}`} onClick={() => showStep(step.stepNumber)}>
                    {step.stepNumber}
                  </LinkButton>
                </td>
                <td title={step.what}>
                  <span className="font-data text-xs" style={{ color: colour }}>
                    {step.kind}
                  </span>{" "}
                  {step.status !== "done" && <b className="font-semibold text-danger">{step.status} </b>}
                  {recordedModel(step.modelId) && (
                    <span className="data">Recording of {recordedModel(step.modelId)}: </span>
                  )}
                  {step.what}
                </td>
                <td className="max-sm:hidden">
                  <div className="mr-0.5">
                    <div
                      className="h-2 min-w-0.5 rounded-xs"
                      style={{ background: colour, marginLeft: share(start), width: share(step.durationMs) }}
                    />
                  </div>
                </td>
                <td className="data text-right">{step.kind !== "message" && duration(step.durationMs)}</td>
                <td className="data text-right">
                  {step.contextTokens && figure(step.contextTokens, step.counted === true)}
                </td>
                <td className="data text-right max-sm:hidden">{cached !== undefined && percent(cached)}</td>
                <td className="data text-right max-sm:hidden">
                  {step.usage && (step.usage.costUsd === undefined ? "unknown" : cost(step.usage.costUsd))}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {more}
    </>
  );
}
