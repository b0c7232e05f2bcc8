// One step of a trace, with its tables looked up and what has just changed marked.
import type { Trace, TraceScope, TraceStep, TraceTask, TraceVariable } from "@/lib/wire.gen";

interface Variable extends TraceVariable {
  /** Set if it has just got this value. */
  changed: boolean;
  was?: string;
  /** The other names in sight for the very same object. */
  sameAs: string[];
}

export interface Moment {
  step: TraceStep;
  sentence: string;
  /** What the way here did to the variables, for the line above the code: their panel may be out of sight. */
  change?: { when: string; values: string };
  /** The line that ran on the way here. */
  previousLine?: number;
  scopes: { title: string; variables: Variable[] }[];
  stack: { name: string; line: number; variables: TraceVariable[]; fresh: boolean }[];
  microtasks: (TraceTask & { fresh: boolean })[];
  timers: (TraceTask & { fresh: boolean })[];
  output: { before: string; fresh: string };
}

const rows = <T>(table: T[] | null, indexes: number[] | null = []): T[] =>
  (indexes ?? []).flatMap((i) => table?.[i] ?? []);
const depthOf = (step: TraceStep) => (step.stack?.length ?? 0) + (step.moreFrames ?? 0);

const titleOf = ({ kind, name }: TraceScope) =>
  ({
    block: "In this block",
    local: `In ${name}`,
    closure: name ? `Remembered from ${name} (closure)` : "Remembered (closure)",
  })[kind] ?? "Top level";

const sentences: Record<string, string> = {
  call: "A function starts.",
  return: "The function returns.",
  throw: "An error is thrown.",
  pause: "The function pauses, and leaves the stack.",
  resume: "The function goes on from where it paused.",
  idle: "The call stack is empty, so the event loop looks at its queues.",
  microtask: "The event loop takes a microtask.",
  timer: "The event loop takes a timer.",
  end: "The program is over.",
};

function sentenceOf({ event, line, note }: TraceStep): string {
  if (event === "line") return `Line ${line} is about to run.`;
  return note ? note.replace(/[^.!?…]$/, "$&.") : (sentences[event] ?? "");
}

const [longest, lead] = [160, 40];

/** Shortens a long value to its start, and the place where it first differs from the other, so that a change shows. */
export function excerpt(value: string, other = value): string {
  const [chars, others] = [[...value], [...other]];
  if (chars.length <= longest) return value;
  const differs = value === other ? 0 : chars.findIndex((char, i) => char !== others[i]);
  const from = (differs < 0 ? chars.length : differs) - lead;
  const kept = from < longest - 2 * lead ? chars : [...chars.slice(0, lead), "…", ...chars.slice(from)];
  return kept.length <= longest ? kept.join("") : `${kept.slice(0, longest - 1).join("")}…`;
}

/** How far back a variable's last value is looked for. */
const reach = 200;

/** What a name held when it was last in sight, in this same call. Undefined means that it is new. */
function lastSeen(trace: Trace, index: number, scope: TraceScope, name: string): TraceVariable | undefined {
  const now = trace.steps[index];
  const own = scope.kind === "local" || scope.kind === "block";
  if (!now || (own && now.event === "call")) return undefined;
  for (const step of trace.steps.slice(Math.max(0, index - reach), index).reverse()) {
    if (own && depthOf(step) > depthOf(now)) continue;
    const same = rows(trace.scopes, step.scopes).filter(
      (other) => other.name === scope.name && (other.kind === scope.kind || (!own && other.kind !== "global")),
    );
    const found = same.flatMap((other) => rows(trace.variables, other.variables)).find((v) => v.name === name);
    if (found || (own && depthOf(step) === depthOf(now) && now.event !== "resume")) return found;
  }
  return undefined;
}

/** Neighbouring scopes with one title, such as a loop's and its body's, are shown as one. */
function joined(scopes: Moment["scopes"]): Moment["scopes"] {
  const groups: Moment["scopes"] = [];
  for (const { title, variables } of scopes) {
    const last = groups.at(-1);
    if (last?.title === title) last.variables.push(...variables);
    else if (variables.length > 0) groups.push({ title, variables });
  }
  return groups;
}

const longestChange = 40;

function changeOf(step: TraceStep, before: TraceStep | undefined, scopes: Moment["scopes"]): Moment["change"] {
  const changed = scopes.flatMap((scope) => scope.variables).filter((variable) => variable.changed);
  if (step.event !== "line" || !before || changed.length === 0) return undefined;
  const chars = [...changed.map(({ name, value }) => `${name} = ${value}`).join(", ")];
  return {
    when:
      before.line && before.event !== "call" && depthOf(before) === depthOf(step)
        ? `After line ${before.line},`
        : "Now",
    values: chars.length > longestChange ? `${chars.slice(0, longestChange - 1).join("")}…` : chars.join(""),
  };
}

export function momentAt(trace: Trace, output: string, at: number): Moment | undefined {
  const step = trace.steps[at - 1];
  if (!step) return undefined;
  const before = trace.steps[at - 2];
  const scopes = rows(trace.scopes, step.scopes);
  const inSight = scopes.flatMap((scope) => rows(trace.variables, scope.variables));
  const mark = (scope: TraceScope) => (variable: TraceVariable) => {
    const last = lastSeen(trace, at - 1, scope, variable.name);
    const changed = !variable.unset && before !== undefined && (last?.unset || last?.value !== variable.value);
    const twins = inSight.filter((other) => other !== variable && other.object && other.object === variable.object);
    const was = changed && !last?.unset ? last?.value : undefined;
    return { ...variable, changed, was, sameAs: twins.map((other) => other.name) };
  };
  const queue = (name: "microtasks" | "timers") => {
    const earlier = rows(trace.tasks, before?.[name]).map((task) => task.id);
    return rows(trace.tasks, step[name]).map((task) => ({ ...task, fresh: !earlier.includes(task.id) }));
  };
  const marked = joined(
    scopes.map((scope) => ({
      title: titleOf(scope),
      variables: rows(trace.variables, scope.variables).map(mark(scope)),
    })),
  );
  const printed = before?.output ?? 0;
  return {
    step,
    sentence: sentenceOf(step),
    previousLine: before?.event === "line" && before.line !== step.line ? before.line : undefined,
    change: changeOf(step, before, marked),
    scopes: marked,
    stack: rows(trace.frames, step.stack).map((frame, i) => ({
      ...frame,
      variables: rows(trace.variables, frame.variables),
      fresh: i === 0 && before !== undefined && depthOf(step) > depthOf(before),
    })),
    microtasks: queue("microtasks"),
    timers: queue("timers"),
    output: { before: output.slice(0, printed), fresh: output.slice(printed, step.output ?? 0) },
  };
}

/** The next step on a line after this one, going round to the start. */
export function nextOnLine({ steps }: Trace, at: number, line: number): number {
  const later = steps.findIndex((step, i) => i >= at && step.line === line);
  return (later < 0 ? steps.findIndex((step) => step.line === line) : later) + 1 || at;
}
