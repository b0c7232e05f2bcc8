import { useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { pickCards } from "@/lab/session/session";
import { inSession, shown } from "@/lab/session/store";
import { useDraft } from "@/lib/drafts";
import { takeLabel } from "@/lib/format";
import type { TakeName } from "@/lib/wire.gen";
import { CheckFields } from "./check-fields";
import { anyTool, blankForm, type CheckForm, literal, toCheck } from "./check-form";
import { Launch } from "./launch";
import { wholeWords, wordsOf } from "./marks";

function outputOf({ step, take = 1 }: TakeName) {
  const { steps, cards } = shown();
  const output = pickCards(cards, steps[step - 1]?.takes[take - 1]?.cardIds ?? []);
  return {
    answer: output.flatMap((card) => (card.type === "assistant" ? card.content : [])).join("\n"),
    tools: [...new Set(output.flatMap((card) => (card.type === "tool-call" && card.metadata.toolName) || []))],
  };
}

/** The words that were selected in a step when the dialog was asked for. */
function selectedWords(): string {
  const selection = getSelection();
  return selection?.anchorNode?.parentElement?.closest("article") ? selection.toString().trim() : "";
}

export function WhyDialog({ of }: { of: TakeName }) {
  const [{ answer, tools }] = useState(() => outputOf(of));
  const [start] = useState((): CheckForm => {
    const text = answer && literal(wholeWords(answer, selectedWords()));
    return { ...blankForm, text, kind: text || !tools[0] ? "says" : "calls", tool: tools[0] ?? anyTool };
  });
  // Words that were selected for this question take the place of those typed for an earlier one.
  const draft = useDraft(inSession(`why/${of.step}/${of.take}/${start.text}`), start, { fresh: true });
  const form = draft.value;
  const check = toCheck(form);
  return (
    <Dialog
      holdsInput
      width="medium"
      title={`Why did it do that? (${takeLabel(of)})`}
      description="Glassbox asks again and again, hiding one card at a time. If the words go away when a card is hidden, that card caused them."
    >
      <Launch
        kind="why"
        subjects={[of]}
        check={check}
        onStart={draft.discard}
        missing={!check && "Pick the words to explain first."}
        runs={{ label: "How many runs for each card? More runs find weaker effects.", choices: [8, 10, 20, 30, 50] }}
        action="Find out why"
      >
        <CheckFields
          legend="Why did it…"
          wordsLabel="Words to explain"
          wordsHint="One key word works best, because the model seldom says a whole sentence the same way twice."
          tools={tools}
          form={form}
          onChange={draft.set}
        >
          {form.kind === "says" && answer && (
            <WordPicker
              text={answer}
              picked={form.text}
              onPick={(words) => draft.set({ ...form, text: literal(words) })}
            />
          )}
        </CheckFields>
      </Launch>
    </Dialog>
  );
}

/** A tap picks one word and a drag picks several. The field below does the same by keyboard. */
function WordPicker({ text, picked, onPick }: { text: string; picked: string; onPick: (words: string) => void }) {
  const pick = ({ target }: { target: EventTarget }) => {
    const chosen = wholeWords(text, getSelection()?.toString().trim() ?? "") || (target as HTMLElement).dataset.word;
    if (chosen) onPick(chosen);
  };
  return (
    <div className="flex flex-col gap-1">
      <p className="font-medium text-sm">Tap a word in its answer, or select a few</p>
      <section
        aria-label="The answer"
        tabIndex={0}
        dir="auto"
        className="well max-h-44 overflow-y-auto whitespace-pre-wrap leading-7"
        onPointerUp={pick}
      >
        {[...wordsOf(text).entries()].map(([index, { text: segment, isWord }]) =>
          isWord ? (
            <span
              key={index}
              data-word={segment}
              className={`cursor-pointer rounded-xs py-0.5 hover:bg-(--added) ${segment === picked ? "bg-(--added) underline" : ""}`}
            >
              {segment}
            </span>
          ) : (
            segment
          ),
        )}
      </section>
    </div>
  );
}
