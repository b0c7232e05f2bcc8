import { useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { TakenList } from "@/components/taken-list";
import { Button } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { GrowingText } from "@/components/ui/growing-text";
import { Notice } from "@/components/ui/notice";
import { distinct, sameWords } from "@/lib/hidden";
import { useTask } from "@/lib/hooks";
import { matches } from "@/lib/keys";
import { research } from "../api";
import { useGuideModel } from "../frame";
import { AskProgress, ReplyNotes } from "../guide/asked";
import { PromptCardDialog } from "../guide/prompt-card";
import { Turns } from "../guide/turns";
import { requestsOf, WhatItSaw } from "../guide/what-it-saw";
import { Written } from "../text";
import { filled, steps } from "../words";
import { asSaved, type Redacted, redacted } from "../work/removals";
import { useWork, useWorkState } from "../work/use-work";
import { useShut } from "./shut";

/** A message that redaction would change, held until the student has seen how. */
interface Held extends Redacted {
  keep: string[];
}

function History() {
  const turns = useWorkState((state) => state.record.chat_turns);
  const box = useRef<HTMLElement>(null);
  const count = turns.length;
  useEffect(() => {
    // The last question goes to the top, so that a long reply is read from its start.
    const asked = box.current?.firstElementChild?.children[Math.max(count - 2, 0)];
    if (asked instanceof HTMLElement) box.current?.scrollTo({ top: asked.offsetTop });
  }, [count]);
  if (count === 0) return null;
  return (
    <section ref={box} aria-label="Chat so far" tabIndex={0} className="relative max-h-[45dvh] overflow-y-auto">
      <Turns turns={turns} student="You" />
    </section>
  );
}

export function Chat() {
  const work = useWork();
  const model = useGuideModel();
  const message = useWorkState((state) => state.message);
  const step = steps[useWorkState((state) => state.step)];
  const ready = useWorkState((state) => state.record.readiness.ready_for_first_pass);
  const started = useWorkState((state) => filled(state.draft.texts["worksheet.intent"]));
  const talked = useWorkState((state) => state.record.chat_turns.length > 0);
  const { progress, reply } = useStore(work.asking.chat.store);
  const shut = useShut();
  const [held, setHeld] = useState<Held>();
  const [dialog, openDialog] = useDialog();
  const checking = useTask();
  const box = useRef<HTMLDivElement>(null);

  const type = (text: string) => {
    work.store.setState({ message: text });
    setHeld(undefined);
  };
  const send = async (outgoing: Held) => {
    setHeld(undefined);
    const card = () => research.prompt({ session_id: work.id, pass: "chat", message: outgoing.sent });
    if (!model) return openDialog(<PromptCardDialog load={card} />);
    // It goes as typed, so that the server also clears what it finds from the rest of the record.
    const answered = await work.ask("chat", outgoing.sent, outgoing.keep);
    if (answered && work.state.message === outgoing.sent) type("");
  };
  const check = async () => {
    await work.autosave.flush();
    const card = await research.prompt({ session_id: work.id, pass: "chat", message });
    if (work.state.message !== message) return;
    const outgoing = { ...redacted(message, card.removed), keep: [] };
    if (model && outgoing.taken.length > 0) setHeld(outgoing);
    else send(outgoing);
  };
  const busy = Boolean(progress) || checking.working;
  const canAsk = filled(message) && !busy && !shut;
  const ask = () => canAsk && (held ? send(held) : checking.run(check));

  return (
    <section aria-labelledby="chat" className="panel flex flex-col gap-3 p-4 text-base">
      <div>
        <h2 id="chat" className="font-semibold text-[1rem]">
          {model ? "Stuck? Ask the guide" : "Stuck? Make a prompt card"}
        </h2>
        <p className="text-muted text-sm">
          {model
            ? "It is an AI that gives hints, not answers. It can be wrong. Your teacher can read this chat."
            : "A prompt card asks another AI assistant for hints, not answers."}
        </p>
      </div>
      <History />
      <ReplyNotes reply={reply} />
      {(shut ? message : ready || started) ? (
        <div ref={box} className="flex flex-col gap-2">
          {!message &&
            step.starters.map((starter) => (
              <button
                key={starter}
                type="button"
                className="min-h-8 rounded-lg bg-well px-2.5 py-1 text-left text-sm hover:bg-accent-soft"
                onClick={() => {
                  type(starter);
                  box.current?.querySelector("textarea")?.focus();
                }}
              >
                {starter}
              </button>
            ))}
          <GrowingText
            aria-label="What I need help with"
            placeholder="What do you need help with?"
            autoComplete="off"
            className="field max-h-48 min-h-14 read-only:border-dashed read-only:bg-well"
            readOnly={shut}
            value={message}
            onChange={(event) => type(event.target.value)}
            onKeyDown={(event) => matches("Mod+Enter", event.nativeEvent) && ask()}
          />
          {held && (
            <div role="status" className="flex flex-col gap-1 rounded-lg bg-accent-soft px-3 py-2 text-sm">
              <p>Nothing is sent yet. To look after your privacy, it will go like this:</p>
              <Written text={asSaved(held)} className="rounded-md bg-paper px-2.5 py-1.5" />
              <TakenList
                taken={distinct(held.taken)}
                onKeep={({ text }) =>
                  setHeld({
                    ...held,
                    taken: held.taken.filter((other) => !sameWords(other.text, text)),
                    keep: [...held.keep, text],
                  })
                }
              />
            </div>
          )}
          <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
            <Button variant={held ? "primary" : "plain"} aria-disabled={!canAsk} onClick={ask}>
              {model ? (held ? "Send it like this" : "Ask for a hint") : "Make the card"}
            </Button>
            {talked && <WhatItSaw load={requestsOf(work.id, "chat")} />}
          </div>
          {checking.error && checking.error.code !== "flagged" && (
            <Notice tone="danger">{checking.error.message}</Notice>
          )}
          <AskProgress asking={work.asking.chat} />
        </div>
      ) : (
        <p className="well text-muted text-sm">
          {shut
            ? "You can ask for help when this question is open again."
            : "Write your question first. Then you can ask for help here."}
        </p>
      )}
      {dialog}
    </section>
  );
}
