import { Link } from "@tanstack/react-router";
import type { ComponentType } from "react";
import { buttonClass } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { useGuideModel } from "../frame";
import { Skill } from "../guide/skill";
import { RecordView } from "../record-view";
import { GuideText, Written } from "../text";
import { filled, keysOf, reflectionWords, type StepName, workCode, worksheetWords } from "../words";
import { useWork, useWorkState } from "../work/use-work";
import { focusField, ReflectionField, SheetField } from "./answer-field";
import { Pass } from "./pass";
import { WhileOpen } from "./shut";
import { Sources } from "./sources";

/** Earlier work, within reach while the student writes. */
function Earlier({
  fields,
  passes = [],
}: {
  fields: (keyof typeof worksheetWords)[];
  passes?: ("first" | "second")[];
}) {
  const record = useWorkState((state) => state.record);
  const written = fields.filter((name) => filled(record.worksheet[name]));
  const asked = passes.filter((name) => record.passes[name]);
  if (written.length + asked.length === 0) return null;
  return (
    <Disclosure title="Look at my earlier work">
      <dl className="panel flex flex-col gap-3 p-4">
        {written.map((name) => (
          <div key={name}>
            <dt className="font-medium text-muted text-sm">{worksheetWords[name].label}</dt>
            <dd>
              <Written text={record.worksheet[name]} />
            </dd>
          </div>
        ))}
        {asked.map((name) => (
          <div key={name}>
            <dt className="font-medium text-muted text-sm">The guide’s {name} pass</dt>
            <dd>
              <GuideText text={record.passes[name]} />
            </dd>
          </div>
        ))}
      </dl>
    </Disclosure>
  );
}

const Question = () => (
  <>
    <SheetField name="intent" size="long" />
    <SheetField name="prior_belief" />
  </>
);

const FirstPlan = () => (
  <>
    <Pass pass="first" />
    <SheetField name="ai_plan_notes" size="long" />
  </>
);

const boundaries = [
  "I will choose which sources to trust.",
  "I will write every sentence myself.",
  "I will decide what my answer is.",
  "I will check each fact in a real source before I use it.",
];

function Boundary() {
  const work = useWork();
  const key = "worksheet.boundary";
  const text = useWorkState((state) => state.draft.texts[key] ?? "");
  const add = (example: string) => {
    if (!text.includes(example)) work.write(key, filled(text) ? `${text.trimEnd()}\n${example}` : example);
    focusField(key);
  };
  return (
    <>
      <SheetField name="boundary" size="long" />
      <WhileOpen>
        <section aria-labelledby="examples" className="flex flex-col gap-1.5">
          <h2 id="examples" className="text-muted text-sm">
            Need an idea? Choose one to add it, then put it in your own words.
          </h2>
          <div className="grid gap-1.5 sm:grid-cols-2">
            {boundaries.map((example) => (
              <button
                key={example}
                type="button"
                className="flex gap-2 rounded-lg border bg-paper px-3 py-2 text-left text-base hover:border-edge"
                onClick={() => add(example)}
              >
                <span aria-hidden className="font-data text-accent">
                  +
                </span>
                {example}
              </button>
            ))}
          </div>
        </section>
      </WhileOpen>
      {filled(text) && (
        <WhileOpen>
          <Skill
            ask={{ skill: "human-ai-boundary-coach", session_id: work.id }}
            action="Help me say it more clearly"
            gives="Get ideas for stronger wording. You choose what to keep."
            prepare={() => work.autosave.flush()}
          />
        </WhileOpen>
      )}
      <Earlier fields={["ai_plan_notes"]} passes={["first"]} />
    </>
  );
}

function BetterPlan() {
  const model = useGuideModel();
  return (
    <>
      <Pass pass="second" />
      {!model && <SheetField name="source_notes" />}
      <SheetField name="revised_plan" size="long" />
      <Earlier
        fields={["ai_plan_notes", "boundary", ...(model ? (["source_notes"] as const) : [])]}
        passes={["first"]}
      />
    </>
  );
}

const LookBack = () => (
  <>
    <Earlier fields={["prior_belief", "boundary", "revised_plan"]} passes={["first", "second"]} />
    {keysOf(reflectionWords).map((name) => (
      <ReflectionField key={name} name={name} />
    ))}
  </>
);

function Review() {
  const record = useWorkState((state) => state.record);
  const id = record.session_id;
  const print = (
    <Link to="/research" search={{ record: id, view: "print" }} className={buttonClass("link")}>
      Print my work
    </Link>
  );
  return (
    <>
      {record.readiness.ready_for_review && record.returned !== "sent_back" && (
        <Notice tone="info" action={print}>
          <strong className="font-semibold">Your work is ready for review.</strong> Your teacher can find it by its
          code, <span className="font-data">{workCode(id)}</span>.
        </Notice>
      )}
      <WhileOpen>
        <Skill
          ask={{ skill: "student-session-review", session_id: id }}
          action="Sum up how I worked"
          gives="Get a short summary and one thing to try next time."
        />
      </WhileOpen>
      <RecordView record={record} />
    </>
  );
}

export const stepBodies: Record<StepName, ComponentType> = {
  intent: Question,
  ai_first_pass: FirstPlan,
  human_boundary: Boundary,
  source_check: Sources,
  ai_second_pass: BetterPlan,
  reflection: LookBack,
  review: Review,
};
