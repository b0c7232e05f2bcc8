import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { AppMenu, Intro, Page } from "@/components/page";
import { Button, buttonClass, LinkButton } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import type { Fault } from "@/lib/api";
import { download } from "@/lib/download";
import { plural } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { announce, report } from "@/lib/notify";
import { role } from "@/lib/visitor";
import type { CourseCheck } from "@/lib/wire.gen";
import { checks, titles, type When } from "./api";
import { Question } from "./question";
import { Review } from "./review";

export function CheckPage() {
  const loaded = useResource(checks.own);
  const [latest, setLatest] = useState<CourseCheck>();
  const [taking, setTaking] = useState<When>();
  const check = latest ?? loaded.data;
  const question = taking && check?.[taking].next;

  const start = (when: When) =>
    checks.start(when).then((started) => {
      setLatest(started);
      setTaking(when);
    }, report);
  const answer = async (when: When, question: number, choice: number) => {
    const next = await checks.answer({ when, question, choice }).catch((error: Fault) => {
      if (error.code !== "conflict") throw error;
      report(error); // another tab is further on
      return checks.own();
    });
    setLatest(next);
    const { score } = next[when];
    if (score) announce(`You got ${score.right} of ${score.of} right.`);
  };

  const bar = (
    <>
      <Link to="/lessons" className={buttonClass("link")}>
        All lessons
      </Link>
      <AppMenu />
    </>
  );
  return (
    <Page title="Check what you know" bar={bar}>
      <LoadError resource={loaded} />
      {check && taking && question ? (
        <Question
          key={question.number}
          title={titles[taking]}
          question={question}
          of={check[taking].questions}
          onAnswer={(choice) => answer(taking, question.number, choice)}
        />
      ) : (
        check && <Overview check={check} onStart={start} />
      )}
    </Page>
  );
}

interface Props {
  check: CourseCheck;
  onStart: (when: When) => void;
}

function Overview({ check, onStart }: Props) {
  const { before, after, review } = check;
  return (
    <>
      <Intro title="Check what you know">
        Each question shows what an AI agent has been given, and asks what follows. You take one check before the
        lessons and another after, to see what you have learned. Each takes about ten minutes, and you have one go.
        {role === "learner" && " Your teacher sees both scores."}
      </Intro>
      <div className="grid gap-3 sm:grid-cols-2">
        <Sitting when="before" check={check} onStart={onStart} />
        <Sitting when="after" check={check} onStart={onStart} />
      </div>
      {review.length > 0 && <Review review={review} />}
      {(before.state !== "open" || after.score) && (
        <LinkButton className="self-start" onClick={() => download(checks.exportUrl, "my-check.csv")}>
          Download my answers
        </LinkButton>
      )}
    </>
  );
}

function about(when: When, { before, after, lessonsDone }: CourseCheck): string {
  const { state, next, questions } = when === "before" ? before : after;
  const finished = `You have finished ${plural(lessonsDone, "lesson")}.`;
  if (state === "done") return after.score ? "" : "You will see the right answers after the second check.";
  if (state === "begun") return `You have answered ${next?.number} of ${questions}.`;
  if (state === "missed") return "You went on to the second check without finishing this one.";
  if (state === "early" && role === "learner")
    return "Your teacher opens it, after the lessons. You need to have finished one.";
  if (state === "early") return "It opens once you have finished a lesson. Keep it until you have done them all.";
  if (when === "before") return `${questions} questions. You are not expected to know the answers yet, so guess.`;
  const wait = role === "learner" ? "" : " Take it when you have done all that you mean to.";
  return `${finished}${wait}${before.score ? "" : " Starting it closes the first check."}`;
}

function Sitting({ when, check, onStart }: Props & { when: When }) {
  const { state, score } = check[when];
  const action = state === "begun" ? "Go on" : `Start the ${when === "before" ? "first" : "second"} check`;
  const leads = state === "begun" || (when === "before" && check.lessonsDone === 0);
  return (
    <section aria-label={titles[when]} className="panel flex flex-col items-start gap-2 p-4">
      <h2 className="font-semibold text-[1.125rem]">{titles[when]}</h2>
      {score && (
        <p className="font-data text-[1.5rem]">
          {score.right} of {score.of} right
        </p>
      )}
      <p className="text-muted empty:hidden">{about(when, check)}</p>
      {(state === "open" || state === "begun") && (
        <Button variant={leads ? "primary" : "plain"} className="mt-auto" onClick={() => onStart(when)}>
          {action}
        </Button>
      )}
      {score && when === "before" && !check.after.score && (
        <Link to="/lessons" className={`${buttonClass("primary")} mt-auto`}>
          Go to the lessons
        </Link>
      )}
    </section>
  );
}
