import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { LoadError } from "@/components/ui/notice";
import { useResource } from "@/lib/hooks";
import type { PromptCard } from "@/lib/wire.gen";

/** Words to copy into another assistant, fetched once. */
export function PromptCardView({ load }: { load: () => Promise<PromptCard> }) {
  const card = useResource(load);
  const text = card.data?.text;
  if (text === undefined) return <LoadError resource={card} />;
  return (
    <div className="flex flex-col gap-2">
      <section
        aria-label="Prompt card"
        tabIndex={0}
        dir="auto"
        className="well max-h-56 overflow-y-auto whitespace-pre-wrap py-2 text-sm"
      >
        {text}
      </section>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <CopyButton variant="primary" text={() => text}>
          Copy the prompt card
        </CopyButton>
        <p className="flex-[1_1_16rem] text-muted text-sm">
          Read it first. Whoever runs the other assistant will see it, and Glassbox cannot check the reply.
        </p>
      </div>
    </div>
  );
}

export function PromptCardDialog({ load }: { load: () => Promise<PromptCard> }) {
  return (
    <Dialog
      width="medium"
      title="Ask another assistant"
      description="Copy this prompt card and paste it into an AI assistant that you are allowed to use."
    >
      <PromptCardView load={load} />
    </Dialog>
  );
}
