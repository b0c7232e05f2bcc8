import * as Tabs from "@radix-ui/react-tabs";
import { type ReactNode, useState } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { LoadError, Notice } from "@/components/ui/notice";
import { Fault } from "@/lib/api";
import { forgetDrafts, sessionKey } from "@/lib/drafts";
import { plural } from "@/lib/format";
import { useResource, useTask } from "@/lib/hooks";
import { notify } from "@/lib/notify";
import type { ContextKit, KitContent, Template } from "@/lib/wire.gen";
import { library, type Shelf } from "./api";
import { KitEditor } from "./kit-editor";
import { FillDialog, TemplateEditor } from "./template-dialogs";
import { useOpen } from "./use-open";

/** What the library needs of the session that it was opened over. */
export interface LabLink {
  sessionId: string;
  instructions: string;
  /** The lab's own tools. */
  tools: string[];
  /** Shows the news, with a way to undo it. */
  setInstructions: (text: string, news: string) => Promise<unknown>;
  addKit: (kitId: string) => Promise<unknown>;
  asKit: () => Promise<KitContent>;
}

type Entry = Template | ContextKit;

type Page =
  | { kind: "template" | "fill"; draftKey: string; template: Template }
  | { kind: "kit"; draftKey: string; kit: ContextKit }
  | { kind: "delete"; entry: Entry };

const unnamed = { id: "", name: "", description: "" };
const emptyKit = { instructions: "", cards: [], tools: [], customTools: [] };

const editable = <T extends Entry>(entry: T): T =>
  entry.builtIn ? { ...entry, id: "", name: `${entry.name} (my copy)` } : entry;

const kitFacts = ({ cards, tools, customTools, instructions }: ContextKit) =>
  [plural(cards.length, "card"), instructions && "instructions", ...tools, ...customTools.map((tool) => tool.name)]
    .filter(Boolean)
    .join(" · ");

const templateFacts = ({ variables = [] }: Template) => variables.map(({ name }) => `{{${name}}}`).join(" ");

