import { act, inTurn, notifyUndoable } from "@/lab/session/actions";
import { shown, useSession } from "@/lab/session/store";
import { library } from "./api";
import { LibraryDialog } from "./library-dialog";

const replace = (baseInstructions: string, instructions: string) =>
  act({ type: "instructions:update", baseInstructions, instructions });

/** The library, opened over a session that it can add to and save from. */
export function LabLibrary() {
  const instructions = useSession((s) => s.instructions);
  const tools = useSession((s) => s.tools);
  const coding = useSession((s) => s.kind === "coding");
  return (
    <LibraryDialog
      session={{
        sessionId: shown().sessionId,
        instructions,
        builtInTools: coding ? [] : tools.filter((tool) => !tool.byHand).map((tool) => tool.name),
        setInstructions: async (text, news) => {
          await replace(instructions, text);
          notifyUndoable(news, () => replace(text, instructions));
        },
        addKit: (kitId) => inTurn((s) => library.addKit(s.sessionId, s.branchId, kitId)),
        asKit: () => library.asKit(shown().sessionId, shown().branchId),
      }}
    />
  );
}
