import { LinkButton } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import { CommandButton } from "@/lab/commands/command-button";
import { switchBranch } from "@/lab/session/actions";
import { useSession } from "@/lab/session/store";
import { useTree } from "@/lab/session/use-tree";
import { plural } from "@/lib/format";
import { report } from "@/lib/notify";
import { branchSpending } from "@/lib/totals";
import type { BranchNode } from "@/lib/wire.gen";
import { showComparison } from "./sides";
import { changeText } from "./words";

/** How many changes label an edge before the rest are folded. */
const fewChanges = 3;

export function BranchesTab() {
  const tree = useTree({ withTotals: true });
  const nodes = tree.data?.branches ?? [];
  const [root] = nodes;
  return (
    <section
      aria-label="Branch tree"
      tabIndex={0}
      className="flex flex-1 flex-col gap-3 overflow-auto p-3 -outline-offset-2 sm:px-5 sm:py-4"
    >
      <LoadError resource={tree} />
      {root && (
        <div>
          <Node node={root} nodes={nodes} />
        </div>
      )}
      {nodes.length === 1 && (
        <div className="flex flex-col items-start gap-2 text-muted">
          <p>
            A branch is a copy of the conversation where you can ask “what if?”. Make one, change one thing, and retry.
            This tree will show what you changed.
          </p>
          <CommandButton id="branch" />
        </div>
      )}
    </section>
  );
}

function Node({ node, nodes, parent }: { node: BranchNode; nodes: BranchNode[]; parent?: BranchNode }) {
  const here = useSession((s) => s.branchId === node.id);
  const children = nodes
    .filter((other) => other.parentBranchId === node.id)
    .sort((a, b) => a.forkStepIndex - b.forkStepIndex);
  const { last } = node;
  const comparable = last && parent?.last && parent.last.startSeq !== last.startSeq;
  return (
    <>
      <section
        aria-label={`Branch ${node.name}`}
        className={`panel min-w-52 max-w-xl px-3 py-1.5 ${here ? "border-accent shadow-[0_0_0_1px_var(--accent)]" : ""}`}
      >
        <div className="flex flex-wrap items-center gap-x-3">
          <h3 className="font-semibold">{node.name}</h3>
          <span className="data mr-auto">{plural(node.steps, "step")}</span>
          {comparable && (
            <CommandButton
              id="compare"
              variant="link"
              aria-disabled={false}
              onClick={() => showComparison(last, parent.last)}
            />
          )}
          {here ? (
            <span className="text-muted text-sm">You are here</span>
          ) : (
            <LinkButton aria-label={`Go to ${node.name}`} onClick={() => switchBranch(node.id).catch(report)}>
              Go there
            </LinkButton>
          )}
        </div>
        <p className="data" title="Spent on this branch, without the steps that it inherited">
          {branchSpending(node.totals)}
        </p>
        <p dir="auto" className="line-clamp-2 text-muted text-sm">
          {last ? `Last answer: ${last.preview}` : "No answer yet"}
        </p>
      </section>
      {children.length > 0 && (
        <ul className="ml-3">
          {children.map((child) => (
            <li key={child.id} className="border-edge border-l-2 last:border-[transparent]">
              <Edge node={child} />
              <div className="pl-4">
                <Node node={child} nodes={nodes} parent={node} />
              </div>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

/** The line from a parent, which bends into its child's box, and what changed along it. */
function Edge({ node }: { node: BranchNode }) {
  const lines = [...node.changes.map(changeText).entries()].map(([place, text]) => <p key={place}>{text}</p>);
  return (
    <div className="relative py-2 pl-4 text-sm before:absolute before:top-0 before:-bottom-5 before:-left-0.5 before:w-4.5 before:rounded-bl-lg before:border-edge before:border-b-2 before:border-l-2">
      <p className="data">{node.forkStepIndex < 0 ? "from the start" : `after step ${node.forkStepIndex + 1}`}</p>
      {lines.length === 0 ? <p>Nothing changed, so any difference is luck</p> : lines.slice(0, fewChanges)}
      {lines.length > fewChanges && (
        <details>
          <summary className="cursor-pointer py-0.5 text-accent">
            {plural(lines.length - fewChanges, "more change")}
          </summary>
          {lines.slice(fewChanges)}
        </details>
      )}
    </div>
  );
}
