import { useEffect, useEffectEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { ProgressBar } from "@/components/ui/progress-bar";
import { api, toFault } from "@/lib/api";
import { size } from "@/lib/format";
import { useTask } from "@/lib/hooks";
import type { LocalStatus, SetupStatus } from "@/lib/wire.gen";

const pollMs = 400;

/** The phases in which work goes on in the background. */
const workLabels: Partial<Record<LocalStatus["phase"], string>> = {
  installing: "Getting the program that runs the model",
  downloading: "Downloading the model",
  verifying: "Checking the download",
  starting: "Starting the model",
};

export function LocalModel({ initial, onReady }: { initial: LocalStatus; onReady: (model: string) => void }) {
  const [local, setLocal] = useState(initial);
  const [pollError, setPollError] = useState<string>();
  const task = useTask();
  const work = workLabels[local.phase];

  const receive = ({ local }: SetupStatus) => {
    setLocal(local);
    setPollError(undefined);
    // A model without tools stays on this page, so that the person reads why.
    if (local.phase === "ready" && !local.noTools) onReady(local.model);
  };
  const onPolled = useEffectEvent(receive);

  useEffect(() => {
    if (!work) return;
    let wanted = true;
    const poll = async () => {
      await api.setup().then(
        (status) => wanted && onPolled(status),
        (error) => setPollError(toFault(error).message),
      );
      if (wanted) timer = setTimeout(poll, pollMs);
    };
    let timer = setTimeout(poll, pollMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [work]);

  const start = (path?: string) => task.run(() => api.startLocal({ path }).then(receive));
  const error = task.error?.message ?? pollError ?? local.error;
  return (
    <>
      {work ? (
        <Progress label={work} local={local} onStop={() => task.run(() => api.stopLocal().then(receive))} />
      ) : (
        <Offer local={local} onStart={() => (local.phase === "ready" ? onReady(local.model) : start())} />
      )}
      {error && <Notice tone="danger">{error}</Notice>}
      {!work && <OwnFile onStart={start} />}
    </>
  );
}

function Offer({ local, onStart }: { local: LocalStatus; onStart: () => void }) {
  const ready = local.phase === "ready";
  const download = local.downloadBytes > 0 ? `${size(local.downloadBytes)} to download, once.` : "Already downloaded.";
  return (
    <>
      <div className="well py-2 text-sm">
        <p className="font-medium">{local.label}</p>
        <p className="text-muted">{ready ? "Running on this computer." : `${download} ${local.serverNote ?? ""}`}</p>
      </div>
      {ready && local.noTools && (
        <Notice tone="warn">
          This model cannot use tools. You can still talk to it, move cards, retry and branch.
        </Notice>
      )}
      <Button variant="primary" className="self-start" onClick={onStart}>
        {ready ? "Use this model" : "Use a small local model"}
      </Button>
    </>
  );
}

function Progress({ label, local, onStop }: { label: string; local: LocalStatus; onStop: () => void }) {
  const percent = local.total > 0 ? Math.floor((100 * local.done) / local.total) : undefined;
  return (
    <div className="well flex flex-col gap-2 py-3 text-sm">
      <p role="status" className="font-medium">
        {local.detail || label}
      </p>
      <ProgressBar label={label} percent={percent} />
      <div className="flex items-center justify-between gap-3">
        <span className="data">
          {percent === undefined ? "working…" : `${size(local.done)} of ${size(local.total)}`}
        </span>
        <Button onClick={onStop}>Stop</Button>
      </div>
      <p className="text-muted text-xs">If you stop, the download goes on from the same place next time.</p>
    </div>
  );
}

function OwnFile({ onStart }: { onStart: (path: string) => void }) {
  const [path, setPath] = useState("");
  return (
    <details className="mt-auto text-sm">
      <summary className="w-fit cursor-pointer rounded py-1 font-medium text-accent">
        Use a model file of my own
      </summary>
      <Form className="mt-1 flex flex-col gap-3" onSubmit={() => onStart(path.trim())}>
        <TextField
          label="Path of a GGUF file"
          hint="On the computer where Glassbox runs."
          spellCheck={false}
          required
          value={path}
          onChange={setPath}
        />
        <Button type="submit" className="self-start">
          Start this file
        </Button>
      </Form>
    </details>
  );
}
