import { onDemand } from "@/components/on-demand";
import type { Feature } from "@/lab/feature";
import { isTeacher } from "@/lib/visitor";

const HiddenInSession = onDemand(async () => (await import("./in-session")).HiddenInSession);

export const details = {
  slots: isTeacher ? {} : { aboveControls: HiddenInSession },
} satisfies Feature;
