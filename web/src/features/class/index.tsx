import { onDemand } from "@/components/on-demand";
import type { Feature } from "@/lab/feature";
import { isTeacher } from "@/lib/visitor";

const ClassCard = onDemand(async () => (await import("./class-card")).ClassCard);

export const classes = {
  slots: isTeacher ? {} : { aboveInstructions: ClassCard },
} satisfies Feature;
