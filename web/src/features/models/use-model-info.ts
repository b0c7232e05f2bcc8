import { useEffect } from "react";
import { create } from "zustand";
import { shown, update, useLab, useSession } from "@/lab/session/store";
import { api, toFault } from "@/lib/api";

/** Set while the setup dialog is open, after which the answer may differ. */
export const useSettingUp = create<boolean>(() => false);

/** Keeps what is known of the selected model in the store. While its window is unknown, it goes on asking. */
export function useModelInfo(): void {
  const name = useSession((s) => s.selectedModel);
  const online = useLab((lab) => lab.link === "open");
  const known = useLab((lab) => lab.model?.name === name && lab.model.window > 0 && !lab.model.uncallable);
  const calls = useLab((lab) => (shown(lab).kind === "recording" ? 0 : shown(lab).totals.modelCalls));
  const inSetup = useSettingUp();
  // biome-ignore lint/correctness/useExhaustiveDependencies: after another call, the answer may differ
  useEffect(() => {
    if (known || !online || inSetup) return;
    let wanted = true;
    update(({ model }) => ({ model: model?.name === name ? model : undefined, modelProblem: undefined }));
    if (name) {
      api.modelInfo(name).then(
        (info) => wanted && update({ model: { ...info, name } }),
        async (error) => {
          // A recording's calls are sized without a key for their model.
          const info = shown().kind === "recording" && (await api.modelInfo(name, 1).catch(() => undefined));
          if (!wanted) return;
          update({ modelProblem: toFault(error).message, ...(info && { model: { ...info, name, uncallable: true } }) });
        },
      );
    }
    return () => {
      wanted = false;
    };
  }, [name, known, online, inSetup, calls]);
}
