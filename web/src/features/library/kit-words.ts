import type { KitContent } from "@/lib/wire.gen";

/** The names of the tools that a kit brings with it. */
export const ownTools = ({ customTools, pretendTools = [] }: Pick<KitContent, "customTools" | "pretendTools">) =>
  [...customTools, ...pretendTools].map((tool) => tool.name);

export const settingsOf = ({ tuning = {}, throughTools }: Pick<KitContent, "tuning" | "throughTools">) =>
  [
    tuning.effort && `${tuning.effort} effort`,
    tuning.temperature !== undefined && `temperature ${tuning.temperature}`,
    tuning.maxOutput && `an output limit of ${tuning.maxOutput}`,
    throughTools && "Continue through tools",
  ]
    .filter(Boolean)
    .join(", ");
