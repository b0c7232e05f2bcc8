import { useState } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Remedy } from "@/lab/commands/command-button";
import { inLesson } from "@/lab/level";
import { act } from "@/lab/session/actions";
import { isBusy, useLab, useSession } from "@/lab/session/store";
import { step } from "@/lab/steps/take-step";
import { openDialog } from "@/lab/view";
import { api } from "@/lib/api";
import { useResource } from "@/lib/hooks";
import { report } from "@/lib/notify";
import { recordedModel } from "@/lib/recorded";
import { role } from "@/lib/visitor";
import { usePlay } from "./api";

/** Stands beside the headline of a step that was played from a tape. */
export function RecordingLabel({ model }: { model: string }) {
  return (
    <button
      type="button"
      aria-haspopup="dialog"
      className="data min-h-6 rounded-xl border px-2 text-left hover:border-edge"
      onClick={() => openDialog(<AboutRecording model={model} />)}
    >
      Recording of <span translate="no">{model}</span>
    </button>
  );
}

function AboutRecording({ model }: { model: string }) {
  const onTape = useSession((s) => recordedModel(s.selectedModel) !== undefined);
  return (
    <Dialog title="This answer is a recording" description={`${model} is a real model. It gave this answer earlier.`}>
      <p>
        It was sent the very request that “What it saw” shows, several times, and every answer was kept. Retry step
        plays the next one, and after the last they come round again. Nothing leaves Glassbox, and it costs nothing.
      </p>
      {onTape && (
        <div className="flex flex-wrap gap-x-4">
          <GoLive />
        </div>
      )}
    </Dialog>
  );
}

/** A class may have been given a model since the lesson began. */
function GoLive() {
  const list = useResource(api.models).data;
  const own = useLab((lab) => !lab.shared);
  if (!own) return null;
  return (
    <>
      <Remedy id="setup" />
      {list && list.models.length > 0 && <Remedy id="model">Choose a live model</Remedy>}
      {list?.models.length === 0 && role !== "owner" && (
        <span>For a live model, ask {role === "learner" ? "your teacher" : "whoever runs Glassbox"}.</span>
      )}
    </>
  );
}

/** Why a step was refused, and the ways on. */
export function OffTape({ message }: { message: string }) {
  const lesson = useSession((s) => (inLesson(s) ? s.origin?.source : undefined));
  const own = useLab((lab) => !lab.shared);
  const play = usePlay();
  const ways = (
    <div className="flex w-full flex-wrap items-center gap-x-4">
      <Remedy id="putBack" />
      {own && lesson && <LinkButton onClick={() => play(lesson, "afresh")}>Start the lesson again</LinkButton>}
      <GoLive />
    </div>
  );
  return (
    <Notice tone="warn" action={ways}>
      {message}
    </Notice>
  );
}

/** The messages that a task offers. One press sends one, and takes the step. */
export function Messages({ messages }: { messages: string[] }) {
  const [sending, setSending] = useState(false);
  const busy = useLab(isBusy) || sending;
  const live = useSession((s) => !recordedModel(s.selectedModel));
  const watching = useLab((lab) => lab.shared === "watch");
  const send = (content: string) => {
    if (busy || watching) return;
    setSending(true);
    act({ type: "message:send", content })
      .then(() => step({ type: "step:execute" }))
      .catch(report)
      .finally(() => setSending(false));
  };
  return (
    <fieldset aria-label="Messages to send" className="flex min-w-0 flex-wrap items-center gap-1.5">
      {messages.map((text) => (
        <Button
          key={text}
          translate="no"
          className="h-auto max-w-full whitespace-normal! text-left"
          aria-disabled={busy || watching}
          onClick={() => send(text)}
        >
          {text}
        </Button>
      ))}
      {live && <span className="text-sm">Or write your own.</span>}
    </fieldset>
  );
}
