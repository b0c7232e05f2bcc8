import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { useWorkState } from "../work/use-work";

/** Whether the teacher has shut this question in the unit, so that no change can be saved. */
export const useShut = () => useWorkState((state) => state.record.shut === true);

/** For controls that change the work or call the guide. */
export const WhileOpen = ({ children }: { children: ReactNode }) => !useShut() && children;

export function ShutNotice() {
  if (!useShut()) return null;
  return (
    <Notice tone="warn">
      <strong className="font-semibold">Your teacher has shut this question for now.</strong> You can read your work and
      hide words in it, but not change it or ask the guide.
    </Notice>
  );
}
