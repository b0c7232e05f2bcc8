import { onDemand } from "@/components/on-demand";
import type { Feature } from "@/lab/feature";
import { useSession } from "@/lab/session/store";
import { dialogOnDemand, openDialog } from "@/lab/view";
import { request, session as route } from "@/lib/api";
import { saveMasked } from "@/lib/masked";
import { lessonsOnly, may } from "@/lib/visitor";

const ImportDialog = dialogOnDemand(async () => (await import("./import-dialog")).ImportDialog);
const LabLibrary = dialogOnDemand(async () => (await import("./lab-library")).LabLibrary);
const OriginNotice = onDemand(async () => (await import("./origin-notice")).OriginNotice);

/** A transcript has a bar of its own, and needs this only for its notes. */
const FromElsewhere = () =>
  useSession(({ imported, origin }) =>
    origin?.kind === "transcript" ? Boolean(origin.notes?.length) : imported || (origin && origin.kind !== "lesson"),
  ) && <OriginNotice />;

export const library = {
  commands: {
    library: {
      label: "Library",
      title: "Open the library of kits and templates",
      slash: "library",
      level: 5,
      offered: ({ lab }) => !lab.shared && !lessonsOnly,
      run: () => openDialog(<LabLibrary />),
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
      run: () => openDialog(<ImportDialog />),
    },
  },
  slots: { banner: FromElsewhere },
} satisfies Feature;
