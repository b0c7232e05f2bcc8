import { useState } from "react";
import { Button } from "@/components/ui/button";
import { SelectField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { api } from "@/lib/api";
import { useTask } from "@/lib/hooks";
import type { SetupStatus } from "@/lib/wire.gen";
import { idOf } from "../model-text";

const code = "font-data text-xs";

/** Offers the models of an Ollama that was found running. */
export function Ollama({ status, onReady }: { status: SetupStatus; onReady: (model: string) => void }) {
  const { models } = status.ollama;
  const [model, setModel] = useState(models.includes(status.defaultModel) ? status.defaultModel : models[0]);
  const task = useTask();
  if (!model) {
    return (
      <p className="text-sm">
        It has no model to chat with yet. Get one with <code className={code}>ollama pull</code>, then reload this page.
      </p>
    );
  }
  const save = () => task.run(() => api.saveKey({ provider: "ollama", model }).then(() => onReady(model)));
  return (
    <>
      <div className="flex flex-wrap items-end gap-3">
        <div className="min-w-0 flex-[1_1_14rem]">
          <SelectField
            label="Installed model"
            value={model}
            options={models.map((name) => [name, idOf(name)])}
            onChange={setModel}
          />
        </div>
        {status.canEnterKeys && (
          <Button variant="primary" aria-disabled={task.working} onClick={save}>
            {task.working ? "Checking…" : "Use this Ollama model"}
          </Button>
        )}
      </div>
      {!status.canEnterKeys && (
        <Notice tone="warn">
          A choice cannot be saved here, because Glassbox is running without sign-in. Set{" "}
          <code className={code}>GLASSBOX_MODEL={model}</code> in its environment and start it again.
        </Notice>
      )}
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
    </>
  );
}
