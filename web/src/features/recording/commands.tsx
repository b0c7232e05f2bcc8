import { type LabCommand, type Scene, unlessHost, unlessIdle, whileOffline } from "@/lab/commands/command";
import { labelOf } from "@/lab/commands/run";
import type { CommandId } from "@/lab/feature";
import { takeStep } from "@/lab/session/actions";
import { isBusy } from "@/lab/session/store";
import { followStream } from "@/lab/steps/use-follow";
import { openDialog } from "@/lab/view";
import { HoldDialog } from "./hold-dialog";
import { isHeld, isLive, setHold } from "./state";

const whileLive = {
  offered: ({ lab }: Scene) => isLive(lab),
  blocked: (scene: Scene) => unlessHost(scene) || whileOffline(scene),
};

export const commands = {
  hold: {
    ...whileLive,
    label: "Hold the agent's calls: on or off",
    slash: "hold",
    run: ({ lab: { recording } }) => recording && setHold({ ...recording.hold, on: !recording.hold.on }),
  },
  holdWhen: {
    ...whileLive,
    label: "Choose which of the agent's calls are held",
    run: ({ lab: { recording } }) => recording && openDialog(<HoldDialog hold={recording.hold} />),
  },
} satisfies Record<string, LabCommand>;

/** Whether the next move is the agent's, so that Continue has nothing of its own to do. */
const agentsTurn = ({ lab, session }: Scene) =>
  isLive(lab) && !session.running && !lab.stepping && !lab.viewing && session.next.action !== "model";

const unlessLive = (usual: LabCommand) => ({
  offered: (scene: Scene) => !isLive(scene.lab) && (usual.offered?.(scene) ?? true),
});

/** How the lab's own commands differ in a recording. */
export const adjusts: Partial<Record<CommandId, (usual: LabCommand) => Partial<LabCommand>>> = {
  continue: (usual) => ({
    title: "Continue: let a held call go, or take the next step",
    label: (scene) => {
      if (isHeld(scene.lab) && !scene.session.running) return "Let it go";
      if (agentsTurn(scene)) return "Waiting for the agent";
      // Glassbox cannot run the agent's tools.
      const byHand = scene.session.next.action === "tools" && !isBusy(scene.lab);
      return byHand ? "Continue: answer the tool by hand" : labelOf(usual, scene);
    },
    blocked: (scene) => {
      if (isHeld(scene.lab)) return unlessIdle(scene);
      if (scene.lab.active?.held) return "A call is held on the active branch. Go there to let it go.";
      if (!agentsTurn(scene)) return usual.blocked?.(scene);
      return "The agent runs its own tools and makes the next call. Switch on Hold to stop it there.";
    },
    run: (scene) => {
      if (!isHeld(scene.lab)) return usual.run(scene);
      followStream();
      return takeStep({ type: "step:execute" });
    },
  }),
  throughTools: unlessLive,
};
