import { useState } from "react";
import { Diff } from "@/components/diff";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { EmptyState, LoadError } from "@/components/ui/notice";
import { useSession } from "@/lab/session/store";
import { Fault, get, session } from "@/lib/api";
import { useResource } from "@/lib/hooks";
import type { Changes, FileChange } from "@/lib/wire.gen";
import { actAndTell } from "./actions";
import { ChangeNotes, FileRow } from "./changed-files";

export function ChangesDialog() {
  const id = useSession((s) => s.sessionId);
  const toolCalls = useSession((s) => s.totals.toolCalls);
  const changes = useResource(get<Changes>, [`${session(id)}/changes`], { version: toolCalls });
  return (
    <Dialog
      width="wide"
      title="Changes"
      description="The files that the agent changed on the active branch, and how they differ now from before. Your own edits to them show too."
    >
      <LoadError resource={changes} />
      {changes.data && <ChangeNotes changes={changes.data} />}
      {changes.data?.diff === "" && (
        <EmptyState title="No file has changed">When the agent edits one, the lines will show here.</EmptyState>
      )}
      {changes.data?.diff && (
        <section aria-label="Diff" tabIndex={0} className="overflow-y-auto">
          <Diff text={changes.data.diff} lines={1000} />
        </section>
      )}
    </Dialog>
  );
}

/** Without a step, it goes back to before the last message. The person's own edits start out left alone. */
export function RewindDialog({ fromStep }: { fromStep?: number }) {
  const id = useSession((s) => s.sessionId);
  const query = fromStep === undefined ? "" : `?fromStep=${fromStep}`;
  const list = useResource(get<Changes>, [`${session(id)}/undo${query}`]);
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map());
  const files = list.data?.files ?? [];
  const isChosen = (file: FileChange) => !file.stays && (choices.get(file.path) ?? !file.conflict);
  const force = files.some((file) => file.conflict && isChosen(file));
  const rewind = async () => {
    if (!list.data || list.loading) throw new Fault("busy", "Nothing is undone until the files have been listed.");
    const keep = files.filter((file) => !file.stays && !isChosen(file)).map((file) => file.path);
    try {
      await actAndTell({ type: "agent:undo", fromStep, force, keep });
    } catch (error) {
      list.reload();
      throw error;
    }
  };
  return (
    <FormDialog
      width="medium"
      destructive={force}
      title={fromStep === undefined ? "Undo the last turn?" : `Rewind to step ${fromStep}?`}
      description={`What the agent did to the files ${fromStep === undefined ? "since your last message" : "after that step"} is taken back, and a new branch starts there. Redo brings back whatever is overwritten.`}
      action={force ? "Overwrite my edits and rewind" : "Restore the files and branch"}
      onSubmit={rewind}
    >
      <LoadError resource={list} />
      {list.data && <ChangeNotes changes={list.data} />}
      {!list.error && files.length === 0 && (
        <p role="status" className="text-muted text-sm">
          {list.data ? "No file will change." : "Looking at the files…"}
        </p>
      )}
      {files.length > 0 && (
        <ul aria-label="Files to undo" className="flex max-h-[45vh] flex-col overflow-y-auto rounded-lg border">
          {files.map((file) => (
            <FileRow
              key={file.path}
              file={file}
              chosen={isChosen(file)}
              onChange={(on) => setChoices(new Map(choices).set(file.path, on))}
            />
          ))}
        </ul>
      )}
    </FormDialog>
  );
}
