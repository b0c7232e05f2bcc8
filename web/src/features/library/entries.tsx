import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/button";
import { FormDialog, useDialog } from "@/components/ui/dialog";
import { Fault } from "@/lib/api";
import { forgetDrafts, sessionKey } from "@/lib/drafts";
import type { ContextKit, Template } from "@/lib/wire.gen";
import { type EntryKind, library } from "./api";

type Entry = Template | ContextKit;

export interface EditorProps<T> {
  draftKey: string;
  entry: T;
  onSave: (entry: T) => Promise<unknown>;
}

/** The rows of one kind of entry, with the dialogs that edit and delete them. */
export function useEntries<T extends Entry>(
  kind: EntryKind,
  editor: (props: EditorProps<T>) => ReactNode,
  reload: () => void,
) {
  const [dialog, openDialog] = useDialog();
  /** What is made of a session's text goes when the session does. */
  const draftKey = (name: string, sessionId?: string) =>
    sessionId ? sessionKey(sessionId, `library/${kind}/${name}`) : `library/${kind}/${name}`;

  /** Another tab may have changed the entry since it was opened, or deleted it, in which case it is added again. */
  const edit = (opened: T, key: string) => {
    const onSave = async (entry: T) => {
      const now = entry.id ? (await library.list())[kind].find(({ id }) => id === entry.id) : undefined;
      if (now && JSON.stringify(now) !== JSON.stringify(opened)) {
        edit(now as T, key);
        reload();
        throw new Fault("clash", "Choose between your version and the saved one first.");
      }
      await library.save(kind, { ...entry, id: now?.id ?? "" });
      reload();
    };
    openDialog(editor({ draftKey: key, entry: opened, onSave }));
  };

  const remove = ({ id, name }: T) =>
    openDialog(
      <FormDialog
        destructive
        title={`Delete “${name}”?`}
        description="It leaves your library for good. Sessions that used it stay as they are."
        action="Delete"
        onSubmit={async () => {
          await library.remove(kind, id);
          forgetDrafts(draftKey(id));
          reload();
        }}
      />,
    );

  const row = (entry: T, facts: string, uses: ReactNode) => {
    const editable = entry.builtIn ? { ...entry, id: "", name: `${entry.name} (my copy)` } : entry;
    return (
      <li key={entry.id} aria-label={entry.name} className="flex flex-col gap-0.5 py-2.5">
        <h3 className="font-semibold">
          {entry.name} {entry.builtIn && <span className="data ml-1 font-normal">built in</span>}
        </h3>
        {entry.description && <p className="text-muted text-sm">{entry.description}</p>}
        {facts && <p className="data">{facts}</p>}
        <div className="flex flex-wrap gap-x-4">
          {uses}
          <LinkButton onClick={() => edit(editable, draftKey(entry.id))}>
            {entry.builtIn ? "Edit a copy" : "Edit"}
          </LinkButton>
          {!entry.builtIn && <LinkButton onClick={() => remove(entry)}>Delete</LinkButton>}
        </div>
      </li>
    );
  };
  return { dialog, draftKey, edit, row };
}
