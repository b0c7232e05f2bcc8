import { useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useSession } from "@/lab/session/store";
import { recall, remember } from "@/lib/browser";
import { plural } from "@/lib/format";
import type { Origin } from "@/lib/wire.gen";

function words(origin: Origin | undefined): [title: string, text: string, notes?: string] {
  switch (origin?.kind) {
    case "recording":
      return [
        "Recorded example.",
        `${origin.source} gave these answers earlier. New steps use your own model.`,
        "what to look at",
      ];
    case "request":
      return [
        "Opened from a request",
        `(${origin.source}). You play its tools.`,
        `${plural(origin.notes?.length ?? 0, "difference")} from the original`,
      ];
    case "transcript":
      return [
        "Imported from a transcript.",
        "Not all of it was taken as it stood.",
        plural(origin.notes?.length ?? 0, "note"),
      ];
    case "coding":
      return ["Imported coding session.", "It has no folder here, so its file and shell tools are gone."];
    case "lesson":
      return ["Imported lesson.", "Its steps are as the file tells them, so they do not count towards your progress."];
    case "test":
      return ["A run of the test", `${origin.source}. Each take is one call.`, "its check"];
    case undefined:
      return ["Imported from a file.", "Its earlier steps are as the file tells them."];
  }
}

/** Says where a session came from. Its notes can be folded away, and the label stays. */
export function OriginNotice() {
  const origin = useSession((s) => s.origin);
  const key = `origin-folded:${useSession((s) => s.sessionId)}`;
  const [open, setOpen] = useState(() => !(recall<boolean>("sessionStorage", key) ?? innerWidth < 640));
  const [title, text, label] = words(origin);
  const notes = origin?.notes ?? [];
  const toggle = label && notes.length > 0 && (
    <LinkButton
      aria-expanded={open}
      onClick={() => {
        remember("sessionStorage", key, open);
        setOpen(!open);
      }}
    >
      {open ? "Hide" : "Show"} {label}
    </LinkButton>
  );
  return (
    <Notice tone="info">
      <b className="font-semibold">{title}</b>{" "}
      <span className={`mr-2 ${toggle && !open ? "max-sm:sr-only" : ""}`}>{text}</span> {toggle}
      {toggle && open && (
        <ul tabIndex={0} aria-label="Notes" className="mt-0.5 max-h-[22dvh] list-disc overflow-y-auto pl-5">
          {[...new Set(notes)].map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
    </Notice>
  );
}
