import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { Button } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import type { SkillAsk } from "@/lib/wire.gen";
import { research } from "../api";
import { useGuideModel } from "../frame";
import { GuideText } from "../text";
import { Asking } from "../work/asking";
import { AskProgress, ReplyNotes } from "./asked";
import { PromptCardDialog } from "./prompt-card";
import { WhatItSaw } from "./what-it-saw";

interface SkillProps {
  ask: SkillAsk;
  /** The button's words, and what comes of pressing it. */
  action: string;
  gives: string;
  /** Runs first, since a skill reads only what is saved. */
  prepare?: () => Promise<void>;
}

/** A skill's button and its reply. With no model, the button gives a prompt card. */
export function Skill({ ask, action, gives, prepare }: SkillProps) {
  const model = useGuideModel();
  const [asking] = useState(() => new Asking());
  const [dialog, openDialog] = useDialog();
  const { reply, progress } = useStore(asking.store);
  useEffect(() => asking.stop, [asking]);
  const prepared = async <T,>(send: () => Promise<T>) => {
    await prepare?.();
    return send();
  };
  const run = () => asking.run((following) => prepared(() => research.skill(ask, following)));
  const showCard = () => openDialog(<PromptCardDialog load={() => prepared(() => research.prompt(ask))} />);
  return (
    <section aria-label={action} className="flex flex-col gap-2 print:hidden">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button aria-disabled={Boolean(progress)} onClick={model ? run : showCard}>
          {action}
        </Button>
        <p className="flex-[1_1_14rem] text-muted text-sm">{gives}</p>
      </div>
      <AskProgress asking={asking} />
      {reply && !progress && (
        <div className="panel flex flex-col gap-2 p-3">
          <GuideText text={reply.reply} />
          <ReplyNotes reply={reply} />
          <div className="flex flex-wrap items-center justify-between gap-x-4">
            <span className="text-muted text-sm">From AI. It can be wrong, and it is not saved.</span>
            <WhatItSaw load={async () => reply.requests} />
          </div>
        </div>
      )}
      {dialog}
    </section>
  );
}
