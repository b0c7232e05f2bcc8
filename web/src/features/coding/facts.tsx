import { Link } from "@tanstack/react-router";
import { Diff } from "@/components/diff";
import { buttonClass } from "@/components/ui/button";
import type { Facts } from "@/lib/wire.gen";
import { AutorunWarning } from "./changed-files";

/** What a call did, as recorded beside its text. The model is sent only the text. */
export function CallFacts({ facts }: { facts: Facts }) {
  const { exitCode, changed, mayHaveChanged, autorun, diff, sessionId, refusedBy } = facts;
  return (
    <div className="flex flex-col gap-1 py-1 empty:hidden">
      {exitCode !== undefined && (
        <p className={`data ${exitCode === 0 ? "text-accent" : "text-danger"}`}>exit code {exitCode}</p>
      )}
      {refusedBy && <p className="data">rule: {refusedBy}</p>}
      <AutorunWarning paths={autorun ?? []} />
      {mayHaveChanged && <p className="data">files may have changed unseen</p>}
      {diff ? <Diff text={diff} lines={24} /> : changed && <p className="data">changed {changed.join(", ")}</p>}
      {sessionId && (
        <Link to="/session/$sessionId" params={{ sessionId }} className={`${buttonClass("link")} self-start font-sans`}>
          Open the sub-agent's session
        </Link>
      )}
    </div>
  );
}
