import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { TextArea, TextField } from "@/components/ui/field";
import { whileOffline } from "@/lab/commands/command";
import { scene } from "@/lab/commands/run";
import { act, notifyUndoable } from "@/lab/session/actions";
import { inSession, shown, useSession } from "@/lab/session/store";
import { closeDialog } from "@/lab/view";
import { Fault } from "@/lib/api";
import { useDraft } from "@/lib/drafts";
import { report } from "@/lib/notify";
import type { ToolDef } from "@/lib/wire.gen";

const exampleSchema = {
  type: "object",
  properties: { query: { type: "string", description: "What to look up" } },
  required: ["query"],
};

function parseSchema(text: string): ToolDef["schema"] {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = error instanceof Error ? error.message : "";
    throw new Fault("bad_request", `The arguments are not valid JSON. Check the quotes and commas. (${cause})`);
  }
}

/** An edited tool keeps its place, since moving it would cut the cache earlier and reorder an agent's own tools. */
const inPlace = <T,>(list: T[], at: number, items: T[]) =>
  at < 0 ? [...list, ...items] : list.toSpliced(at, 1, ...items);

/** Defines a tool that is answered by hand, or changes the one with that name. */
export function ToolDialog({ name: original }: { name?: string }) {
  const existing = useSession((s) => s.customTools.find((tool) => tool.name === original));
  const branchId = useSession((s) => s.branchId);
  const recorded = useSession((s) => s.kind === "recording");
  const draft = useDraft(inSession(`tool/${branchId}/${original ?? ""}`), {
    name: existing?.name ?? "",
    description: existing?.description ?? "",
    schema: JSON.stringify(existing?.schema ?? exampleSchema, null, 2),
  });
  const { name, description, schema } = draft.value;
  const setter = (field: keyof typeof draft.value) => (text: string) => draft.set({ ...draft.value, [field]: text });

  const replaceWith = async (tools: ToolDef[]) => {
    // The command holds every tool, so one that waited for the connection would undo what other tabs did meanwhile.
    const offline = whileOffline(scene());
    if (offline) throw new Fault("unreachable", offline);
    await act(({ customTools, enabledTools }) => ({
      type: "settings:update",
      customTools: inPlace(
        customTools,
        customTools.findIndex((tool) => tool.name === original),
        tools,
      ),
      enabledTools: inPlace(
        enabledTools,
        enabledTools.indexOf(original ?? ""),
        tools.map((tool) => tool.name),
      ),
    }));
  };
  const removeTool = async () => {
    const { customTools, enabledTools } = shown();
    await replaceWith([]);
    closeDialog();
    notifyUndoable(`Removed ${original}.`, () => act({ type: "settings:update", customTools, enabledTools }));
  };

  const remove = existing && (
    <Button variant="danger" onClick={() => removeTool().catch(report)}>
      Remove tool
    </Button>
  );
  return (
    <FormDialog
      width="medium"
      title={existing ? `Edit ${existing.name}` : "Define a tool"}
      description={`The model is told only these three things. ${
        recorded
          ? "The agent runs its own tools, so keep to a name and arguments that it knows."
          : "When it calls the tool, you play the tool and type its result."
      }`}
      action="Save and switch on"
      draft={draft}
      describe={(tool) => (tool.name ? Object.values(tool).join("\n") : "The tool was removed.")}
      extraActions={remove}
      onSubmit={async () => replaceWith([{ name: name.trim(), description, schema: parseSchema(schema) }])}
    >
      <TextField
        label="Name"
        hint="Letters, digits, _ and -, such as check_fridge."
        className="font-data text-sm"
        spellCheck={false}
        required
        data-autofocus
        value={name}
        onChange={setter("name")}
      />
      <TextArea
        label="Description"
        hint="The model decides from this when to call it."
        rows={(existing?.description.length ?? 0) > 200 ? 8 : 2}
        required={existing?.description !== ""}
        value={description}
        onChange={setter("description")}
      />
      <TextArea
        label="Arguments (JSON Schema)"
        className="font-data text-xs"
        rows={12}
        spellCheck={false}
        required
        value={schema}
        onChange={setter("schema")}
      />
    </FormDialog>
  );
}
