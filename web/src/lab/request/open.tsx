import { shown } from "@/lab/session/store";
import { dialogOnDemand, openDialog } from "@/lab/view";

const dialogs = {
  sent: dialogOnDemand(async () => (await import("./dialogs")).SentRequestDialog),
  raw: dialogOnDemand(async () => (await import("./dialogs")).RawEventsDialog),
};

/** Opens the request that a take on the shown branch sent, or the raw events that answered it. */
export function inspect(what: keyof typeof dialogs, step: number, take: number): void {
  const { sessionId, branchId } = shown();
  const TakeDialog = dialogs[what];
  openDialog(<TakeDialog take={{ sessionId, branch: branchId, step, take }} />);
}
