import { useEffect } from "react";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { useMayType } from "@/lab/level";
import { useLab } from "@/lab/session/store";
import { type Mark, openDialog, useView } from "@/lab/view";
import { clip, count } from "@/lib/format";
import type { Attribution, Cause, CausePart, Experiment, Passage, Suspects } from "@/lib/wire.gen";
import { RequestLink } from "./arm-request";
import { FixDialog } from "./fix-dialog";
import { capital, InPlace, PassageLine } from "./passage";
import { Reply } from "./reply";
import { Dots } from "./runs";
import { EachCard } from "./why-each-card";

export function WhyResult({ experiment, why }: { experiment: Experiment; why: Attribution }) {
  useMarks(experiment, why);
  const [cause] = why.causes;
  return (
    <>
      <p className="text-sm">{why.summary}</p>
      {why.suspects && <Narrowing suspects={why.suspects} confirming={why.outcome === "confirming"} />}
      {why.outcome === "each_card" && <EachCard id={experiment.id} why={why} />}
      {cause && <Found experiment={experiment} cause={cause} />}
      {why.bare && <RequestLink id={experiment.id} arm={why.bare.arm} label="The request with the least in it" />}
      {why.needs && (
        <div className="text-sm">
          <p className="text-muted">The call itself seems to need these. That was not put to the test:</p>
          <Passages label="What the call needs" passages={why.needs} />
        </div>
      )}
      {why.question && !why.suspects && (
        <p className="text-muted text-sm">
          Every request kept the question, since there is no answer without it: “{clip(why.question.text, 120)}”
        </p>
      )}
      {why.outcome !== "each_card" && !why.suspects && (
        <Disclosure title="How is this decided?">
          <p className="text-muted text-sm">
            The search only picks suspects, so luck in it proves nothing. Each is then tried on fresh runs of two
            requests that differ in that part alone, until luck is a poor explanation. In at most 1 experiment of 100 is
            anything named by luck. What is not named may still have a weak effect.
          </p>
        </Disclosure>
      )}
    </>
  );
}

/** While a result is open, the board and the instructions carry its marks. */
function useMarks({ sought }: Experiment, why: Attribution): void {
  useEffect(() => {
    const marks = new Map<string, Mark>();
    const add = (passages: Passage[] = [], text: string, strong = false) => {
      for (const { cardId, excerpt } of passages) {
        const earlier = marks.get(cardId)?.text === text ? marks.get(cardId)?.excerpts : undefined;
        marks.set(cardId, { text, strong, excerpts: [...(earlier ?? []), ...(excerpt ? [excerpt] : [])] });
      }
    };
    add(why.suspects?.among, "Still a suspect");
    add(why.suspects?.leads, "A lead, not yet confirmed");
    for (const { kind, parts } of why.causes) {
      add(parts, `${kind === "together" ? "Helps cause" : "Causes"} ${sought?.name}`, true);
    }
    useView.setState({ marks });
    return () => useView.setState((view) => (view.marks === marks ? { marks: undefined } : {}));
  }, [sought, why]);
}

const Passages = ({ label, passages }: { label: string; passages: Passage[] }) => (
  <ul aria-label={label}>
    {[...passages.entries()].map(([place, passage]) => (
      <PassageLine key={place} passage={passage} />
    ))}
  </ul>
);

function Narrowing({ suspects: { left, all, among, leads }, confirming }: { suspects: Suspects; confirming: boolean }) {
  return (
    <div className="well flex flex-col gap-1.5 text-sm">
      {leads.length > 0 && (
        <div>
          <p className="text-muted">{confirming ? "Being tested:" : "Leads so far. It is checking for others:"}</p>
          <Passages label="Leads" passages={leads} />
        </div>
      )}
      {left > 0 && (
        <>
          <p>
            Suspects: <b className="font-semibold">{count(left)}</b> of {count(all)} passages
          </p>
          <div aria-hidden className="h-2 rounded-full bg-stone">
            <div
              className="h-full min-w-2 rounded-full bg-warn transition-[width]"
              style={{ width: `${(100 * left) / all}%` }}
            />
          </div>
          {among.length > 0 && <Passages label="Suspects" passages={among} />}
        </>
      )}
      {left === 0 && leads.length === 0 && <p className="text-muted">First: does it do that again, unchanged?</p>}
    </div>
  );
}

function Found({ experiment, cause }: { experiment: Experiment; cause: Cause }) {
  const watching = useLab((lab) => lab.shared === "watch");
  const mayFix = useMayType("instructions") && !watching;
  return (
    <>
      <ul aria-label="Causes" className="flex flex-col gap-1.5">
        {[...cause.parts.entries()].map(([place, part]) => (
          <Part
            key={place}
            id={experiment.id}
            part={part}
            joint={place > 0 && (cause.parts[place - 1]?.group === part.group ? "Or" : "Together with")}
            first={cause.kind === "either" && place === 0}
          />
        ))}
      </ul>
      {mayFix && (
        <Button
          variant="primary"
          className="self-start"
          onClick={() => openDialog(<FixDialog why={experiment} cause={cause} />)}
        >
          Fix this
        </Button>
      )}
    </>
  );
}

function Part({ id, part, joint, first }: { id: string; part: CausePart; joint: string | false; first: boolean }) {
  return (
    <li className="well flex flex-col gap-1.5 py-2 text-sm">
      <p>
        <b className="font-semibold">{joint ? `${joint} ${part.name}` : capital(part.name)}</b>{" "}
        {first && <span className="data ml-1">came first</span>}
      </p>
      <InPlace passage={part} />
      <p>{part.evidence}</p>
      <Disclosure title="The replies and the exact requests">
        <div className="grid gap-3 sm:grid-cols-2">
          {(["with", "without"] as const).map((side) => (
            <div key={side} className="flex min-w-0 flex-col gap-1">
              <p className="flex items-center gap-2 font-medium">
                {capital(side)} it <Dots {...part[side]} />
              </p>
              <Reply reply={part[side].example} bare />
              <RequestLink id={id} arm={part[side].arm} label={`The request ${side} it`} />
            </div>
          ))}
        </div>
      </Disclosure>
    </li>
  );
}
