import { onDemand } from "@/components/on-demand";
import type { Feature } from "@/lab/feature";
import { showTab } from "@/lab/view";

const TraceTab = onDemand(async () => (await import("./trace-tab")).TraceTab);

export const trace = {
  commands: {
    trace: { label: "Show the trace", slash: "trace", level: 4, run: () => showTab("trace") },
  },
  tabs: [{ id: "trace", label: "Trace", content: <TraceTab />, command: "trace" }],
} satisfies Feature;