export function LibraryDialog({ lab, onClose }: { lab?: LabLink; onClose: () => void }) {
  const entries = useResource(library.list);
  const [shelf, setShelf] = useState<Shelf>("kits");
  const [page, setPage] = useState<Page>();
  const open = useOpen();
  const task = useTask();
  const back = () => setPage(undefined);
  const draftKey = (name: string) => `library/${shelf}/${name}`;
  // What is made of a session's text goes when the session does.
  const labDraftKey = (name: string) => sessionKey(lab?.sessionId ?? "", draftKey(name));
  /** Another tab may have changed the entry since it was opened, or deleted it, in which case it is added again. */
  const save = async (entry: Entry, opened: Entry, show: (now: Entry) => void) => {
    const now = entry.id ? (await library.list())[shelf].find(({ id }) => id === entry.id) : undefined;
    if (now && JSON.stringify(now) !== JSON.stringify(opened)) {
      show(now);
      entries.reload();
      throw new Fault("clash", "Choose between your version and the saved one first.");
    }
    await library.save(shelf, { ...entry, id: now?.id ?? "" });
    entries.reload();
  };
  const leaveWith = (news: string) => () => {
    onClose();
    notify(news);
  };

  const row = (entry: Entry, facts: string, edit: Page, uses: ReactNode) => (
    <li key={entry.id} aria-label={entry.name} className="flex flex-col gap-0.5 py-2.5">
      <h3 className="font-semibold">
        {entry.name} {entry.builtIn && <span className="data ml-1 font-normal">built in</span>}
      </h3>
      {entry.description && <p className="text-muted text-sm">{entry.description}</p>}
      {facts && <p className="data">{facts}</p>}
      <div className="flex flex-wrap gap-x-4">
        {uses}
        <LinkButton onClick={() => setPage(edit)}>{entry.builtIn ? "Edit a copy" : "Edit"}</LinkButton>
        {!entry.builtIn && <LinkButton onClick={() => setPage({ kind: "delete", entry })}>Delete</LinkButton>}
      </div>
    </li>
  );
  const action = (label: string, run: () => Promise<unknown>) => (
    <LinkButton aria-disabled={task.working} onClick={() => task.run(run)}>
      {label}
    </LinkButton>
  );

  return (
    <Dialog
      width="medium"
      title="Library"
      description="Things to use again. What you save here is yours alone."
      onClose={onClose}
    >
      <Tabs.Root value={shelf} onValueChange={(value) => setShelf(value as Shelf)} className="flex flex-col gap-3">
        <Tabs.List aria-label="Library" className="flex gap-2 border-b">
          <Tab value="kits">Context kits</Tab>
          <Tab value="templates">Instruction templates</Tab>
        </Tabs.List>
        <LoadError resource={entries} />
        {task.error && (
          <div className="sticky top-0">
            <Notice tone="danger">{task.error.message}</Notice>
          </div>
        )}
        <Tabs.Content value="kits" tabIndex={-1} className="outline-none">
          <Lead text="A kit is cards and tools, ready to step through.">
            {lab && (
              <Button
                onClick={() =>
                  task.run(async () =>
                    setPage({ kind: "kit", draftKey: labDraftKey("new"), kit: { ...unnamed, ...(await lab.asKit()) } }),
                  )
                }
              >
                Save this context
              </Button>
            )}
            <Button
              onClick={() => setPage({ kind: "kit", draftKey: draftKey("new"), kit: { ...unnamed, ...emptyKit } })}
            >
              New kit
            </Button>
          </Lead>
          <ul className="divide-y">
            {entries.data?.kits.map((kit) =>
              row(
                kit,
                kitFacts(kit),
                { kind: "kit", draftKey: draftKey(kit.id), kit: editable(kit) },
                <>
                  {action("Start a session", () => library.start(kit.id).then(open))}
                  {lab &&
                    action("Add to this session", () =>
                      lab.addKit(kit.id).then(leaveWith(`Added “${kit.name}”: ${kitFacts(kit)}.`)),
                    )}
                </>,
              ),
            )}
          </ul>
        </Tabs.Content>
        <Tabs.Content value="templates" tabIndex={-1} className="outline-none">
          <Lead
            text={`A template is instructions with blanks to fill in.${lab ? "" : " Use one from inside a session."}`}
          >
            {lab && (
              <Button
                onClick={() =>
                  setPage({
                    kind: "template",
                    draftKey: labDraftKey("new"),
                    template: { ...unnamed, text: lab.instructions },
                  })
                }
              >
                Save these instructions
              </Button>
            )}
            <Button
              onClick={() =>
                setPage({ kind: "template", draftKey: draftKey("new"), template: { ...unnamed, text: "" } })
              }
            >
              New template
            </Button>
          </Lead>
          <ul className="divide-y">
            {entries.data?.templates.map((template) =>
              row(
                template,
                templateFacts(template),
                { kind: "template", draftKey: draftKey(template.id), template: editable(template) },
                lab && (
                  <LinkButton onClick={() => setPage({ kind: "fill", draftKey: labDraftKey(template.id), template })}>
                    Use
                  </LinkButton>
                ),
              ),
            )}
          </ul>
        </Tabs.Content>
      </Tabs.Root>

      {page?.kind === "kit" && (
        <KitEditor
          draftKey={page.draftKey}
          kit={page.kit}
          labTools={lab?.tools ?? []}
          onSave={(kit) => save(kit, page.kit, (now) => setPage({ ...page, kit: now as ContextKit }))}
          onClose={back}
        />
      )}
      {page?.kind === "template" && (
        <TemplateEditor
          draftKey={page.draftKey}
          template={page.template}
          onSave={(template) => save(template, page.template, (now) => setPage({ ...page, template: now as Template }))}
          onClose={back}
        />
      )}
      {page?.kind === "fill" && lab && (
        <FillDialog
          draftKey={page.draftKey}
          template={page.template}
          present={lab.instructions}
          onUse={(text) =>
            lab.setInstructions(text, `The instructions now hold “${page.template.name}”.`).then(onClose)
          }
          onClose={back}
        />
      )}
      {page?.kind === "delete" && (
        <FormDialog
          destructive
          title={`Delete “${page.entry.name}”?`}
          description="It leaves your library for good. Sessions that used it stay as they are."
          action="Delete"
          onSubmit={async () => {
            await library.remove(shelf, page.entry.id);
            forgetDrafts(draftKey(page.entry.id));
            entries.reload();
          }}
          onClose={back}
        />
      )}
    </Dialog>
  );
}

function Tab({ value, children }: { value: Shelf; children: string }) {
  return (
    <Tabs.Trigger
      value={value}
      className="-mb-px h-10 border-transparent border-b-2 px-2 text-muted -outline-offset-4 hover:text-ink aria-selected:border-accent aria-selected:font-semibold aria-selected:text-ink"
    >
      {children}
    </Tabs.Trigger>
  );
}

function Lead({ text, children }: { text: string; children: ReactNode }) {
  return (
    <div className="flex flex-wrap items-center gap-2 pb-1">
      <p className="min-w-0 flex-[1_1_14rem] text-muted text-sm">{text}</p>
      {children}
    </div>
  );
}
