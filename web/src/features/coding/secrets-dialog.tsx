import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { EmptyState, Notice } from "@/components/ui/notice";
import { act } from "@/lab/session/actions";
import { useSession } from "@/lab/session/store";
import { useTask } from "@/lib/hooks";

const placeholder = /\[secret:([\w.-]+):[0-9a-f]{8}\]/g;

export function SecretsDialog() {
  const cards = useSession((s) => s.cards);
  const revealed = useSession((s) => s.workspace?.reveal ?? "").split(" ");
  const task = useTask();
  const found = [...cards.values()].flatMap((card) => [...card.content.matchAll(placeholder)]);
  const names = [...new Set(found.flatMap((match) => match[1] ?? []))].sort();
  return (
    <Dialog
      width="medium"
      title="Masked secrets"
      description="The model saw placeholders for these. One that you let through goes to the provider when the agent next reads it, and stays in this session's cards."
    >
      {names.length === 0 && (
        <EmptyState title="Nothing has been masked">
          When the agent reads a password or a key, it shows here.
        </EmptyState>
      )}
      <ul className="flex flex-col gap-1.5 overflow-y-auto empty:hidden">
        {names.map((name) => (
          <li key={name} className="flex items-center justify-between gap-3">
            <span className="data min-w-0 break-all text-ink">{name}</span>
            <Button
              className="shrink-0"
              aria-label={revealed.includes(name) ? `${name} is let through` : `Let through ${name}`}
              aria-disabled={revealed.includes(name)}
              onClick={() => task.run(() => act({ type: "agent:reveal", name }))}
            >
              {revealed.includes(name) ? "Is let through" : "Let through"}
            </Button>
          </li>
        ))}
      </ul>
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
    </Dialog>
  );
}
