import { FormDialog } from "@/components/ui/dialog";
import { api } from "@/lib/api";
import { forgetDrafts } from "@/lib/drafts";
import { role } from "@/lib/visitor";
import { classes } from "./api";
import { CodeBox } from "./private-code";

/** Whatever has typing to save puts itself here while it is on screen. */
export const beforeLeaving = new Set<() => Promise<unknown>>();

function forgetStorage(): void {
  for (const area of ["localStorage", "sessionStorage"] as const) {
    try {
      window[area].clear();
    } catch {
      // Storage is off, so it holds nothing.
    }
  }
}

/** The whole page is loaded afresh, so that nothing typed stays in its memory. */
async function leave(): Promise<void> {
  await Promise.all([...beforeLeaving].map((save) => save()));
  await api.logout();
  forgetDrafts();
  forgetStorage();
  location.replace("/join");
}

export function LeaveDialog({ onClose }: { onClose: () => void }) {
  const wayBack = role === "learner" ? "Write down your private code first" : "Keep the link that you came by";
  return (
    <FormDialog
      title="Leave this computer?"
      description={`The next person here will not see your work. ${wayBack}: it is your way back, because Glassbox does not know who you are.`}
      action="Leave"
      onSubmit={leave}
      onClose={onClose}
    >
      {role === "learner" && <CodeBox ask={classes.ownCode} />}
    </FormDialog>
  );
}
