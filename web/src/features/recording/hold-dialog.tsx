import { useId, useState } from "react";
import { Choices } from "@/components/ui/choices";
import { FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { useSession } from "@/lab/session/store";
import { Fault } from "@/lib/api";
import type { Hold } from "@/lib/wire.gen";
import { setHold } from "./state";

const hints = {
  request: {
    before: "You can move and edit what the model is about to read.",
    tool: "Holds the request that brings its result.",
    words: "Holds a request whose new cards have them.",
  },
  reply: {
    before: "You can edit the reply, or a tool call's arguments, before the agent acts on it.",
    tool: "Holds the reply that asks for it, before it runs.",
    words: "Holds a reply that has them.",
  },
};

export function HoldDialog({ hold }: { hold: Hold }) {
  const [before, setBefore] = useState(hold.before ?? "request");
  const [which, setWhich] = useState(hold.tool || hold.words || hold.costUsd ? "some" : "all");
  const [tool, setTool] = useState(hold.tool ?? "");
  const [words, setWords] = useState(hold.words ?? "");
  const [cost, setCost] = useState(hold.costUsd ? String(hold.costUsd) : "");
  const tools = useSession((s) => s.customTools);
  const listId = useId();
  const unknown = tool.trim() && tools.length > 0 && !tools.some(({ name }) => name === tool.trim());

  const submit = async () => {
    if (which === "all") return setHold({ on: true, before });
    const conditions = { tool: tool.trim(), words: words.trim(), costUsd: Number(cost) };
    if (!Object.values(conditions).some(Boolean)) {
      throw new Fault("bad_request", "Give a tool, some words or a cost. Or choose Every call.");
    }
    return setHold({ on: true, before, ...conditions });
  };
  return (
    <FormDialog
      title="Hold the agent's calls"
      description="A held call waits for you, like a breakpoint. This covers the linked sessions too."
      action="Hold these calls"
      onSubmit={submit}
    >
      <div className="flex flex-col gap-1">
        <Choices
          legend="Where"
          value={before}
          options={[
            ["request", "Before the request"],
            ["reply", "Before the reply"],
          ]}
          onChange={setBefore}
        />
        <p className="text-muted text-xs">{hints[before].before}</p>
      </div>
      <Choices
        legend="Which"
        value={which}
        options={[
          ["all", "Every call"],
          ["some", "On a tool, words or a cost"],
        ]}
        onChange={setWhich}
      />
      {which === "some" && (
        <>
          <TextField
            label="Tool"
            hint={unknown ? "This session has no tool of exactly that name yet." : hints[before].tool}
            className="font-data text-sm"
            list={listId}
            spellCheck={false}
            value={tool}
            onChange={setTool}
          />
          <datalist id={listId}>
            {tools.map(({ name }) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          <TextField label="Words" hint={hints[before].words} value={words} onChange={setWords} />
          <TextField
            label="Cost in US dollars"
            hint="Holds every call once the whole recording has cost more. Any one of the three is enough."
            type="number"
            min={0}
            step="any"
            value={cost}
            onChange={setCost}
          />
        </>
      )}
    </FormDialog>
  );
}
