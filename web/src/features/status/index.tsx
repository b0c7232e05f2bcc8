import type { Feature } from "@/lab/feature";
import { Warnings } from "./notices";

export const status = {
  slots: { aboveControls: Warnings },
} satisfies Feature;
