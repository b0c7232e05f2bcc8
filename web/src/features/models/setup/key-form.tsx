import { useState } from "react";
import { Button } from "@/components/ui/button";
import { SelectField, TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { api, Fault } from "@/lib/api";
import { useTask } from "@/lib/hooks";
import type { ProviderStatus, SetupStatus } from "@/lib/wire.gen";
import { providerOf } from "../model-text";

interface KeyFormProps {
  status: SetupStatus;
  inUse?: string;
  onReady: (model: string) => void;
}

export function KeyForm({ status, inUse = "", onReady }: KeyFormProps) {
  const [id, setId] = useState(providerOf(inUse));
  const provider = status.providers.find((p) => p.id === id) ?? status.providers[0];
  if (!provider) return null;
  // A new key for the session's own provider must not swap its model for the provider's usual one.
  const mending = provider.needsKey && provider.id === providerOf(inUse);
  const options = (own: boolean) =>
    status.providers
      .filter((p) => p.takesUrl === own)
      .map((p) => (
        <option key={p.id} value={p.id}>
          {p.label}
        </option>
      ));
  if (!status.canEnterKeys) {
    return (
      <Notice tone="warn">
        Keys cannot be entered here, because Glassbox is running without sign-in. Set{" "}
        <code className="font-data text-xs">{provider.keyVariable}</code> in its environment and start it again.
      </Notice>
    );
  }
  return (
    <>
      <SelectField label="Provider" value={provider.id} onChange={setId}>
        <optgroup label="With a key">{options(false)}</optgroup>
        <optgroup label="A server of your own">{options(true)}</optgroup>
      </SelectField>
      {/* The key starts the fields afresh, so one provider's secret is never sent to another. */}
      <Credentials key={provider.id} provider={provider} onReady={(model) => onReady(mending ? inUse : model)} />
    </>
  );
}

function keyHint({ source, keyVariable }: ProviderStatus): string {
  if (source === "environment")
    return `This provider is set up in the environment (${keyVariable}), which wins over a key entered here.`;
  if (source === "stored") return "This provider is already set up. What you save here replaces that.";
  return "Checked with one real call, kept in a file that only you can read, and never shown again.";
}

function Credentials({ provider, onReady }: { provider: ProviderStatus; onReady: KeyFormProps["onReady"] }) {
  const [key, setKey] = useState("");
  const [address, setAddress] = useState(provider.baseUrl);
  const task = useTask();
  const save = async () => {
    const baseUrl = provider.takesUrl ? address.trim() : undefined;
    const status = await api.saveKey({ provider: provider.id, key: key.trim(), baseUrl });
    setKey("");
    if (!status.defaultModel)
      throw new Fault(
        "no_model",
        status.problem ?? "That worked, but it offers no model. Load one there, then try again.",
      );
    onReady(status.defaultModel);
  };
  return (
    <Form className="flex flex-col gap-3" onSubmit={() => task.run(save)}>
      {provider.takesUrl && (
        <TextField
          label="Server address"
          inputMode="url"
          spellCheck={false}
          required
          value={address}
          onChange={setAddress}
        />
      )}
      <TextField
        label={provider.needsKey ? "Key" : "Key, if the server wants one"}
        type="password"
        required={provider.needsKey}
        hint={keyHint(provider)}
        value={key}
        onChange={setKey}
      />
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
      <Button type="submit" className="self-start" aria-disabled={task.working}>
        {task.working ? "Checking…" : "Check and save"}
      </Button>
    </Form>
  );
}
