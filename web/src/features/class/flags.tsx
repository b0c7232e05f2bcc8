import { Link } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { CloseDialog, Dialog, FormDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { TextArea } from "@/components/ui/field";
import { LoadError, Notice } from "@/components/ui/notice";
import { useDraft } from "@/lib/drafts";
import { dateAndTime } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { role } from "@/lib/visitor";
import type { ClassLink, Flag } from "@/lib/wire.gen";
import { flags } from "./api";
import { Check } from "./check";
import { countFlags } from "./flag-banner";
import { liveMs } from "./learners";

const who = ({ label, seat }: Flag) => (seat ? `${label} (${seat})` : label);

const Words = ({ flag }: { flag: Flag }) => (
  <blockquote dir="auto" className="well whitespace-pre-wrap break-words">
    {flag.text}
  </blockquote>
);

function Facts({ flag }: { flag: Flag }) {
  return (
    <p className="text-muted text-sm">
      {flag.reply ? "Held back, as possible" : "Possible"} {flag.kind} · {flag.place} · {dateAndTime(flag.created_at)}
      {flag.judge && ` · found by ${flag.judge}`}
    </p>
  );
}

function SessionLink({ flag: { session_id: sessionId, session_opens: opens } }: { flag: Flag }) {
  if (!sessionId) return null;
  if (!opens) return <p className="text-muted text-sm">That session has been deleted, or is private.</p>;
  return (
    <Link to="/session/$sessionId" params={{ sessionId }} className={`${buttonClass("link")} self-start`}>
      Open that session
    </Link>
  );
}

function FlagDialog({ classId, flag, onClosed }: { classId: string; flag: Flag; onClosed: () => void }) {
  const note = useDraft(`flag/${flag.id}`, "");
  const [harmless, setHarmless] = useState(false);
  return (
    <FormDialog
      width="medium"
      title={`Flag for ${who(flag)}`}
      description="Follow your school’s safeguarding procedure, and copy the words into its own record. Only teachers see this."
      action="Close the flag"
      draft={note}
      onSubmit={() => flags.close(classId, flag.id, { note: note.value, harmless, text: flag.text }).then(onClosed)}
    >
      <Facts flag={flag} />
      <Words flag={flag} />
      <SessionLink flag={flag} />
      <TextArea label="What was done" hint="Such as who was told." required value={note.value} onChange={note.set} />
      <Check checked={harmless} onChange={setHarmless} hint="These same sentences will pass for this learner.">
        The words were harmless
      </Check>
    </FormDialog>
  );
}

const ReadOnlyDialog = ({ flag }: { flag: Flag }) => (
  <Dialog
    width="medium"
    title={`Flag for ${who(flag)}`}
    description="The class’s teacher knows who this is, and closes the flag with a note of what was done."
  >
    <Facts flag={flag} />
    <Words flag={flag} />
  </Dialog>
);

interface FlagsProps {
  link: Pick<ClassLink, "id"> & Partial<Pick<ClassLink, "judge">>;
  /** Leaves out the heading, where the page has its own. */
  bare?: boolean;
}

/** A class's flags. Whose one is, its kind and its words show only on a press, since the screen may be on a wall. */
export function Flags({ link, bare }: FlagsProps) {
  const list = useResource(flags.list, [link.id], { everyMs: liveMs });
  const [reading, setReading] = useState<string>();
  const all = list.data?.flags ?? [];
  const open = all.filter((flag) => !flag.closed_at);
  const closed = all.filter((flag) => flag.closed_at);
  const read = open.find(({ id }) => id === reading);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the banner follows this list at once
  useEffect(() => void countFlags(), [open.length]);
  return (
    <>
      <LoadError resource={list} />
      {list.data?.judge_error && (
        <Notice tone="warn">
          The second opinion {link.judge && `from ${link.judge} `}is failing, so only the built-in screen is at work.{" "}
          {list.data.judge_error}
        </Notice>
      )}
      {bare && list.data && all.length === 0 && <p className="text-muted">This class has none.</p>}
      {all.length > 0 && (
        <section aria-label={bare ? undefined : "Flags"} className="flex flex-col gap-2">
          {!bare && <h2 className="font-semibold text-[1rem]">Flags</h2>}
          <ul className="panel divide-y border-danger empty:hidden">
            {open.map((flag) => (
              <li key={flag.id} className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1 px-4 py-2.5">
                <p>Raised on {dateAndTime(flag.created_at)}</p>
                <Button variant="primary" onClick={() => setReading(flag.id)}>
                  Read it in private
                </Button>
              </li>
            ))}
          </ul>
          {closed.length > 0 && (
            <Disclosure title={`Closed flags (${closed.length})`}>
              {closed.map((flag) => (
                <article key={flag.id} className="flex flex-col gap-1">
                  <h3 className="font-medium">{who(flag)}</h3>
                  <Facts flag={flag} />
                  <Words flag={flag} />
                  <p dir="auto" className="whitespace-pre-wrap break-words">
                    Closed {flag.harmless && "as harmless "}
                    {flag.closed_by && `by ${flag.closed_by} `}on {dateAndTime(flag.closed_at ?? 0)}: {flag.note}
                  </p>
                </article>
              ))}
            </Disclosure>
          )}
        </section>
      )}
      <CloseDialog value={() => setReading(undefined)}>
        {read &&
          (role === "reader" ? (
            <ReadOnlyDialog flag={read} />
          ) : (
            <FlagDialog classId={link.id} flag={read} onClosed={list.reload} />
          ))}
      </CloseDialog>
    </>
  );
}
