import type { Feature } from "@/lab/feature";
import { dialogOnDemand, openDialog } from "@/lab/view";
import { Palette } from "./palette";

const KeysDialog = dialogOnDemand(async () => (await import("./keys-dialog")).KeysDialog);

export const palette = {
  commands: {
    palette: { label: "Find a command", keys: "Mod+K", run: () => openDialog(<Palette />) },
    keys: {
      label: "Keys",
      title: "Show the keys",
      keys: "?",
      scope: "outside-text",
      slash: "help",
      run: () => openDialog(<KeysDialog />),
    },
  },
} satisfies Feature;
