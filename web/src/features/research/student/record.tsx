import { Link, useNavigate } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { beforeLeaving, LeaveDialog } from "@/components/leave";
import { buttonClass, LinkButton } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { MenuItem } from "@/components/ui/menu";
import { useResource, useWindowEvent } from "@/lib/hooks";
import { isTeacher } from "@/lib/visitor";
import type { ResearchRecord } from "@/lib/wire.gen";
import { polling, research } from "../api";
import { DeleteDialog } from "../delete-dialog";
import { Commenting } from "../feedback/field-comments";
import { BackToResearch, Frame, Message, Waiting } from "../frame";
import { ResumeDialog } from "../resume-dialog";
import { SaveStatus, SaveTrouble, useSaveOnLeaving } from "../saving";
import { steps, workCode } from "../words";
import { asText } from "../work/draft";
import { OpenWork, useWork, useWorkState } from "../work/use-work";
import { Work } from "../work/work";
import { Chat } from "./chat";
import { PrivacyDialog } from "./dialogs";
import { PrintView } from "./print-view";
import { Checkpoints, Stepper } from "./progress";
import { ShutNotice } from "./shut";
import { Step, useMoving } from "./step";

function Sheet({ onLink, onPrivacy }: { onLink: () => void; onPrivacy: () => void }) {
  const moving = useMoving();
  return (
    <div className="grid items-start gap-x-8 gap-y-5 lg:grid-cols-[13rem_minmax(0,1fr)] xl:grid-cols-[13rem_minmax(0,1fr)_20rem] print:block">
      <div className="flex flex-col gap-4 max-lg:contents lg:sticky lg:top-6 lg:max-xl:row-span-2 print:hidden">
        <Stepper onGo={moving.go} />
        <div className="max-lg:order-1 lg:border-t lg:px-2 lg:pt-4">
          <Checkpoints />
        </div>
      </div>
      <Step moving={moving} />
      <div className="flex flex-col gap-4 max-lg:order-2 xl:sticky xl:top-6 xl:-m-1 xl:max-h-[calc(100dvh-3rem)] xl:overflow-y-auto xl:p-1 print:hidden">
        <Chat />
        <section aria-label="Your privacy" className="flex flex-col gap-1 px-1 text-sm">
          <p className="text-muted">
            Leave out names, your school and ways to contact you. Glassbox checks for common personal details, but it
            can miss some.
          </p>
          <div className="flex flex-wrap gap-x-4">
            <LinkButton onClick={onPrivacy}>Hide more</LinkButton>
            <LinkButton onClick={onLink}>My private link</LinkButton>
            <Link to="/research/guide" target="_blank" className={buttonClass("link")}>
              How this works
            </Link>
          </div>
        </section>
      </div>
    </div>
  );
}

function OpenRecord({ printing }: { printing: boolean }) {
  const work = useWork();
  const record = useWorkState((state) => state.record);
  const step = useWorkState((state) => state.step);
  const navigate = useNavigate();
  const [dialog, openDialog] = useDialog();
  useSaveOnLeaving(work.autosave, () => work.unsent);
  // If this fails, the next save meets the same fault and shows it.
  useWindowEvent("focus", () => work.refresh().catch(() => {}));
  useEffect(() => {
    const timer = setInterval(() => document.hidden || work.hear().catch(() => {}), polling.everyMs);
    return () => clearInterval(timer);
  }, [work]);
  useEffect(() => {
    const typing = {
      save: () => work.autosave.flush(),
      atRisk: () => work.unsent || work.autosave.store.getState().unsaved,
      discard: () => {
        work.autosave.discard();
        work.store.setState({ message: "" });
      },
    };
    beforeLeaving.add(typing);
    return () => {
      beforeLeaving.delete(typing);
      for (const asking of Object.values(work.asking)) asking.stop();
    };
  }, [work]);

  const showLink = () => openDialog(<ResumeDialog id={work.id} label={record.label} title="Your private link" />);
  const showPrivacy = () => openDialog(<PrivacyDialog />);
  const onDeleted = () => {
    work.autosave.discard();
    return navigate({ to: "/research", replace: true });
  };
  const deleting = (
    <DeleteDialog
      id={work.id}
      question={record.worksheet.intent}
      before={work.autosave.tryFlush}
      onDeleted={onDeleted}
    />
  );
  const bar = (
    <>
      <SaveStatus autosave={work.autosave} />
      <span className="data whitespace-nowrap" title="Your teacher finds this piece of work by this code">
        <span className="max-sm:sr-only">Code </span>
        <span translate="no" className="text-ink">
          {workCode(work.id)}
        </span>
      </span>
    </>
  );
  const menu = (
    <>
      <MenuItem onSelect={showLink}>My private link</MenuItem>
      <MenuItem onSelect={showPrivacy}>Hide personal details</MenuItem>
      <MenuItem onSelect={() => navigate({ to: "/research", search: { record: work.id, view: "print" } })}>
        Print my work
      </MenuItem>
      <MenuItem onSelect={() => openDialog(deleting)}>Delete this work</MenuItem>
      {isTeacher ? (
        <MenuItem onSelect={() => navigate({ to: "/research/review", search: { record: work.id } })}>
          Open it as the teacher
        </MenuItem>
      ) : (
        <MenuItem onSelect={() => openDialog(<LeaveDialog />)}>Leave this computer</MenuItem>
      )}
    </>
  );
  return (
    <Frame
      title={printing ? "My research" : steps[step].short}
      width={printing ? undefined : "max-w-[80rem]"}
      bar={bar}
      menu={menu}
    >
      {!printing && <ShutNotice />}
      <Commenting value={{ record }}>
        {printing ? <PrintView record={record} /> : <Sheet onLink={showLink} onPrivacy={showPrivacy} />}
      </Commenting>
      <SaveTrouble autosave={work.autosave} text={() => asText(work.state.draft)} />
      {dialog}
    </Frame>
  );
}

function Opened({ record, printing }: { record: ResearchRecord; printing: boolean }) {
  const [work] = useState(() => new Work(record));
  return (
    <OpenWork value={work}>
      <OpenRecord printing={printing} />
    </OpenWork>
  );
}

/** One record, as its student works on it. */
export function StudentRecord({ id, printing }: { id: string; printing: boolean }) {
  const record = useResource(research.record, [id]);
  if (record.data) return <Opened record={record.data} printing={printing} />;
  if (record.error?.code !== "not_found") return <Waiting resource={record} />;
  return (
    <Message title="This work is not here">
      <p>It may have been deleted. If you began it on another computer, open your private link instead.</p>
      <BackToResearch />
    </Message>
  );
}
