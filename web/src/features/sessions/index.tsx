import { unlessHost, whileOffline } from "@/lab/commands/command";
import type { Feature } from "@/lab/feature";
import { send } from "@/lab/session/follow";
import { openDialog } from "@/lab/view";
import { api } from "@/lib/api";
import { saveMasked } from "@/lib/masked";
import { RenameDialog } from "./rename-dialog";

const rename = (name: string) => send({ type: "session:rename", name });

export const sessions = {
  commands: {
    rename: {
      label: "Rename this session",
      slash: "rename",
      argument: "name",
      blocked: (scene) => unlessHost(scene) || whileOffline(scene),
      run: ({ session }, name) =>
        name ? rename(name) : openDialog(<RenameDialog session={session} onSubmit={rename} />),
    },
    export: {
      label: "Export",
      title: "Export this session as a file",
      slash: "export",
      run: async ({ session }) => {
        const response = await api.exportSession(session.sessionId);
        await saveMasked(`glassbox-${session.sessionId}.json`, response);
      },
    },
  },
} satisfies Feature;
