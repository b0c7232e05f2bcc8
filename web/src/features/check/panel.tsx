import { Link } from "@tanstack/react-router";
import { buttonClass } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import { useResource } from "@/lib/hooks";
import type { CourseCheck } from "@/lib/wire.gen";
import { checks } from "./api";

function standing({ before, after, lessonsDone }: CourseCheck): [text: string, action: string] {
  const first = before.score ? `Before the lessons: ${before.score.right} of ${before.score.of}. ` : "";
  if (after.score) return [`${first}After the lessons: ${after.score.right} of ${after.score.of}.`, "See the answers"];
  if (before.next || after.next) return [`${first}You are part of the way through.`, "Go on with the check"];
  if (before.score) return [`${first}Take the second check when you have finished them.`, "Open the check"];
  const when = lessonsDone === 0 ? "Take it now, and again after the lessons." : "See how much you understand.";
  return [`${before.questions} short questions. ${when}`, "Open the check"];
}

/** The way to the check before and after the course, with the scores so far. */
export function CheckPanel() {
  const check = useResource(checks.own);
  if (!check.data) return <LoadError resource={check} />;
  const [text, action] = standing(check.data);
  return (
    <section aria-label="Check" className="panel -mt-2 flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <p className="min-w-0 flex-[1_1_16rem]">
        <b className="font-semibold">Check what you know.</b> <span className="text-muted">{text}</span>
      </p>
      <Link to="/check" className={buttonClass("plain")}>
        {action}
      </Link>
    </section>
  );
}
