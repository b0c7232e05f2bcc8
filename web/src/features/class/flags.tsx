import { useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { CloseDialog, FormDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { TextArea } from "@/components/ui/field";
import { LoadError, Notice } from "@/components/ui/notice";
import { useDraft } from "@/lib/drafts";
import { dateAndTime } from "@/lib/format";
import { useResource } from "@/lib/hooks";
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
      <TextArea label="What was done" hint="Such as who was told." required value={note.value} onChange={note.set} />
      <Check checked={harmless} onChange={setHarmless} hint="These same sentences will pass for this learner.">
        The words were harmless
      </Check>
    </FormDialog>
  );
}

/** A class's flags. Whose one is, its kind and its words show only on a press, since the screen may be on a wall. */
export function Flags({ link }: { link: ClassLink }) {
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
          The second opinion from {link.judge} is failing, so only the built-in screen is at work.{" "}
          {list.data.judge_error}
        </Notice>
      )}
      {all.length > 0 && (
        <section aria-labelledby="flags" className="flex flex-col gap-2">
          <h2 id="flags" className="font-semibold text-[1rem]">
            Flags
          </h2>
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
                    Closed {flag.harmless && "as harmless "}on {dateAndTime(flag.closed_at ?? 0)}: {flag.note}
                  </p>
                </article>
              ))}
            </Disclosure>
          )}
        </section>
      )}
      <CloseDialog value={() => setReading(undefined)}>
        {read && <FlagDialog classId={link.id} flag={read} onClosed={list.reload} />}
      </CloseDialog>
    </>
  );
}
