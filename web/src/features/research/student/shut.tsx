import type { ReactNode } from "react";
import { useStore } from "zustand";
import { Notice } from "@/components/ui/notice";
import { useWork, useWorkState } from "../work/use-work";

/** Whether the teacher has shut this question in the unit, so that no change can be saved. */
export const useShut = () => useWorkState((state) => state.record.shut === true);

/** For controls that change the work or call the guide. */
export const WhileOpen = ({ children }: { children: ReactNode }) => !useShut() && children;

export function ShutNotice() {
  const unsaved = useStore(useWork().autosave.store, (state) => state.error !== undefined);
  if (!useShut()) return null;
  return (
    <Notice tone="warn">
      <strong className="font-semibold">Your teacher has shut this question for now.</strong> You can read your work and
      hide words in it, but not change it or ask the guide.
      {unsaved && " Keep this page open, and your last words will be saved when the question opens again."}
    </Notice>
  );
}
