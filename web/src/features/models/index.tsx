import { type Scene, unlessHost, unlessIdle } from "@/lab/commands/command";
import type { Feature } from "@/lab/feature";
import { countExactly } from "@/lab/forecast/follow-forecast";
import { dialogOnDemand, openDialog } from "@/lab/view";
import { role } from "@/lib/visitor";

const needsModel = ({ session }: Scene) => !session.selectedModel && "Set up a model first.";

const BudgetDialog = dialogOnDemand(async () => (await import("./budget-dialog")).BudgetDialog);
const ModelPicker = dialogOnDemand(async () => (await import("./model-picker")).ModelPicker);
const SetupDialog = dialogOnDemand(async () => (await import("./setup/setup-dialog")).SetupDialog);
const TuningDialog = dialogOnDemand(async () => (await import("./tuning-dialog")).TuningDialog);

export const models = {
  commands: {
    model: {
      label: "Choose a model",
      slash: "model",
      blocked: (scene) => unlessHost(scene) || unlessIdle(scene),
      run: () => openDialog(<ModelPicker />),
    },
    tuning: {
      label: "Model settings",
      title: "Model settings: effort, temperature, output limit",
      slash: "settings",
      level: 3,
      blocked: (scene) => unlessIdle(scene) || needsModel(scene),
      run: () => openDialog(<TuningDialog />),
    },
    setup: {
      label: "Set up a model",
      slash: "setup",
      offered: () => role === "owner",
      blocked: unlessIdle,
      run: () => openDialog(<SetupDialog />),
    },
    budget: {
      label: "Set a budget",
      title: "Set a budget for this session",
      slash: "budget",
      level: 4,
      blocked: (scene) => unlessHost(scene) || unlessIdle(scene),
      run: () => openDialog(<BudgetDialog />),
    },
    count: {
      label: "Count exactly",
      title: "Count exactly: send the next request to the provider to be counted, not answered",
      slash: "count",
      level: 4,
      blocked: (scene) =>
        unlessIdle(scene) ||
        needsModel(scene) ||
        (!scene.lab.model?.counting && "This provider cannot count a request."),
      run: countExactly,
    },
  },
  slots: { noModel: role === "owner" ? SetupDialog : ModelPicker },
} satisfies Feature;
