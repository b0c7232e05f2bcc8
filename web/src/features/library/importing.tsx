// One import, from its first byte to the session that it opens.
import { useEffect, useRef, useState } from "react";
import { ProgressBar } from "@/components/ui/progress-bar";
import { Fault, keyHeader, noAnswer, refusal } from "@/lib/api";
import { plural } from "@/lib/format";
import { useGoToSession } from "@/lib/go-to-session";
import { notify } from "@/lib/notify";
import type { ImportEvent, Imported } from "@/lib/wire.gen";

interface Progress {
  stage: "Sending" | "Reading";
  share?: number;
}

function parse(line: string) {
  try {
    return JSON.parse(line);
  } catch {
    return {};
  }
}

/** It uses XMLHttpRequest, because fetch cannot say how much of a body has gone. */
function send(path: string, file: Blob | undefined, signal: AbortSignal, onProgress: (progress: Progress) => void) {
  return new Promise<Imported>((resolve, reject) => {
    const call = new XMLHttpRequest();
    const lastLine = () => parse(call.responseText.split("\n").at(-2) ?? "");
    call.open("POST", `${path}?progress=1`);
    call.setRequestHeader(...keyHeader());
    call.upload.onprogress = ({ loaded, total }) =>
      onProgress(loaded < total ? { stage: "Sending", share: loaded / total } : { stage: "Reading" });
    call.onprogress = () => onProgress({ stage: "Reading", share: lastLine().share });
    call.onloadend = () => {
      const { result, error }: Partial<ImportEvent> = lastLine();
      if (signal.aborted) reject(new Fault("left", "The import was stopped."));
      else if (call.status >= 400) reject(refusal(call.status, parse(call.responseText)));
      else if (result) resolve(result);
      else reject(error ? new Fault(error.code, error.error) : noAnswer());
    };
    signal.onabort = () => call.abort();
    call.send(file);
  });
}

/** What a transcript's import did. The notes of the first stay on the session's page. */
function importNews({ source, again, steps, added, linked, notes }: Imported): string | undefined {
  if (!source) return undefined;
  const others = linked ? `, counting ${plural(linked, "linked session")}` : "";
  if (!again) return `Imported ${plural(steps, "step")} from ${source}${others}.`;
  if (added === 0) return "You had imported this before. It has no new steps.";
  return [`You had imported this before. Added ${plural(added, "new step")}.`, ...notes].join(" ");
}

/** Gives the function that imports and then opens the session, and its progress to draw. Leaving stops it. */
export function useImport() {
  const open = useGoToSession();
  const [progress, setProgress] = useState<Progress>();
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  async function start(path: string, file?: Blob) {
    running.current = new AbortController();
    setProgress({ stage: file ? "Sending" : "Reading" });
    try {
      const imported = await send(path, file, running.current.signal, setProgress);
      await open({ sessionId: imported.sessionId });
      const news = importNews(imported);
      if (news) notify(news);
    } finally {
      setProgress(undefined);
    }
  }
  const percent = progress?.share === undefined ? undefined : Math.floor(100 * progress.share);
  const bar = progress && (
    <div className="flex flex-col gap-1">
      <p className="flex justify-between text-sm">
        <span role="status">{progress.stage} the file…</span>
        {percent !== undefined && <span className="data">{percent}%</span>}
      </p>
      <ProgressBar label={progress.stage} percent={percent} />
    </div>
  );
  return { start, bar };
}
