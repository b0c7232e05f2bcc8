import { onDemand } from "@/components/on-demand";
import type { Feature } from "@/lab/feature";
import { role } from "@/lib/visitor";

const HiddenInSession = onDemand(async () => (await import("./in-session")).HiddenInSession);

export const details = {
  slots: role === "owner" ? {} : { aboveControls: HiddenInSession },
} satisfies Feature;
