import { unlessIdle } from "@/lab/commands/command";
import type { Feature } from "@/lab/feature";
import { chooseFiles } from "@/lib/browser";
import { attachFiles } from "./attach";

export const composer = {
  commands: {
    attach: {
      label: "Attach files",
      slash: "attach",
      level: 3,
      blocked: unlessIdle,
      run: () => chooseFiles(attachFiles),
    },
  },
} satisfies Feature;
