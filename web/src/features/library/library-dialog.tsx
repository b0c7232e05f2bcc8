import * as Tabs from "@radix-ui/react-tabs";
import { type ReactNode, use, useState } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { CloseDialog, Dialog } from "@/components/ui/dialog";
import { LoadError, Notice } from "@/components/ui/notice";
import { plural } from "@/lib/format";
import { useGoToSession } from "@/lib/go-to-session";
import { type Resource, useResource, useTask } from "@/lib/hooks";
import { notify } from "@/lib/notify";
import type { ContextKit, KitContent, Library, Template } from "@/lib/wire.gen";
import { type EntryKind, library } from "./api";
import { useEntries } from "./entries";
import { KitEditor } from "./kit-editor";
import { ownTools } from "./kit-words";
import { FillDialog, TemplateEditor } from "./template-dialogs";

/** What the library needs of the session that it was opened over. */
export interface OpenSession {
  sessionId: string;
  instructions: string;
  builtInTools: string[];
  /** Shows the news, with a way to undo it. */
  setInstructions: (text: string, news: string) => Promise<unknown>;
  addKit: (kitId: string) => Promise<unknown>;
  asKit: () => Promise<KitContent>;
}

const unnamed = { id: "", name: "", description: "" };
const emptyKit = { ...unnamed, instructions: "", cards: [], tools: [], customTools: [] };

const kitFacts = (kit: ContextKit) =>
  [plural(kit.cards.length, "card"), kit.instructions && "instructions", ...kit.tools, ...ownTools(kit)]
    .filter(Boolean)
    .join(" · ");

const templateFacts = ({ variables = [] }: Template) => variables.map(({ name }) => `{{${name}}}`).join(" ");

export function LibraryDialog({ session }: { session?: OpenSession }) {
  const entries = useResource(library.list);
  const task = useTask();
  return (
    <Dialog width="medium" title="Library" description="Things to use again. What you save here is yours alone.">
      <Tabs.Root defaultValue="kits" className="flex flex-col gap-3">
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
        <Kits entries={entries} session={session} task={task} />
        <Templates entries={entries} session={session} />
      </Tabs.Root>
    </Dialog>
  );
}

interface PanelProps {
  entries: Resource<Library>;
  session?: OpenSession;
}

function Kits({ entries, session, task }: PanelProps & { task: ReturnType<typeof useTask> }) {
  const open = useGoToSession();
  const close = use(CloseDialog);
  const { dialog, draftKey, edit, row } = useEntries<ContextKit>(
    "kits",
    (props) => <KitEditor {...props} builtInTools={session?.builtInTools ?? []} />,
    entries.reload,
  );
  const saveContext = async ({ asKit, sessionId }: OpenSession) =>
    edit({ ...unnamed, ...(await asKit()) }, draftKey("new", sessionId));
  const add = async ({ addKit }: OpenSession, kit: ContextKit) => {
    await addKit(kit.id);
    close();
    notify(`Added “${kit.name}”: ${kitFacts(kit)}.`);
  };
  const action = (label: string, run: () => Promise<unknown>) => (
    <LinkButton aria-disabled={task.working} onClick={() => task.run(run)}>
      {label}
    </LinkButton>
  );
  const uses = (kit: ContextKit) => (
    <>
      {action("Start a session", () => library.start(kit.id).then(open))}
      {session && action("Add to this session", () => add(session, kit))}
    </>
  );
  return (
    <Tabs.Content value="kits" tabIndex={-1} className="outline-none">
      <Lead text="A kit is cards and tools, ready to step through.">
        {session && <Button onClick={() => task.run(() => saveContext(session))}>Save this context</Button>}
        <Button onClick={() => edit(emptyKit, draftKey("new"))}>New kit</Button>
      </Lead>
      <ul className="divide-y">{entries.data?.kits.map((kit) => row(kit, kitFacts(kit), uses(kit)))}</ul>
      {dialog}
    </Tabs.Content>
  );
}

function Templates({ entries, session }: PanelProps) {
  const close = use(CloseDialog);
  const { dialog, draftKey, edit, row } = useEntries<Template>(
    "templates",
    (props) => <TemplateEditor {...props} />,
    entries.reload,
  );
  const create = (text: string, sessionId?: string) => edit({ ...unnamed, text }, draftKey("new", sessionId));
  const [filling, setFilling] = useState<Template>();
  const uses = (template: Template) => session && <LinkButton onClick={() => setFilling(template)}>Use</LinkButton>;
  return (
    <Tabs.Content value="templates" tabIndex={-1} className="outline-none">
      <Lead
        text={`A template is instructions with blanks to fill in.${session ? "" : " Use one from inside a session."}`}
      >
        {session && (
          <Button onClick={() => create(session.instructions, session.sessionId)}>Save these instructions</Button>
        )}
        <Button onClick={() => create("")}>New template</Button>
      </Lead>
      <ul className="divide-y">{entries.data?.templates.map((one) => row(one, templateFacts(one), uses(one)))}</ul>
      {dialog}
      {filling && session && (
        <CloseDialog value={() => setFilling(undefined)}>
          <FillDialog
            draftKey={draftKey(filling.id, session.sessionId)}
            template={filling}
            present={session.instructions}
            onUse={(text) => session.setInstructions(text, `The instructions now hold “${filling.name}”.`).then(close)}
          />
        </CloseDialog>
      )}
    </Tabs.Content>
  );
}

function Tab({ value, children }: { value: EntryKind; children: string }) {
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
