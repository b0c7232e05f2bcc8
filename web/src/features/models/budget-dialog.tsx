import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { act } from "@/lab/session/actions";
import { inSession, useLab, useSession } from "@/lab/session/store";
import { closeDialog } from "@/lab/view";
import { useDraft } from "@/lib/drafts";
import { count } from "@/lib/format";
import { report } from "@/lib/notify";
import { taskLimit, totalCost, totalTokens } from "@/lib/totals";
import type { Budget } from "@/lib/wire.gen";

const save = (budget: Budget) => act({ type: "settings:update", budget });

export function BudgetDialog() {
  const totals = useSession((s) => s.totals);
  const unpriced = useLab((lab) => lab.model !== undefined && !lab.model.price);
  const budget = useSession((s) => s.budget);
  const taskUsd = useSession((s) => s.workspace?.maxUsd);
  const draft = useDraft(inSession("budget"), { usd: String(budget.usd ?? ""), tokens: String(budget.tokens ?? "") });
  const { usd, tokens } = draft.value;
  const startInTokens = !budget.usd && (unpriced || budget.tokens !== undefined);
  const remove = (budget.usd || budget.tokens) && (
    <Button onClick={() => save({}).then(draft.discard).then(closeDialog, report)}>Remove budget</Button>
  );
  return (
    <FormDialog
      title="Budget for this session"
      description="Once it is used up, no model call starts. It covers every branch, and the last call may go a little past it."
      action="Save budget"
      draft={draft}
      describe={(saved) => `US dollars: ${saved.usd || "no limit"}\nTokens: ${saved.tokens || "no limit"}`}
      extraActions={remove}
      onSubmit={() => save({ usd: Number(usd) || undefined, tokens: Number(tokens) || undefined })}
    >
      <TextField
        label="US dollars"
        hint={`So far: ${totalCost(totals)}.${unpriced ? " This model's price is unknown, so use tokens." : ""}`}
        type="number"
        min={0.0001}
        max={1e9}
        step="any"
        placeholder={taskUsd ? taskLimit(taskUsd) : "No limit"}
        data-autofocus={startInTokens ? undefined : true}
        onFocus={(event) => event.target.select()}
        value={usd}
        onChange={(usd) => draft.set({ usd, tokens })}
      />
      <TextField
        label="Tokens"
        hint={`So far: ${count(totalTokens(totals))}, read and written. Every call reads the whole context again.`}
        type="number"
        min={1}
        max={1e15}
        placeholder="No limit"
        data-autofocus={startInTokens || undefined}
        onFocus={(event) => event.target.select()}
        value={tokens}
        onChange={(tokens) => draft.set({ usd, tokens })}
      />
    </FormDialog>
  );
}
