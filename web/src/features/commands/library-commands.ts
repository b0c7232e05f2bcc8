import { openDialog } from "@/features/lab/view";
import { request, session as route } from "@/lib/api";
import { saveMasked } from "@/lib/masked";
import { lessonsOnly, may } from "@/lib/visitor";
import type { LabCommand } from "./command";

export const libraryCommands = {
  library: {
    label: "Library",
    title: "Open the library of kits and templates",
    slash: "library",
    offered: ({ lab }) => !lab.shared && !lessonsOnly,
    run: () => openDialog({ kind: "library" }),
  },
  exportPage: {
    label: "Export a web page to read or hand in",
    slash: "page",
    run: async ({ session }) => {
      const response = await request("GET", `${route(session.sessionId)}/page`);
      await saveMasked(`glassbox-${session.sessionId}.html`, response);
    },
  },
  import: {
    label: "Import a session file or anyone’s agent",
    slash: "import",
    offered: () => may("lab"),
    run: () => openDialog({ kind: "import" }),
  },
} satisfies Record<string, LabCommand>;
