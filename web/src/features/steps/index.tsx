import { type Scene, unlessIdle, whileOffline } from "@/lab/commands/command";
import type { Feature } from "@/lab/feature";
import { act, stopStep } from "@/lab/session/actions";
import { send } from "@/lab/session/follow";
import { pickCards } from "@/lab/session/session";
import { isBusy } from "@/lab/session/store";
import { step } from "@/lab/steps/take-step";
import { StepStream } from "./step-stream";

function continueLabel({ lab, session }: Scene): string {
  if (session.running) {
    if (session.questions.length > 0) return "Waiting for your answer";
    const kind = session.steps.at(-1)?.kind;
    if (kind === "cell" || kind === "check") return `Running the ${kind}…`;
    return kind === "tools" ? "Running tools…" : kind === "compaction" ? "Summarizing…" : "Calling the model…";
  }
  if (lab.stepping && !lab.active?.running) return "Starting the step…";
  if (session.next.action === "none") return "Continue";
  if (session.next.action === "check") return "Continue: run the check";
  if (session.next.action === "model") return "Continue: call the model";
  const [first, ...others] = pickCards(session.cards, session.next.waitingIds);
  return `Continue: run ${others.length > 0 ? `${others.length + 1} tools` : (first?.metadata.toolName ?? "the tool")}`;
}

export const steps = {
  commands: {
    continue: {
      label: continueLabel,
      title: "Continue: take the next step",
      keys: "Mod+Enter",
      slash: "continue",
      once: true,
      blocked: (scene) => {
        const { next } = scene.session;
        // While a move is on its way, next still describes the context from before it.
        const stuck = next.action === "none" && scene.lab.moves.length === 0;
        return unlessIdle(scene) || (stuck && (next.reason || "There is nothing to answer. Write a message first."));
      },
      run: () => step({ type: "step:execute" }),
    },
    stop: {
      label: "Stop",
      title: "Stop the running step",
      keys: "Mod+.",
      slash: "stop",
      once: true,
      interrupts: true,
      blocked: (scene) => whileOffline(scene) || (!isBusy(scene.lab) && "No step is running."),
      run: stopStep,
    },
    pause: {
      label: ({ session }) => (session.pausing ? "Pausing…" : "Pause"),
      title: "Pause when this step has finished",
      slash: "pause",
      once: true,
      interrupts: true,
      blocked: (scene) => whileOffline(scene) || (!isBusy(scene.lab) && "No step is running."),
      run: () => send({ type: "step:pause" }),
    },
    retry: {
      label: "Retry step",
      title: "Retry the last step",
      keys: "Mod+Shift+Enter",
      slash: "retry",
      once: true,
      blocked: (scene) =>
        unlessIdle(scene) ||
        (!scene.session.canRetry && "Retry works when the last step called the model or ran tools."),
      run: () => step({ type: "step:retry" }),
    },
    summarizeAgain: {
      label: "Summarize again",
      title: "Summarize the same cards again",
      once: true,
      offered: ({ session }) => session.steps.at(-1)?.summarizes !== undefined,
      blocked: unlessIdle,
      run: ({ session }) => step({ type: "card:summarize", cardIds: session.steps.at(-1)?.summarizes ?? [] }),
    },
    throughTools: {
      label: "Continue through tools",
      title: "Continue through tools: on or off",
      slash: "through",
      level: 3,
      blocked: unlessIdle,
      run: () => act((session) => ({ type: "settings:update", throughTools: !session.throughTools })),
    },
  },
  tabs: [{ id: "steps", label: "Steps", content: <StepStream /> }],
} satisfies Feature;
