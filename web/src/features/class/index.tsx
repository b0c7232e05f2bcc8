import { onDemand } from "@/components/on-demand";
import type { Feature } from "@/lab/feature";
import { role } from "@/lib/visitor";

const ClassCard = onDemand(async () => (await import("./class-card")).ClassCard);

export const classes = {
  slots: role === "owner" ? {} : { aboveInstructions: ClassCard },
} satisfies Feature;
