import { useStore } from "zustand";
import { Button, LinkButton } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { research } from "../api";
import { EarlierPasses } from "../feedback/earlier-passes";
import { useGuideModel } from "../frame";
import { AskProgress, ReplyNotes } from "../guide/asked";
import { PromptCardDialog, PromptCardView } from "../guide/prompt-card";
import { requestsOf, WhatItSaw } from "../guide/what-it-saw";
import { GuideText } from "../text";
import { useWork, useWorkState } from "../work/use-work";
import { useShut } from "./shut";

const words = {
  first: { title: "First pass", what: "A plan from the guide", action: "Ask the guide for a plan" },
  second: { title: "Second pass", what: "Gaps and next steps", action: "Ask the guide what is missing" },
};

/** One of the guide's two plans, and the button that asks for it. With no model, it is a prompt card. */
export function Pass({ pass }: { pass: keyof typeof words }) {
  const work = useWork();
  const model = useGuideModel();
  const text = useWorkState((state) => state.record.passes[pass]);
  const earlier = useWorkState((state) => state.record.earlier_passes);
  const shut = useShut();
  const asking = work.asking[pass];
  const { progress, reply } = useStore(asking.store);
  const [dialog, openDialog] = useDialog();
  const { title, what, action } = words[pass];
  const card = () => work.autosave.flush().then(() => research.prompt({ session_id: work.id, pass }));
  return (
    <section aria-label={title} className="panel flex flex-col gap-3 p-4">
      <h2 className="flex flex-wrap items-baseline gap-x-2">
        <span className="font-semibold text-accent">{title}</span>
        <span className="text-muted text-sm">{model || text ? what : "Ask another assistant"}</span>
      </h2>
      {text && <GuideText text={text} />}
      {text && <ReplyNotes reply={reply} />}
      <EarlierPasses all={earlier} pass={pass} />
      {model ? (
        <>
          {!text && <p className="text-muted">The guide is an AI. It will read your saved work only when you ask.</p>}
          <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
            <Button
              variant={text ? "plain" : "primary"}
              aria-disabled={shut || Boolean(progress)}
              onClick={() => shut || work.ask(pass)}
            >
              {text ? "Ask again" : action}
            </Button>
            {text && <WhatItSaw load={requestsOf(work.id, pass)} />}
            <LinkButton onClick={() => openDialog(<PromptCardDialog load={card} />)}>Use another assistant</LinkButton>
          </div>
          <AskProgress asking={asking} />
          {dialog}
        </>
      ) : (
        <>
          <p>
            There is no guide here. Copy this card into an AI assistant that you are allowed to use, or talk it over
            with a person. Then write down what you heard in your notes below.
          </p>
          <PromptCardView load={card} />
        </>
      )}
    </section>
  );
}
