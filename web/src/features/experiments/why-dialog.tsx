import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { pickCards } from "@/lab/session/session";
import { inSession, shown } from "@/lab/session/store";
import { useDraft } from "@/lib/drafts";
import { takeLabel } from "@/lib/format";
import type { Card, TakeName } from "@/lib/wire.gen";
import { CheckFields } from "./check-fields";
import { anyTool, blankForm, type CheckForm, literal, toCheck } from "./check-form";
import { Launch } from "./launch";
import { wholeWords, wordsOf } from "./marks";

const mostValues = 12;

/** A call's arguments, as the form would hold them. One too long to read at a glance would never come back the same. */
function valuesOf({ content, metadata: { toolName: tool = anyTool } }: Card) {
  try {
    return Object.entries(JSON.parse(content) as object)
      .filter(([, value]) => typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER)
      .map(([argument, value]) => ({ tool, argument, value: JSON.stringify(value) }))
      .filter(({ value }) => value.length <= 80);
  } catch {
    return [];
  }
}

function outputOf({ step, take = 1 }: TakeName) {
  const { steps, cards } = shown();
  const output = pickCards(cards, steps[step - 1]?.takes[take - 1]?.cardIds ?? []);
  return {
    answer: output.flatMap((card) => (card.type === "assistant" ? card.content : [])).join("\n"),
    values: output.flatMap((card) => (card.type === "tool-call" ? valuesOf(card) : [])),
    tools: [...new Set(output.flatMap((card) => (card.type === "tool-call" && card.metadata.toolName) || []))],
  };
}

const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");

/** The words that were selected in a step when the dialog was asked for, unless they are a translator's. */
function selectedWords(answer: string): string {
  const selection = getSelection();
  const words = selection?.anchorNode?.parentElement?.closest("article") ? selection.toString().trim() : "";
  return letters(answer).includes(letters(words)) ? words : "";
}

export function WhyDialog({ of }: { of: TakeName }) {
  const [{ answer, tools, values }] = useState(() => outputOf(of));
  const [start] = useState((): CheckForm => {
    const text = answer && literal(wholeWords(answer, selectedWords(answer)));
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
      description="Glassbox asks again with parts hidden, and closes in on the card, line or tool behind it. It names a cause only if fresh runs confirm it."
    >
      <Launch
        kind="why"
        subjects={[of]}
        check={check}
        onStart={draft.discard}
        missing={!check && "Pick the words to explain first."}
        runs={{ label: "The most runs of any one request. More find weaker causes.", choices: [10, 30, 50] }}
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
          {form.kind === "calls" && values.length > 0 && (
            <fieldset className="flex min-w-0 flex-wrap gap-1.5">
              <legend className="mb-1 font-medium text-sm">Is one of its values wrong? Pick it</legend>
              {[...values.slice(0, mostValues).entries()].map(([place, one]) => {
                const picked = one.tool === form.tool && one.argument === form.argument && one.value === form.value;
                return (
                  <Button
                    key={place}
                    aria-pressed={picked}
                    className="max-w-full font-data aria-pressed:border-accent aria-pressed:bg-accent-soft"
                    onClick={() => draft.set({ ...form, ...one, ...(picked && { argument: "", value: "" }) })}
                  >
                    <span className="truncate">
                      {one.argument} = {one.value}
                    </span>
                  </Button>
                );
              })}
            </fieldset>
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
        translate="no"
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
