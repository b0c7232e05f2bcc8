import { Link, useNavigate } from "@tanstack/react-router";
import { type ReactNode, use, useState } from "react";
import { LeaveDialog } from "@/components/leave";
import { Intro } from "@/components/page";
import { Button, buttonClass } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { MenuItem } from "@/components/ui/menu";
import { LoadError, Notice } from "@/components/ui/notice";
import { age, keptText } from "@/lib/format";
import { useNow, useResource, useTask } from "@/lib/hooks";
import { isTeacher } from "@/lib/visitor";
import { research } from "../api";
import { Frame, Visitor } from "../frame";
import { Badge, Track } from "../marks";
import { questionOf, stepNames, stepNumber, steps, workCode } from "../words";
import { toParts } from "../work/draft";

const pageSize = 20;

function Begun() {
  const [limit, setLimit] = useState(pageSize);
  const list = useResource(research.list, [{}, limit]);
  const now = useNow(60_000);
  // A teacher may list their learners' work, but here it would invite them to write in it.
  const own = list.data?.sessions.filter((row) => !isTeacher || !row.class_id) ?? [];
  const more = (list.data?.total ?? 0) > limit;
  if (own.length === 0) return <LoadError resource={list} />;
  return (
    <section aria-labelledby="begun" className="flex flex-col gap-2">
      <h2 id="begun" className="font-semibold text-[1rem]">
        Go on with your work
      </h2>
      <ul className="panel divide-y">
        {own.map((row) => (
          <li key={row.session_id}>
            <Link
              to="/research"
              search={{ record: row.session_id }}
              className="group flex items-center gap-4 rounded-[10px] px-4 py-2.5"
            >
              <span className="min-w-0 flex-1">
                <span dir="auto" className="block truncate font-medium group-hover:text-accent group-hover:underline">
                  {questionOf(row.question)}
                </span>
                <span className="data block">
                  {workCode(row.session_id)} · step {stepNumber(row.state)} · {age(Date.parse(row.saved_at), now)}
                </span>
                {(row.returned === "sent_back" || row.comments) && (
                  <Badge tone="warn">
                    {row.returned === "sent_back" ? "Sent back to you" : "Your teacher has commented"}
                  </Badge>
                )}
              </span>
              <Track step={row.state} />
            </Link>
          </li>
        ))}
      </ul>
      {more && (
        <Button className="self-center" onClick={() => setLimit(limit + pageSize)}>
          Show older work
        </Button>
      )}
    </section>
  );
}

/** Where a class link leads. */
export function Start({ assigned }: { assigned: ReactNode }) {
  const me = use(Visitor);
  const navigate = useNavigate();
  const starting = useTask();
  const [dialog, openDialog] = useDialog();
  const question = me?.seat?.rules.question ?? "";
  const start = async () => {
    const { session_id } = await research.save(toParts({ texts: { "worksheet.intent": question }, cards: [] }));
    await navigate({ to: "/research", search: { record: session_id } });
  };
  const bar = isTeacher ? (
    <Link to="/research/review" className={buttonClass("plain")}>
      Teacher’s page
    </Link>
  ) : undefined;
  const menu = isTeacher ? undefined : (
    <MenuItem onSelect={() => openDialog(<LeaveDialog />)}>Leave this computer</MenuItem>
  );
  return (
    <Frame title="Research" bar={bar} menu={menu}>
      {me?.class_name && (
        <p dir="auto" className="-mb-5 text-muted">
          {me.class_name}
        </p>
      )}
      <Intro title="Find something out for yourself">
        Take a question through seven steps. AI can give you hints on the way, but you do the thinking.
      </Intro>
      {assigned}
      {question && (
        <section className="panel px-4 py-3">
          <h2 className="text-muted text-sm">Your class’s question</h2>
          <p dir="auto" className="font-medium text-[1rem]">
            {question}
          </p>
        </section>
      )}
      <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
        {me?.can_start && (
          <Button
            variant="primary"
            className="min-h-10! px-4 text-base!"
            aria-disabled={starting.working}
            onClick={() => starting.run(start)}
          >
            {question ? "Start with this question" : "Start a new question"}
          </Button>
        )}
        <Link to="/research/guide" className={buttonClass("link")}>
          How this works, for students and parents
        </Link>
      </div>
      {starting.error && <Notice tone="danger">{starting.error.message}</Notice>}
      <Begun />
      <section aria-label="The seven steps" className="border-t pt-6">
        <ol className="grid gap-x-8 gap-y-3 sm:grid-flow-col sm:grid-cols-2 sm:grid-rows-4">
          {stepNames.map((name) => (
            <li key={name} className="flex items-center gap-3">
              <span aria-hidden className="data grid size-7 shrink-0 place-items-center rounded-full border bg-paper">
                {stepNumber(name)}
              </span>
              {steps[name].title}
            </li>
          ))}
        </ol>
      </section>
      <p className="text-muted text-sm">
        You do not need an account, so do not type your name or your school. Your teacher can read what you save here.
        {me?.seat && ` Each piece of work is ${keptText(me.seat.rules.keep_days)}.`}
      </p>
      {dialog}
    </Frame>
  );
}
