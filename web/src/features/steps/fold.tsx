import type { ReactNode } from "react";

export const unfoldBy = 30;

/** A line that stands for steps which are not in the page. */
export const Fold = ({ steps, onUnfold, children }: { steps: number; onUnfold: () => void; children: ReactNode }) => (
  <button
    type="button"
    data-fold
    className="flex min-h-8 flex-wrap items-center justify-between gap-x-4 rounded-lg border border-dashed px-3 py-1 text-left hover:border-edge"
    onClick={onUnfold}
  >
    <span className="data">{children}</span>{" "}
    <span className="font-medium text-accent text-sm">Show {steps > unfoldBy ? `${unfoldBy} more` : "them"}</span>
  </button>
);
