import { dialogOnDemand } from "@/lab/view";

export { EditCardDialog } from "./edit-card-dialog";

export const ReadCardDialog = dialogOnDemand(async () => (await import("./read-card-dialog")).ReadCardDialog);
