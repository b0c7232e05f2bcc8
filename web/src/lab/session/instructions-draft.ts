import { Fault } from "@/lib/api";
import { type Draft, readDraft, sessionKey, useDraft, useDraftFact } from "@/lib/drafts";
import { send } from "./follow";
import type { Session } from "./session";
import { useLab, useSession } from "./store";

const keyOf = ({ sessionId, branchId }: Session) => sessionKey(sessionId, `instructions/${branchId}`);

export const instructionsDraft = (session: Session) => readDraft(keyOf(session), session.instructions);

const useSaved = () => useSession((s) => s.instructions);

export const useInstructionsDraft = () => useDraft(useSession(keyOf), useSaved());

export const useInstructionsFact = <Fact>(fact: (draft: Draft<string>) => Fact) =>
  useDraftFact(useSession(keyOf), useSaved(), fact);

/** Whether the shown branch has instructions that are typed but not yet stored. */
export const useTypingInstructions = () => useInstructionsFact((draft) => draft.unsaved);

/** The save that has no answer yet. Another that cannot wait for it builds on its text. */
let inFlight: { key: string; instructions: string } | undefined;

/** Stores the active branch's typed instructions, unless they would replace text that the person has not seen. */
export async function flushInstructions(session: Session): Promise<void> {
  const key = keyOf(session);
  const draft = instructionsDraft(session);
  const { value: instructions } = draft;
  if (!draft.unsaved) return draft.discard();
  if (draft.clash) return;
  const baseInstructions = inFlight?.key === key ? inFlight.instructions : session.instructions;
  // Whatever is typed from here on follows from this text, whether or not the answer comes.
  draft.overrule(instructions);
  inFlight = { key, instructions };
  try {
    await send({ type: "instructions:update", instructions, baseInstructions, branchId: session.branchId });
  } catch (error) {
    // The newer state has come before the refusal, and the box shows both texts.
    if (error instanceof Fault && error.code === "conflict") return;
    throw error;
  } finally {
    inFlight = undefined;
  }
  const after = readDraft(key, instructions);
  // What is stored differs from what was sent if a personal detail was hidden.
  if (after.unsaved) after.overrule(useLab.getState().active?.instructions);
  else after.discard();
}
