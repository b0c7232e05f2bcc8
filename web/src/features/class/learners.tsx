import { type ComponentType, createContext, use, useState } from "react";
import { CodeBox } from "@/components/private-code";
import { Button, LinkButton } from "@/components/ui/button";
import { Dialog, FormDialog, useDialog } from "@/components/ui/dialog";
import { EmptyState, LoadError } from "@/components/ui/notice";
import { age, count, plural } from "@/lib/format";
import { useNow, useResource } from "@/lib/hooks";
import { notify } from "@/lib/notify";
import type { ClassLink, LearnerRow, LessonProgress } from "@/lib/wire.gen";
import { classes } from "./api";
import { SeatInitials } from "./seat-initials";
import { Bar, nearlyUsed } from "./spending";
import { hasLessons, shareUsed, spentText } from "./words";

export const liveMs = 3000;

/** A page reports once a minute, and the server may note only every other report. */
const hereMs = 150_000;
const pageSize = 100;

const isHere = (row: LearnerRow, now: number) => row.calling || now - row.seen_at < hereMs;

/** Draws how far a learner's research has got. The page that shows the class gives it. */
export const ResearchProgress = createContext<ComponentType<{ record: LearnerRow["research"] }>>(() => null);

function howFar({ done, sessionId, tasksDone, tasks }: LessonProgress): string {
  if (done) return "Finished";
  return sessionId ? `Task ${tasksDone + 1} of ${tasks}` : "Not started";
}

function InLab({ row: { lesson, playing, lessons, sessions } }: { row: LearnerRow }) {
  if (sessions === 0 && lessons === 0) return <p className="text-muted md:flex-4!">No session yet</p>;
  return (
    <div className="min-w-0 break-words md:flex-4!">
      <p>
        {playing
          ? `${playing.level > 0 ? `Level ${playing.level}` : "First visit"}: ${playing.title}`
          : plural(sessions, "lab session")}
      </p>
      <p className="data">
        {[playing && howFar(playing), lessons > 0 && `${plural(lessons, "lesson")} done`].filter(Boolean).join(" · ")}
      </p>
      {lesson && lesson.id !== playing?.id && <p className="data">Class’s lesson: {howFar(lesson).toLowerCase()}</p>}
    </div>
  );
}

interface RowProps {
  row: LearnerRow;
  link: ClassLink;
  now: number;
  onCode: () => void;
  onRemove: () => void;
}

function Row({ row, link, now, onCode, onRemove }: RowProps) {
  const Research = use(ResearchProgress);
  const here = isHere(row, now);
  const used = shareUsed(row.spent, link.learner_cap);
  return (
    <li className="grid grid-cols-2 items-center gap-x-4 gap-y-2 px-4 py-2.5 md:flex md:*:min-w-0 md:*:flex-3">
      <div>
        <h3 className="font-medium">{row.label}</h3>
        <p className="data flex items-center gap-1.5">
          <span aria-hidden className={`size-2 shrink-0 rounded-full ${here ? "bg-accent" : "bg-stone"}`} />
          {row.calling ? "asking the model" : here ? "here" : age(row.seen_at, now)}
        </p>
        <SeatInitials classId={link.id} row={row} />
      </div>
      {hasLessons(link) && <InLab row={row} />}
      {link.surfaces.includes("research") && <Research record={row.research} />}
      <div className="flex flex-col gap-1">
        <span className={`data ${used >= nearlyUsed ? "text-warn" : ""}`}>
          {spentText(row.spent)}
          {used >= nearlyUsed && ` · ${Math.floor(used * 100)}% of cap`}
        </span>
        {link.learner_cap.usd + link.learner_cap.tokens > 0 && <Bar used={used} />}
      </div>
      <div className="flex gap-4 md:flex-none!">
        <LinkButton aria-label={`Private code of ${row.label}`} onClick={onCode}>
          Private code
        </LinkButton>
        <LinkButton className="text-danger" aria-label={`Remove ${row.label}`} onClick={onRemove}>
          Remove
        </LinkButton>
      </div>
    </li>
  );
}

function CodeDialog({ classId, label }: { classId: string; label: string }) {
  const ask = (renew: boolean) => classes.learnersCode(classId, { label, renew });
  return (
    <Dialog
      title={`Private code of ${label}`}
      description="For a learner who has lost theirs. It opens all their work, so show it to them alone."
    >
      <CodeBox ask={ask} />
    </Dialog>
  );
}

/** Who is where, kept up to date. */
export function Learners({ link }: { link: ClassLink }) {
  const list = useResource(classes.learners, [link.id], { everyMs: liveMs });
  const now = useNow(liveMs);
  const [limit, setLimit] = useState(pageSize);
  const [dialog, openDialog] = useDialog();
  const [removing, setRemoving] = useState<string>();
  const [ending, setEnding] = useState(false);
  const rows = list.data?.learners ?? [];
  return (
    <section aria-labelledby="learners" className="flex flex-col gap-2">
      <div className="flex flex-wrap items-baseline gap-x-3">
        <h2 id="learners" className="font-semibold text-[1rem]">
          Learners
        </h2>
        {rows.length > 0 && (
          <p className="data">
            {count(rows.filter((row) => isHere(row, now)).length)} here, of {count(rows.length)} who have joined
          </p>
        )}
        {link.shared_computers && !link.revoked && rows.length > 0 && (
          <Button className="ml-auto" onClick={() => setEnding(true)}>
            End the lesson
          </Button>
        )}
      </div>
      <LoadError resource={list} />
      {list.data && rows.length === 0 && (
        <div className="panel">
          <EmptyState title="Nobody has joined yet">
            <p>
              Each learner appears here as they come in, under a label such as Cedar Otter. They see the same label at
              the top of their page.
            </p>
          </EmptyState>
        </div>
      )}
      <ul className="panel divide-y empty:hidden">
        {rows.slice(0, limit).map((row) => (
          <Row
            key={row.label}
            row={row}
            link={link}
            now={now}
            onCode={() => openDialog(<CodeDialog classId={link.id} label={row.label} />)}
            onRemove={() => setRemoving(row.label)}
          />
        ))}
      </ul>
      {rows.length > limit && (
        <Button className="self-center" onClick={() => setLimit(limit + pageSize)}>
          Show more ({count(rows.length - limit)})
        </Button>
      )}
      {dialog}
      {removing && (
        <FormDialog
          destructive
          title={`Remove ${removing} and all their work?`}
          description="Their research, sessions, library, lesson progress, links and private code all go, in any other class too. What they spent stays in the class’s total. This cannot be undone."
          action="Remove for good"
          onSubmit={() => classes.removeLearner(link.id, removing).then(list.reload)}
          onClose={() => setRemoving(undefined)}
        />
      )}
      {ending && (
        <FormDialog
          title="End the lesson?"
          description="Every learner is signed out, and their work leaves the screen. It stays saved. Check that they have written down their private codes, which bring it back."
          action="Sign everyone out"
          onSubmit={() => classes.endLesson(link.id).then(() => notify("Everyone is signed out."))}
          onClose={() => setEnding(false)}
        />
      )}
    </section>
  );
}
