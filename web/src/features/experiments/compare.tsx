import { Marked } from "@/components/marked";
import { SelectField } from "@/components/ui/field";
import { EmptyState, LoadError } from "@/components/ui/notice";
import { inSession, useSession } from "@/lab/session/store";
import { useTree } from "@/lab/session/use-tree";
import { api } from "@/lib/api";
import { useDraft } from "@/lib/drafts";
import { clip, cost, count, duration, promptTokens, takeLabel } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type { BranchNode, ComparedTake, Experiment, TakeName, TakeSummary } from "@/lib/wire.gen";
import { experiments } from "./api";
import { CheckFields } from "./check-fields";
import { blankForm, toCheck } from "./check-form";
import { Differences } from "./differences";
import { Panel } from "./findings";
import { Launch } from "./launch";
import { Outcomes, Rate } from "./runs";
import { useSides } from "./sides";
import { useFindings } from "./store";
import { gapText, pValue, replyText, spentLine } from "./words";

const letters = ["A", "B"];

export function CompareTab() {
  const tree = useTree();
  const nodes = tree.data?.branches;
  return (
    <section
      aria-label="Comparison"
      tabIndex={0}
      className="flex flex-1 flex-col gap-4 overflow-y-auto p-3 -outline-offset-2 sm:px-5 sm:py-4"
    >
      <LoadError resource={tree} />
      {nodes && <Chooser nodes={nodes} />}
    </section>
  );
}

/** Finds a take on the branch that made it, which for an inherited step is an ancestor. */
function find(nodes: BranchNode[], name: TakeName | undefined): TakeSummary | undefined {
  const node = nodes.find(({ id }) => id === name?.branchId);
  if (!node || !name) return undefined;
  const own = node.takes.find(({ step, take }) => step === name.step && take === name.take);
  return own ?? find(nodes, { ...name, branchId: node.parentBranchId ?? undefined });
}

function Chooser({ nodes }: { nodes: BranchNode[] }) {
  const branchId = useSession((s) => s.branchId);
  const { comparing, against } = useSides();
  const models = useResource(api.models).data?.models ?? [];
  const takes = nodes.flatMap((node) => node.takes);
  const b = find(nodes, comparing) ?? find(nodes, nodes.find(({ id }) => id === branchId)?.last) ?? takes.at(-1);
  if (!b) {
    return (
      <EmptyState title="Nothing to compare yet">
        <p>
          Let the model answer. Then change one thing and retry the step, and come here to set the two answers side by
          side.
        </p>
      </EmptyState>
    );
  }
  // The likeliest partner is another try at the same step, the latest first.
  const others = takes.filter((take) => take !== b).sort((x, y) => x.startSeq - y.startSeq);
  const a = find(nodes, against) ?? others.findLast(({ step }) => step === b.step) ?? others.at(-1) ?? b;
  const model = comparing?.model === b.model ? undefined : comparing?.model;
  const name = ({ branchId, step, take }: TakeSummary) => ({ branchId, step, take });
  const choose = (first: TakeSummary, second: TakeSummary, model?: string) =>
    useSides.setState({ against: name(first), comparing: { ...name(second), model } });

  const select = (side: number, value: string) => {
    const take = takes.find(({ startSeq }) => String(startSeq) === value);
    if (!take) choose(a, a, value);
    else if (side === 1) choose(a, take);
    else choose(take, model ? take : b, model);
  };
  return (
    <>
      <div className="grid gap-2 sm:grid-cols-2">
        {[a, b].map((take, side) => (
          <SelectField
            key={letters[side]}
            label={`Side ${letters[side]}`}
            className="field truncate text-sm"
            value={(side === 1 && model) || take.startSeq}
            onChange={(value) => select(side, value)}
          >
            {nodes.map((node) => (
              <optgroup key={node.id} label={`Branch: ${node.name}`}>
                {node.takes.map((option) => (
                  <option key={option.startSeq} value={option.startSeq}>
                    {nodes.length > 1 && `${clip(node.name, 20)}, `}
                    {takeLabel(option)}: {clip(option.preview, 40)}
                  </option>
                ))}
              </optgroup>
            ))}
            {side === 1 && (
              <optgroup label="Give A's cards to another model">
                {models.map(
                  ({ name }) =>
                    name !== a.model && (
                      <option key={name} value={name} translate="no">
                        {name}
                      </option>
                    ),
                )}
              </optgroup>
            )}
          </SelectField>
        ))}
      </div>
      {a === b && !model ? (
        <p className="text-muted">
          Both sides are the same answer. Choose another answer or another model for side B. To get another answer,
          change one thing and retry the step.
        </p>
      ) : (
        <Pair sides={[name(a), { ...name(b), model }]} />
      )}
      <Results nodes={nodes} />
    </>
  );
}

