import { Remedy } from "@/lab/commands/command-button";
import type { CommandId } from "@/lab/feature";

/** What mends each kind of failure, other than taking the step again. */
const remedies: Record<string, CommandId[]> = {
  provider_auth: ["setup", "model"],
  no_model: ["setup", "model"],
  off_tape: ["putBack", "setup"],
  model_not_ready: ["setup", "model"],
  provider_unreachable: ["setup", "model"],
  unknown_model: ["model"],
  quota_exhausted: ["model"],
  rate_limited: ["model"],
  provider_error: ["model"],
  provider_refused: ["tuning", "model"],
  reply_refused: ["model"],
  context_overflow: ["largest", "model"],
  over_cap: ["largest", "model"],
};

/** The ways out of a failure with that code, and then the others given. */
export function Remedies({ code = "", also = [] }: { code?: string; also?: CommandId[] }) {
  const ids = [...(remedies[code] ?? []), ...also];
  return (
    <div className={`flex flex-wrap gap-x-4 empty:hidden ${ids.length > 1 ? "w-full" : ""}`}>
      {ids.map((id) => (
        <Remedy key={id} id={id} />
      ))}
    </div>
  );
}
