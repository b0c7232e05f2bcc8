import { useStore } from "zustand";
import { LinkButton } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/format";
import type { GuideReply } from "@/lib/wire.gen";
import type { Asking } from "../work/asking";

const stages = {
  waiting: "Asking the guide…",
  queued: "The guide is busy. Yours will go by itself in a moment…",
  thinking: "The guide is thinking…",
  writing: "The guide is writing…",
  checking: "Checking that it is a hint, not an answer…",
  rewriting: "That reply did not pass the check. The guide is trying again…",
};

/** How far the guide has got, or why it failed. */
export function AskProgress({ asking }: { asking: Asking }) {
  const { progress, error } = useStore(asking.store);
  if (error) return <Notice tone="danger">The guide could not reply. {error.message}</Notice>;
  if (!progress) return null;
  return (
    <div className="well border flex items-center gap-2 text-sm">
      <span aria-hidden className="size-2 shrink-0 rounded-full bg-accent" />
      <span role="status">
        {progress.place
          ? `The guide is helping others. You are number ${progress.place} in line.`
          : stages[progress.stage ?? "waiting"]}
      </span>
      {Boolean(progress.words) && <span className="data whitespace-nowrap">{plural(progress.words ?? 0, "word")}</span>}
      <LinkButton className="ml-auto" onClick={asking.stop}>
        Stop
      </LinkButton>
    </div>
  );
}

const outcomes = {
  passed: "",
  rewritten: "Its first try did not pass the check, so it wrote this instead.",
  fixed_hint: "Its reply did not pass the check twice, so this is a ready-made hint instead.",
};

/** What a reader should know about how a reply came to be. */
export function ReplyNotes({ reply }: { reply?: GuideReply }) {
  const unverified = reply?.unverified.length
    ? "“Unverified” means that nobody has checked that the source is real."
    : "";
  const notes = `${outcomes[reply?.outcome ?? "passed"]} ${unverified}`.trim();
  return notes ? <p className="text-muted text-sm">{notes}</p> : null;
}
