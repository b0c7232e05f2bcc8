import type { OwnItem } from "@/lib/wire.gen";

type Standing = Pick<OwnItem, "state" | "step" | "steps">;

export function standingText(kind: OwnItem["kind"], { state, step, steps }: Standing): string {
  if (state === "started") return `${kind === "lesson" ? "Task" : "Step"} ${step} of ${steps}`;
  const done = kind === "lesson" ? "Done" : "Ready for review";
  return { not_started: "Not started", done, sent_back: "Sent back", resubmitted: "Resubmitted" }[state];
}

export const standingTone: Record<Standing["state"], string> = {
  not_started: "text-muted",
  started: "",
  done: "font-medium text-accent",
  sent_back: "font-medium text-warn",
  resubmitted: "font-medium text-accent",
};

export const cannotFinish = "Learners cannot finish this one: it needs a live model, and this class has none.";
