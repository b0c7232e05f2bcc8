import { onDemand } from "@/components/on-demand";
import { needsContext } from "@/lab/commands/command";
import { CommandButton } from "@/lab/commands/command-button";
import type { Feature, Slots } from "@/lab/feature";
import { showTab } from "@/lab/view";

const NextRequest = onDemand(async () => (await import("./next-request")).NextRequest);

const ShowInRequest = ({ single, inContext }: Slots["cardActions"]) =>
  single && inContext && <CommandButton id="showInRequest" variant="link" />;

export const request = {
  commands: {
    showInRequest: {
      label: "Show in request",
      title: "Show the selected card in the next request",
      level: 1,
      blocked: needsContext,
      run: () => showTab("request"),
    },
    request: { label: "Show the next request", slash: "request", level: 1, run: () => showTab("request") },
  },
  tabs: [{ id: "request", label: "Next request", content: <NextRequest />, command: "request" }],
  slots: { cardActions: ShowInRequest },
} satisfies Feature;
