import { create } from "zustand";
import { showTab } from "@/lab/view";
import type { TakeName } from "@/lib/wire.gen";

/** Sides B and A of the tab "compare". */
export const useSides = create<{ comparing?: TakeName; against?: TakeName }>(() => ({}));

export function showComparison(comparing: TakeName, against?: TakeName): void {
  useSides.setState({ comparing, against });
  showTab("compare");
}
