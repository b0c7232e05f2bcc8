import { Link } from "@tanstack/react-router";
import { Button, buttonClass } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import { useStartSession } from "@/lib/go-to-session";
import type { Resource } from "@/lib/hooks";
import { report } from "@/lib/notify";
import { lessonsOnly } from "@/lib/visitor";
import type { Progress } from "@/lib/wire.gen";
import { lessons, levelName, usePlay } from "./api";

export const isFirstVisit = (p?: Progress) => p !== undefined && p.level === 0 && p.sessions === 0 && !p.showEverything;

/** The way into the lessons on a home page. On a first visit it leads. */
export function LessonsPanel({ progress }: { progress: Resource<Progress> }) {
  const play = usePlay();
  const { start } = useStartSession();
  const { data } = progress;
  if (!data) return <LoadError resource={progress} />;
  const level = data.levels.find((l) => l.lessons.some(({ id }) => id === data.next));
  const next = level?.lessons.find(({ id }) => id === data.next);
  if (next && isFirstVisit(data)) {
    const big = "min-h-10! px-4 text-base!";
    return (
      <section aria-label="Lessons" className="-mt-2 flex flex-col gap-3 rounded-xl bg-accent-soft p-5">
        <h2 className="font-semibold text-[1.125rem]">New here? Learn to predict an AI in half an hour</h2>
        <p>
          A two-minute visit, then short levels. Each gives you a real model and something new to try. You need no key
          to begin.
        </p>
        <div className="flex flex-wrap gap-3">
          <Button variant="primary" className={big} onClick={() => play(next.id, "resume")}>
            Start the guided visit
          </Button>
          {!lessonsOnly && (
            <Button className={big} onClick={() => lessons.choose({ showEverything: true }).then(start, report)}>
              Show everything
            </Button>
          )}
          <Link to="/lessons" className={buttonClass("link")}>
            See all lessons
          </Link>
        </div>
      </section>
    );
  }
  return (
    <section aria-label="Lessons" className="panel -mt-2 flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <p className="min-w-0 flex-[1_1_16rem]">
        <b className="font-semibold">Lessons.</b>{" "}
        <span className="text-muted">
          {level ? `${levelName(level)}. ${level.idea}` : "You have finished all that are open."}
        </span>
      </p>
      {next && (
        <Button className="max-w-full" onClick={() => play(next.id, "resume")}>
          <span className="truncate">Next: {next.title}</span>
        </Button>
      )}
      <Link to="/lessons" className={buttonClass("link")}>
        See my progress
      </Link>
    </section>
  );
}
