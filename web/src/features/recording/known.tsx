import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import type { Slots } from "@/lab/feature";
import { useSession } from "@/lab/session/store";
import { openDialog } from "@/lab/view";
import type { Origin, Take } from "@/lib/wire.gen";

const ways = {
  relayed: [
    "sent through Glassbox",
    "The agent made this call. “What it saw” has the very bytes that went to the provider.",
    "",
  ],
  verified: [
    "rebuilt and checked",
    "Glassbox rebuilt this request from the transcript, and it matches the checksum that the agent wrote when it made the call.",
    "",
  ],
  logged: ["as the file logged it", "The file holds this request’s body. Glassbox did not see it sent.", ""],
  rebuilt: [
    "rebuilt, not checked",
    "Glassbox wrote this request from the conversation in the file. Its form and settings may differ from what the agent sent.",
    "",
  ],
  own: ["Glassbox’s own call", "You asked for this take, with Glassbox’s own key.", "bg-accent-soft text-accent"],
} as const;

const names: Record<string, string> = { instructions: "the system prompt", tools: "the tools" };

/** It is empty if nothing is missing. */
const missingText = ({ missing = [] }: Take) => missing.map((part) => names[part] ?? part).join(" and ");

const programs: Record<string, string> = {
  "Claude Code": "claude",
  Codex: "codex",
  pi: "pi",
  "Gemini CLI": "gemini",
  opencode: "opencode",
};

const recordCommand = (origin?: Origin) => `glassbox record -- ${programs[origin?.source ?? ""] ?? "COMMAND"}`;

/** Glassbox's own take of a transcript's step lacks what that lacks. */
const inherited = (take: Take) => (take.known ? undefined : take.repairs.find(({ kind }) => kind === "incomplete"));

/** Says how a take's request is known, and opens what that means. */
export function Known({ take }: Slots["stepFacts"]) {
  if (!take.received) return null;
  const [text, , tone] = ways[take.known ?? "own"];
  const missing = missingText(take);
  return (
    <button
      type="button"
      aria-haspopup="dialog"
      title="How this request is known"
      className={`data min-h-6 rounded-xl border px-2 text-left hover:border-edge ${missing || inherited(take) ? "bg-warn-soft text-warn" : tone}`}
      onClick={() => openDialog(<KnownDialog take={take} />)}
    >
      {missing ? `${take.known === "rebuilt" ? "rebuilt" : text}, without ${missing}` : text}
      {inherited(take) && ", from a rebuilt request"}
    </button>
  );
}

function KnownDialog({ take }: { take: Take }) {
  const command = useSession((s) => recordCommand(s.origin));
  const missing = missingText(take);
  return (
    <Dialog title="How this request is known" description={ways[take.known ?? "own"][1]}>
      {missing && (
        <p className="rounded-lg bg-warn-soft px-3 py-1.5 text-sm">
          The file leaves out {missing}, which the model did see. A retry or an experiment from this step lacks the
          same, so the model may answer otherwise.
        </p>
      )}
      {inherited(take) && <p className="rounded-lg bg-warn-soft px-3 py-1.5 text-sm">{inherited(take)?.message}</p>}
      {(missing || take.known === "rebuilt" || inherited(take)) && (
        <>
          <p className="text-sm">To have each request whole, run the agent through Glassbox next time:</p>
          <div className="flex items-center justify-between gap-3">
            <code className="font-data text-sm">{command}</code>
            <CopyButton text={() => command}>Copy</CopyButton>
          </div>
        </>
      )}
    </Dialog>
  );
}
