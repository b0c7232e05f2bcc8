import { Diff } from "@/components/diff";
import { LinkButton } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { switchBranch } from "@/lab/session/actions";
import { useSession } from "@/lab/session/store";
import { report } from "@/lib/notify";
import type { Experiment, Fix } from "@/lib/wire.gen";
import { RequestLink } from "./arm-request";
import { Reply } from "./reply";
import { Dots } from "./runs";

export function FixResult({ experiment, fix }: { experiment: Experiment; fix: Fix }) {
  const [before, after] = experiment.subjects;
  const recorded = useSession((s) => s.kind === "recording");
  const here = useSession((s) => s.branchId === after?.branchId);
  const branch = useSession((s) => s.branches.find(({ id }) => id === after?.branchId)?.name);
  if (!before || !after) return null;
  return (
    <>
      {fix.summary && <p className="text-sm">{fix.summary}</p>}
      <div className="grid gap-2 sm:grid-cols-2">
        {[...["before", "after"].entries()].map(([side, name]) => {
          const tally = experiment.sides[side];
          const usual = tally?.groups[0]?.replies[0];
          return (
            <div key={name} className="well flex min-w-0 flex-col gap-1 text-sm">
              <p className="flex items-center gap-2 font-semibold capitalize">
                {name} <span className="font-normal normal-case">{tally?.share && <Dots {...tally.share} />}</span>
              </p>
              {usual && <Reply reply={usual} bare />}
              {usual && <RequestLink id={experiment.id} arm={side} label={`The request ${name}`} />}
            </div>
          );
        })}
      </div>
      <Diff text={fix.diff} lines={24} />
      <p className="text-muted text-sm">
        {recorded && "Your agent is unchanged: take this diff back to its source. "}
        The change is on {here ? `this branch, ${branch}. Retry the step to go on from it.` : `the branch ${branch}.`}
      </p>
      <div className="flex flex-wrap items-center gap-x-3.5 gap-y-1">
        <CopyButton text={() => fix.diff}>Copy the diff</CopyButton>
        <LinkButton onClick={() => switchBranch((here ? before : after).branchId).catch(report)}>
          {here ? "Back to the branch without it" : "Go to that branch"}
        </LinkButton>
      </div>
    </>
  );
}
