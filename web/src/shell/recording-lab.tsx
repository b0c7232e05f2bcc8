import { recording } from "@/features/recording";
import { type Feature, Features } from "@/lab/feature";
import { features } from "./features";
import { Lab } from "./lab";

function adjusted(feature: Feature): Feature {
  const commands = Object.entries(feature.commands ?? {}).map(([id, usual]) => [
    id,
    { ...usual, ...recording.adjusts?.[id]?.(usual) },
  ]);
  return { ...feature, commands: Object.fromEntries(commands) };
}

const all = [recording, ...features.map(adjusted)];

/** The lab with the feature that only a recording needs, which is why it is fetched apart from the others. */
export const RecordingLab = () => (
  <Features value={all}>
    <Lab />
  </Features>
);
