import { useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { SelectField, TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { act } from "@/lab/session/actions";
import { shown, useLab } from "@/lab/session/store";
import { count } from "@/lib/format";

export function TuningDialog() {
  const model = useLab((lab) => lab.model);
  const [{ tuning, selectedModel }] = useState(() => shown());
  const [effort, setEffort] = useState(tuning.effort ?? "");
  const [temperature, setTemperature] = useState(String(tuning.temperature ?? ""));
  const [maxOutput, setMaxOutput] = useState(String(tuning.maxOutput ?? ""));
  const { efforts = [], maxTemperature, outputLimit } = model ?? {};

  const save = () =>
    act({
      type: "settings:update",
      tuning: {
        effort: effort || undefined,
        temperature: temperature === "" ? undefined : Number(temperature),
        maxOutput: Number(maxOutput) || undefined,
      },
    });
  const leftOver = (name: string, value: string, clear: (empty: string) => void) => (
    <Notice tone="warn" action={<LinkButton onClick={() => clear("")}>Clear the {name}</LinkButton>}>
      The {name} “{value}” is left from another model. This one is not known to take it, so it is not sent.
    </Notice>
  );

  return (
    <FormDialog
      title="Model settings"
      description={`What ${selectedModel} lets you change, on this branch.`}
      action="Save settings"
      onSubmit={save}
    >
      {efforts.length > 0 && (
        <SelectField
          label="Effort"
          hint="How hard it thinks before it answers. More is slower and costs more."
          value={efforts.includes(effort) ? effort : ""}
          options={[["", "The model's usual"], ...efforts]}
          onChange={setEffort}
        />
      )}
      {effort && !efforts.includes(effort) && leftOver("effort", effort, setEffort)}
      {maxTemperature ? (
        <TextField
          label="Temperature"
          hint={`How much chance goes into each word: 0 is the steadiest, ${maxTemperature} the most surprising.`}
          type="number"
          min={0}
          max={maxTemperature}
          step="any"
          placeholder="The model's usual"
          value={temperature}
          onChange={setTemperature}
        />
      ) : (
        temperature && leftOver("temperature", temperature, setTemperature)
      )}
      <TextField
        label="Output limit"
        hint={`The most tokens in one reply, thinking included. A longer reply is cut short.${outputLimit ? ` Up to ${count(outputLimit)}.` : ""}`}
        type="number"
        min={1}
        max={outputLimit || 1e9}
        placeholder={model?.maxOutput ? `The usual ${count(model.maxOutput)}` : "The model's usual"}
        value={maxOutput}
        onChange={setMaxOutput}
      />
    </FormDialog>
  );
}
