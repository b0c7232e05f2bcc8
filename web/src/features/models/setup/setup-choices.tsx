import type { ReactNode } from "react";
import { LoadError, Notice } from "@/components/ui/notice";
import { api } from "@/lib/api";
import { useResource } from "@/lib/hooks";
import type { SetupStatus } from "@/lib/wire.gen";
import { KeyForm } from "./key-form";
import { LocalModel } from "./local-model";
import { Ollama } from "./ollama";

interface SetupProps {
  /** The model of the session that is being set up, if any. */
  inUse?: string;
  /** Called with the name of a model that can now be used. */
  onReady: (model: string) => void;
}

function Choice({ title, summary, children }: { title: string; summary: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="panel flex min-w-0 flex-col gap-3 p-4">
      <div>
        <h3 className="font-semibold">{title}</h3>
        <p className="text-muted text-sm">{summary}</p>
      </div>
      {children}
    </section>
  );
}

export function SetupChoices({ initial, inUse, onReady }: SetupProps & { initial: SetupStatus }) {
  return (
    <div className="flex flex-col gap-3">
      {initial.problem && <Notice tone="warn">{initial.problem}</Notice>}
      {initial.ollama.running && (
        <Choice
          title="Ollama is running"
          summary={`Found at ${initial.ollama.address}. It needs no key and no download.`}
        >
          <Ollama status={initial} onReady={onReady} />
        </Choice>
      )}
      <div className="grid gap-3 md:grid-cols-2">
        <Choice
          title="On this computer"
          summary="Free, with no account, and your words stay here. A small model is slower and makes more mistakes, which are easy to study."
        >
          <LocalModel initial={initial.local} onReady={onReady} />
        </Choice>
        <Choice
          title="From a provider"
          summary="A stronger model, paid for with your own key (API key), or a model server that you already run."
        >
          <KeyForm status={initial} inUse={inUse} onReady={onReady} />
        </Choice>
      </div>
    </div>
  );
}

/** The choices, for a caller that has not fetched the status. */
export function Setup(props: SetupProps) {
  const setup = useResource(api.setup);
  return setup.data ? <SetupChoices initial={setup.data} {...props} /> : <LoadError resource={setup} />;
}
