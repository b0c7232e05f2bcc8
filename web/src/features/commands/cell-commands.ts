import { cellActions } from "@/features/cells/load";
import { mayRunCode } from "@/lib/visitor";
import type { LabCommand } from "./command";

const offered = () => mayRunCode;

export const cellCommands = {
  code: {
    label: "Code cell",
    title: "Open a code cell on this topic",
    slash: "code",
    offered,
    argument: "topic",
    run: async (_, topic) => (await cellActions()).openOnTopic(topic),
  },
  blank: {
    label: "Open an empty code cell",
    slash: "blank",
    offered,
    run: async () => (await cellActions()).openBlank(),
  },
  signals: {
    label: "Show my signals",
    slash: "signals",
    offered,
    run: async () => (await cellActions()).openSignals(),
  },
} satisfies Record<string, LabCommand>;
