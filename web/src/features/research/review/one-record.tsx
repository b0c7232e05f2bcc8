import { Link, useNavigate } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { Button, buttonClass, LinkButton } from "@/components/ui/button";
import { FormDialog, useDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { Icon } from "@/components/ui/icon";
import { LoadError, Notice } from "@/components/ui/notice";
import { download } from "@/lib/download";
import { age, clip } from "@/lib/format";
import { type Resource, useNow, useResource } from "@/lib/hooks";
import type { ResearchRecord } from "@/lib/wire.gen";
import { polling, research } from "../api";
import { DeleteDialog } from "../delete-dialog";
import { Changes } from "../feedback/changes";
import { Commenting } from "../feedback/field-comments";
import { Frame, Message, Waiting } from "../frame";
import { Skill } from "../guide/skill";
import { Turns } from "../guide/turns";
import { requestsOf, WhatItSaw } from "../guide/what-it-saw";
import { ReadinessBadges, Track } from "../marks";
import { Part, RecordView } from "../record-view";
import { ResumeDialog } from "../resume-dialog";
import { SaveTrouble, useSaveOnLeaving } from "../saving";
import { missingFor, questionOf, stepLabel, workCode } from "../words";
import { ObserverForm } from "./observer-form";
import { Observing } from "./observing";
import { SendBack } from "./send-back";
import { Signals } from "./signals";
import { needOf } from "./standing";

const withoutRecord = <T extends { record?: string }>({ record: _, ...filters }: T) => filters;

const Back = () => (
  <Link
    to="/research/review"
    from="/research/review"
    search={withoutRecord}
    className={`${buttonClass("link")} print:hidden`}
  >
    <Icon name="left" />
    All research
  </Link>
);

function HideDialog({ observing }: { observing: Observing }) {
  const [words, setWords] = useState("");
  return (
    <FormDialog
      title="Hide a personal detail"
      description="For something that the check missed. It is taken out of the whole record, the chat too, and cannot be put back."
      action="Hide it everywhere"
      onSubmit={() => observing.hide(words.trim())}
    >
      <TextField label="A word or name to hide" value={words} onChange={setWords} required data-autofocus />
    </FormDialog>
  );
}

/** prepare saves the observer's last words, so that the packet has them. */
function Export({ id, prepare }: { id: string; prepare: () => Promise<boolean> }) {
  const save = async (format: "markdown" | "packet", ending: string) =>
    (await prepare()) && download(research.packetUrl(id, format), `research-${workCode(id)}.${ending}`);
  const openPage = async () => (await prepare()) && open(research.packetUrl(id, "html"), "_blank", "noreferrer");
  return (
    <section aria-labelledby="packet" className="panel flex flex-col gap-2 p-4 print:hidden">
      <h2 id="packet" className="font-semibold text-[1rem]">
        Review packet
      </h2>
      <p className="text-muted text-sm">
        The work, the signals and what you saw, without the chat. Read it for personal details before you pass it on.
      </p>
      <div className="flex flex-wrap gap-2">
        <Button onClick={openPage}>Page to print</Button>
        <Button onClick={() => save("markdown", "md")}>Markdown</Button>
        <Button onClick={() => save("packet", "json")}>JSON</Button>
      </div>
    </section>
  );
}

function Shown({ record, live }: { record: ResearchRecord; live: Resource<ResearchRecord> }) {
  const id = record.session_id;
  const [observing] = useState(() => new Observing(record, live.reload));
  const [dialog, openDialog] = useDialog();
  const navigate = useNavigate({ from: "/research/review" });
  const now = useNow(15_000);
  const missing = missingFor(record, "review");
  useSaveOnLeaving(observing.autosave);
  useEffect(() => observing.follow(record), [observing, record]);
  const onDeleted = () => {
    observing.autosave.discard();
    return navigate({ search: withoutRecord, replace: true });
  };
  const showLink = () => openDialog(<ResumeDialog id={id} label={record.label} title="The student’s private link" />);
  const remove = () => openDialog(<DeleteDialog id={id} question={record.worksheet.intent} onDeleted={onDeleted} />);
  return (
    <Frame title={`Review ${workCode(id)}`} width="max-w-6xl">
      <div className="flex flex-col items-start gap-1.5">
        <Back />
        <h1 dir="auto" className="font-semibold text-[1.375rem] leading-tight tracking-tight">
          {clip(questionOf(record.worksheet.intent), 200)}
        </h1>
        <div className="flex flex-wrap items-center gap-x-4 gap-y-1.5 text-sm">
          <span className="data">
            <span className="text-ink">{workCode(id)}</span> · {record.label && `${record.label} · `}saved{" "}
            {age(Date.parse(record.saved_at), now)}
          </span>
          <span className="flex items-center gap-2">
            <Track step={record.state} />
            {stepLabel(record.state)}
          </span>
          <ReadinessBadges readiness={record.readiness} />
        </div>
      </div>
      <LoadError resource={live} />
      {missing.length > 0 && (
        <Notice tone="warn">Still needed for review: {missing.map(({ code }) => needOf(code)).join(", ")}.</Notice>
      )}
      <Signals evidence={record.evidence} />
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_21rem] print:block">
        <div className="flex min-w-0 flex-col gap-4 print:block print:space-y-4">
          {record.returned && (
            <Part title="What changed since your review" path="feedback">
              <Changes record={record} />
            </Part>
          )}
          <Skill
            ask={{ skill: "student-session-review", session_id: id }}
            action="Sum up this work"
            gives="A summary, and one change for next time."
          />
          {record.source_cards.length > 0 && (
            <Skill
              ask={{ skill: "source-quality-review", session_id: id }}
              action="Review the sources"
              gives="Risks, and better questions to ask the student."
            />
          )}
          <Commenting value={{ record, onChanged: live.reload }}>
            <RecordView record={record} />
          </Commenting>
          <div className="print:hidden">
            <Part title="Chat with the guide" path="chat_turns">
              {record.chat_turns.length > 0 ? (
                <Turns turns={record.chat_turns} student="Student" />
              ) : (
                <p className="text-muted italic">No messages</p>
              )}
              <div>
                <WhatItSaw load={requestsOf(id)} />
              </div>
            </Part>
          </div>
        </div>
        <div className="flex flex-col gap-4 lg:sticky lg:top-4 lg:-m-1 lg:max-h-[calc(100dvh-2rem)] lg:overflow-y-auto lg:p-1 print:mt-4">
          <SendBack record={record} onChanged={live.reload} />
          <ObserverForm observing={observing} />
          <Export id={id} prepare={observing.autosave.tryFlush} />
          <div className="flex flex-wrap gap-x-4 px-1">
            <LinkButton onClick={showLink}>Student’s link</LinkButton>
            <LinkButton onClick={() => openDialog(<HideDialog observing={observing} />)}>Hide a detail</LinkButton>
            <LinkButton className="text-danger" onClick={remove}>
              Delete this work
            </LinkButton>
          </div>
        </div>
      </div>
      <SaveTrouble autosave={observing.autosave} text={() => observing.store.getState().observer.note} />
      {dialog}
    </Frame>
  );
}

/** One record, as the teacher reads it. It follows the student's saves. */
export function OneRecord({ id }: { id: string }) {
  const live = useResource(research.record, [id], polling);
  if (live.data) return <Shown record={live.data} live={live} />;
  if (live.error?.code !== "not_found") return <Waiting resource={live} />;
  return (
    <Message title="This work is not here">
      <p>It may have been deleted.</p>
      <Back />
    </Message>
  );
}
