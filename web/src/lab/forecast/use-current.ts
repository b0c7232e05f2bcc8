import { useDrag } from "@/lab/drag";
import { useTypingInstructions } from "@/lab/session/instructions-draft";
import { sameOrder } from "@/lab/session/moves";
import { useLab, useSession } from "@/lab/session/store";
import { isCurrent } from "./forecast";

/** Whether the last forecast describes the screen, counting a card in hand and instructions that are being typed. */
export function useIsCurrent(): boolean {
  const current = useLab(isCurrent);
  const contextIds = useSession((s) => s.contextIds);
  const typing = useTypingInstructions();
  const move = useDrag((drag) => drag.landing?.move);
  return current && !typing && (!move || sameOrder(contextIds, move.target));
}
