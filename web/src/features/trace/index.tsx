import { onDemand } from "@/components/on-demand";
import type { Feature } from "@/lab/feature";
import { useLab } from "@/lab/session/store";
import { showTab } from "@/lab/view";

const TraceTab = onDemand(async () => (await import("./trace-tab")).TraceTab);

/** From this many steps, an agent's session opens on its overview, unless it needs the person now. */
const long = 40;

function overviewFirst(): () => void {
  const stop = useLab.subscribe(({ active }) => {
    if (!active) return;
    stop();
    if (active.kind !== "lab" && active.steps.length >= long && !active.running && !active.held) showTab("trace");
  });
  return stop;
}

export const trace = {
  commands: {
    trace: { label: "Show the trace", slash: "trace", level: 4, run: () => showTab("trace") },
  },
  tabs: [{ id: "trace", label: "Trace", content: <TraceTab />, command: "trace" }],
  onOpen: overviewFirst,
} satisfies Feature;
