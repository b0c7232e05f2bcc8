import { Slot } from "@/lab/feature";
import { takeStep } from "@/lab/session/actions";
import { shown } from "@/lab/session/store";
import { openDialog, showTab } from "@/lab/view";
import type { Command } from "@/lib/wire.gen";
import { followStream } from "./use-follow";

export const askForModel = () => openDialog(<Slot name="noModel" />);

/** Takes a step in view of the person, or offers setup when there is no model to call. */
export async function step(command: Command): Promise<void> {
  if (!shown().selectedModel) return askForModel();
  showTab("steps");
  followStream();
  await takeStep(command);
}
