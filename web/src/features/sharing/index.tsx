import type { Feature } from "@/lab/feature";
import { dialogOnDemand, openDialog } from "@/lab/view";
import { may } from "@/lib/visitor";

const ShareDialog = dialogOnDemand(async () => (await import("./share-dialog")).ShareDialog);

export const sharing = {
  commands: {
    share: {
      label: "Share",
      title: "Share this session, to watch or work together",
      slash: "share",
      offered: ({ lab, session }) => may("sharing") && !lab.shared && session.kind === "lab",
      run: () => openDialog(<ShareDialog />),
    },
  },
} satisfies Feature;
