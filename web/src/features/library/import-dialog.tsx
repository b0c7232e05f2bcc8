import { useId, useState } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/field";
import { Fault } from "@/lib/api";
import { useDraft } from "@/lib/drafts";
import { size } from "@/lib/format";
import { useWindowEvent } from "@/lib/hooks";
import { role } from "@/lib/visitor";
import { useImport } from "./importing";

/** The server's limit. A browser reports a refusal in mid-upload only as a lost connection. */
const maxMiB = role === "owner" ? 1024 : 200;

/** Those may have any size. */
const isOwnersExport = async (file: File) =>
  role === "owner" && (await file.slice(0, 64).text()).includes("glassbox-session");

/** A text box lays out a longer paste so slowly that it is held as a file instead. */
const longestShown = 200_000;

const sample = `{
  "model": "…",
  "messages": [{ "role": "user", "content": "…" }],
  "tools": […]
}`;

export function ImportDialog() {
  const { start, bar } = useImport();
  const inputId = useId();
  const [file, setFile] = useState<File>();
  // A pasted curl command may hold a key.
  const draft = useDraft("import", "", { pageOnly: true });
  const text = draft.value;

  // A file dropped anywhere is meant for this dialog, not for the lab behind it.
  const take = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") setFile(event.dataTransfer.files[0]);
  };
  useWindowEvent("dragover", take, true);
  useWindowEvent("drop", take, true);

  async function submit() {
    if (!file && !text.trim()) throw new Fault("bad_request", "Choose a file, or paste a request into the box.");
    if (file && file.size > maxMiB << 20 && !(await isOwnersExport(file))) {
      throw new Fault("too_large", `An import may be at most ${maxMiB} MiB, so nothing was imported.`);
    }
    await start("/api/sessions/import", file ?? new Blob([text]));
  }

  return (
    <FormDialog
      width="medium"
      title="Import"
      description="It becomes a new session. Nothing in it runs, and no model is called until you press Continue."
      action="Open as a new session"
      draft={draft}
      onSubmit={submit}
    >
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 rounded-lg border border-edge border-dashed p-3">
        <Button onClick={() => document.getElementById(inputId)?.click()}>Choose a file</Button>
        <input
          id={inputId}
          type="file"
          hidden
          onChange={({ target }) => {
            setFile(target.files?.[0] ?? file);
            target.value = "";
          }}
        />
        <p role="status" className="min-w-0 flex-[1_1_12rem] text-muted text-sm">
          {file ? (
            <>
              <b className="font-medium text-ink">{file.name}</b> {size(file.size)}
            </>
          ) : (
            `Or drop one here: ${role === "owner" ? "another agent’s transcript or trace, " : ""}a session that Glassbox exported, or a saved request.`
          )}
        </p>
        {file && <LinkButton onClick={() => setFile(undefined)}>Remove</LinkButton>}
      </div>
      {!file && (
        <TextArea
          label="Or paste anyone’s agent"
          hint="The body of a request to Anthropic, OpenAI (Chat Completions or Responses) or Gemini, or a whole curl command. Its messages become cards, and you play its tools. Headers and their keys are not kept."
          className="font-data text-xs"
          rows={10}
          spellCheck={false}
          placeholder={sample}
          data-autofocus
          value={text}
          onChange={draft.set}
          onPaste={(event) => {
            const pasted = event.clipboardData.getData("text/plain");
            if (pasted.length <= longestShown) return;
            event.preventDefault();
            setFile(new File([pasted], "Pasted text"));
          }}
        />
      )}
      {bar}
    </FormDialog>
  );
}
