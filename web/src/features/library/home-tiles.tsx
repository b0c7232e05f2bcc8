import { onDemand } from "@/components/on-demand";
import { useDialog } from "@/components/ui/dialog";
import { useGoToSession } from "@/lib/go-to-session";
import { useTask } from "@/lib/hooks";
import { report } from "@/lib/notify";
import { atOwnComputer, role } from "@/lib/visitor";
import { library } from "./api";

const ImportDialog = onDemand(async () => (await import("./import-dialog")).ImportDialog);
const FindDialog = onDemand(async () => (await import("./find-dialog")).FindDialog);
const LibraryDialog = onDemand(async () => (await import("./library-dialog")).LibraryDialog);

function Tile({ title, onClick, children }: { title: string; onClick: () => void; children: string }) {
  return (
    <button type="button" className="group panel flex flex-col px-4 py-3 text-left hover:border-edge" onClick={onClick}>
      <span className="font-semibold text-accent group-hover:underline">{title}</span>{" "}
      <span className="text-muted">{children}</span>
    </button>
  );
}

export function ExampleTile() {
  const open = useGoToSession();
  const task = useTask();
  return (
    <Tile title="Explore a recorded example" onClick={() => task.run(() => library.example().then(open, report))}>
      A real model’s session, step by step. It needs no model, so you can look at it straight away.
    </Tile>
  );
}

/** The ways into a session other than a blank one. */
export function LibraryTiles({ example }: { example: boolean }) {
  const [dialog, openDialog] = useDialog();
  const three = example !== atOwnComputer;
  return (
    <section
      aria-label="Other ways to start"
      className={`-mb-5 grid gap-3 ${three ? "md:grid-cols-3" : "sm:grid-cols-2"}`}
    >
      {atOwnComputer && (
        <Tile title="Find other agents’ sessions" onClick={() => openDialog(<FindDialog />)}>
          Look on this computer for those of Claude Code, Codex, pi, Gemini CLI and opencode. Nothing leaves it.
        </Tile>
      )}
      {example && <ExampleTile />}
      <Tile title="Start from a kit" onClick={() => openDialog(<LibraryDialog />)}>
        Cards and tools that are set up for one experiment, or your own from the library.
      </Tile>
      <Tile title="Import" onClick={() => openDialog(<ImportDialog />)}>
        {`Open a session file, ${role === "owner" ? "a transcript, " : ""}or anyone’s agent from its request to a model.`}
      </Tile>
      {dialog}
    </section>
  );
}
