import { attachFiles } from "@/features/composer/attach";
import { openDialog, showTab } from "@/features/lab/view";
import { send } from "@/features/session/follow";
import { api } from "@/lib/api";
import { chooseFiles } from "@/lib/browser";
import { saveMasked } from "@/lib/masked";
import { may } from "@/lib/visitor";
import { type LabCommand, unlessHost, unlessIdle, whileOffline } from "./command";

export const sessionCommands = {
  attach: { label: "Attach files", slash: "attach", blocked: unlessIdle, run: () => chooseFiles(attachFiles) },
  request: { label: "Show the next request", slash: "request", run: () => showTab("request") },
  trace: { label: "Show the trace", slash: "trace", run: () => showTab("trace") },
  defineTool: {
    label: "Define a tool",
    title: "Define a tool of your own",
    slash: "tool",
    blocked: unlessIdle,
    run: () => openDialog({ kind: "tool" }),
  },
  rename: {
    label: "Rename this session",
    slash: "rename",
    argument: "name",
    blocked: (scene) => unlessHost(scene) || whileOffline(scene),
    run: (_, name) => (name ? send({ type: "session:rename", name }) : openDialog({ kind: "rename" })),
  },
  share: {
    label: "Share",
    title: "Share this session, to watch or work together",
    slash: "share",
    offered: ({ lab, session }) => may("sharing") && !lab.shared && !session.workspace,
    run: () => openDialog({ kind: "share" }),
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
  palette: { label: "Find a command", keys: "Mod+K", run: () => openDialog({ kind: "palette" }) },
  keys: {
    label: "Keys",
    title: "Show the keys",
    keys: "?",
    scope: "outside-text",
    slash: "help",
    run: () => openDialog({ kind: "keys" }),
  },
} satisfies Record<string, LabCommand>;
