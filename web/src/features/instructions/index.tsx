import { unlessIdle } from "@/lab/commands/command";
import type { Feature } from "@/lab/feature";
import { openDialog } from "@/lab/view";
import { ToolDialog } from "./instructions";

export const instructions = {
  commands: {
    defineTool: {
      label: "Define a tool",
      title: "Define a tool of your own",
      slash: "tool",
      level: 5,
      blocked: unlessIdle,
      run: () => openDialog(<ToolDialog />),
    },
  },
} satisfies Feature;
