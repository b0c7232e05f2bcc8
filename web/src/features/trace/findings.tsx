import { LinkButton } from "@/components/ui/button";
import { count } from "@/lib/format";
import type { Finding } from "@/lib/wire.gen";
import { usePages } from "./pages";
import { showStep } from "./step-dialog";

const names: Record<Finding["kind"], string> = {
  loop: "Loop",
  cache_break: "Cache break",
  oversized_result: "Oversized result",
  failed_call: "Failed call",
  unverified_ending: "Unverified ending",
};
const mostLinks = 12;

export function Findings({ findings }: { findings: Finding[] }) {
  const [shown, more] = usePages(findings, 12, "later findings");
  if (findings.length === 0) {
    return (
      <p className="text-muted">
        Nothing found. Glassbox looks for loops, cache breaks, oversized results, failed calls and unverified endings.
      </p>
    );
  }
  return (
    <>
      <ul aria-label="Findings" className="flex flex-col gap-1.5">
        {[...shown.entries()].map(([place, finding]) => (
          <li key={place} className="rounded-lg bg-warn-soft px-3 py-1.5 text-sm">
            <b className="font-semibold">
              {names[finding.kind]}
              {finding.count > 1 && `, ${count(finding.count)} times`}.
            </b>{" "}
            {finding.text}
            <span className="flex flex-wrap items-center gap-x-3">
              {finding.steps.slice(0, mostLinks).map((step) => (
                <LinkButton key={step} onClick={() => showStep(step)}>
                  Step {step}
                </LinkButton>
              ))}
              {finding.steps.length > mostLinks && `and ${count(finding.steps.length - mostLinks)} more`}
            </span>
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