function Pair({ sides }: { sides: TakeName[] }) {
  const comparison = useResource(experiments.compare, [sides]);
  const form = useDraft(inSession("compare"), blankForm);
  const findings = useFindings((f) => f.experiments);
  if (!comparison.data) return <LoadError resource={comparison} />;
  const taken = comparison.data.sides.map((side) => (side.reply ? side : fromRuns(side, findings)));
  const [first = "", second = ""] = taken.map(({ reply }) => reply && replyText(reply));
  return (
    <>
      <Differences changes={comparison.data.differences} />
      <section aria-label="What came out" className="grid gap-x-2 gap-y-1.5 sm:grid-cols-2">
        <h3 className="font-semibold sm:col-span-2">What came out</h3>
        {[...taken.entries()].map(([side, { reply, usage, durationMs = 0, model }]) => (
          <div key={side} className="well flex min-w-0 flex-col gap-1">
            <p className="data">
              {letters[side]} · {model}
              {side === 1 && first === second && " · word for word the same"}
            </p>
            {reply ? (
              <Marked texts={[first, second]} side={side} />
            ) : (
              <p className="text-muted">This model has not been asked yet. Run both sides below.</p>
            )}
            {reply && (
              <p className="data mt-auto">
                {usage
                  ? `${count(promptTokens(usage))} in · ${count(usage.outputTokens)} out · ${cost(usage.costUsd)}`
                  : "usage not reported"}{" "}
                · {duration(durationMs)}
              </p>
            )}
          </div>
        ))}
      </section>
      <Launch
        kind="compare"
        subjects={sides}
        check={toCheck(form.value)}
        runs={{ label: "How many runs a side?", choices: [1, 5, 10, 20, 50] }}
        action="Run both sides"
      >
        <h3 className="-mb-2 font-semibold">Is the difference real, or luck?</h3>
        <CheckFields
          legend="Count the runs that…"
          wordsLabel="Words to count"
          wordsHint="Pick a word that only one side said. Without one you see the answers, but get no verdict."
          form={form.value}
          onChange={form.set}
        />
      </Launch>
    </>
  );
}

/** Stands another model's commonest reply in for a take, with the figures of its average run. */
function fromRuns(side: ComparedTake, all: Experiment[]): ComparedTake {
  const ran = ({ subjects: [, b], sides }: Experiment) =>
    b?.startSeq === side.startSeq && b.model === side.model && sides[1]?.runs;
  const tally = all.findLast(ran)?.sides[1];
  if (!tally) return side;
  const { usage, modelCalls, durationMs } = tally.spent;
  const each = (total: number) => Math.round(total / modelCalls);
  const average = {
    inputTokens: each(promptTokens(usage)),
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    outputTokens: each(usage.outputTokens),
    costUsd: usage.costUsd && usage.costUsd / modelCalls,
  };
  const model = modelCalls > 1 ? `${side.model}, typical of ${tally.runs} runs` : side.model;
  return {
    ...side,
    model,
    reply: tally.groups[0]?.replies[0],
    usage: average.inputTokens > 0 ? average : undefined,
    durationMs: each(durationMs),
  };
}

function Results({ nodes }: { nodes: BranchNode[] }) {
  const all = useFindings((f) => f.experiments);
  const branch = (id: string) => (nodes.length > 1 ? `${nodes.find((node) => node.id === id)?.name}, ` : "");
  return all
    .filter((x) => x.kind === "compare" && !x.fix)
    .reverse()
    .map((x) => (
      <Panel key={x.id} experiment={x}>
        <div className="grid gap-3 sm:grid-cols-2">
          {[...x.subjects.entries()].map(([side, subject]) => {
            const tally = x.sides[side];
            return (
              <section key={side} aria-label={`Side ${letters[side]}`} className="flex min-w-0 flex-col gap-2">
                <p className="data">
                  {letters[side]} · {branch(subject.branchId)}
                  {takeLabel(subject)}
                  <span className="block">{subject.model}</span>
                </p>
                {tally?.share && <Rate share={tally.share} sought={x.sought} />}
                {tally && <Outcomes tally={tally} />}
                {tally && <p className="data">{spentLine(tally.spent)}</p>}
              </section>
            );
          })}
        </div>
        {x.contrast && x.status === "done" && (
          <p className="text-muted text-sm">
            {x.contrast.verdict === "too_few" &&
              "Luck could explain this, and so could a real difference. More runs would narrow it down. "}
            {gapText(x.contrast)} Fisher's exact test gives {pValue(x.contrast.p)}; a difference counts as real at 0.01
            or less.
          </p>
        )}
      </Panel>
    ));
}
