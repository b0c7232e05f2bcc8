import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { LinkBox } from "@/components/link-box";
import { isLocal } from "@/components/network-switch";
import { AppMenu, Intro, Page } from "@/components/page";
import { Button, buttonClass, LinkButton } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { EmptyState, LoadError, Notice } from "@/components/ui/notice";
import { useResource } from "@/lib/hooks";
import type { StaffMember } from "@/lib/wire.gen";
import { Spending } from "./spending";
import { staff } from "./staff-api";
import { ChangeDialog, ConfirmDialog, InviteDialog, roleWords, type StaffAction } from "./staff-dialogs";

interface MemberProps {
  member: StaffMember;
  baseUrl: string;
  isNew: boolean;
  openDialog: (dialog: ReactNode) => void;
  onChanged: () => void;
}

/** A link signs its holder in, so it shows only on a press: the screen may be on a wall. */
function Member({ member, baseUrl, isNew, openDialog, onChanged }: MemberProps) {
  const { name, role, email, path, revoked } = member;
  const button = (action: StaffAction, text: string) => (
    <LinkButton onClick={() => openDialog(<ConfirmDialog member={member} action={action} onChanged={onChanged} />)}>
      {text}
    </LinkButton>
  );
  return (
    <article aria-label={name} className="grid gap-x-6 gap-y-2 px-4 py-3 sm:grid-cols-2">
      <div className="min-w-0">
        <h2 className="break-words font-semibold text-[1rem]">
          <bdi>{name}</bdi>
        </h2>
        <p className="break-words text-muted">
          {[roleWords[role].name, email].filter(Boolean).join(" · ")}
          {revoked && <b className="font-semibold text-danger"> · Revoked</b>}
        </p>
      </div>
      <div className="self-center">{role === "teacher" && <Spending spent={member.spent} cap={member.cap} />}</div>
      <div className="flex flex-wrap gap-x-4 gap-y-1 sm:col-span-2">
        <LinkButton onClick={() => openDialog(<ChangeDialog member={member} onChanged={onChanged} />)}>
          {role === "teacher" ? "Change name or allowance" : "Change name"}
        </LinkButton>
        {role === "teacher" && button("refill", "Count from zero")}
        {(path || revoked) && button("renew", revoked ? "Let back in" : "Replace the link")}
        {revoked ? button("erase", "Delete") : button("revoke", "Revoke access")}
      </div>
      {path && (
        <div className="sm:col-span-2">
          <Disclosure title="Their link" open={isNew}>
            <LinkBox label={`Link for ${name}`} link={baseUrl + path} />
            <p className="text-muted text-sm">
              It works like a password, on any number of computers. Send it to them alone.
            </p>
          </Disclosure>
        </div>
      )}
    </article>
  );
}

export function StaffPage() {
  const list = useResource(staff.list, [], { everyMs: 15_000 });
  const [dialog, openDialog] = useDialog();
  const [invited, setInvited] = useState<string>();
  const { data } = list;
  const baseUrl = data?.origin ?? location.origin;
  const onInvited = (id: string) => {
    setInvited(id);
    list.reload();
  };
  const bar = (
    <>
      <Link to="/classes" className={buttonClass("plain")}>
        Classes
      </Link>
      <AppMenu />
    </>
  );
  return (
    <Page title="Teachers" bar={bar}>
      <div className="flex flex-col gap-5 sm:-mt-6">
        <div className="flex flex-wrap items-start justify-between gap-3">
          <Intro title="Teachers">Each has their own classes, within an allowance that you set.</Intro>
          {data && (
            <Button variant="primary" onClick={() => openDialog(<InviteDialog list={data} onInvited={onInvited} />)}>
              Invite a colleague
            </Button>
          )}
        </div>
        <LoadError resource={list} />
        {data && !data.by_email && isLocal(baseUrl) && (
          <Notice tone="warn">
            These links open only on this computer, because a teacher’s sign-in never crosses the room’s unencrypted
            network. For colleagues on their own computers, run Glassbox on a school server.
          </Notice>
        )}
        {data?.teachers.length === 0 && (
          <EmptyState title="So far, you are the only teacher">
            <p>
              Invite a teacher, who sees no class but their own and those shared with them. Or invite a safeguarding
              lead, who reads the flags of every class.
            </p>
          </EmptyState>
        )}
        <div className="panel divide-y empty:hidden">
          {data?.teachers.map((member) => (
            <Member
              key={member.id}
              member={member}
              baseUrl={baseUrl}
              isNew={member.id === invited}
              openDialog={openDialog}
              onChanged={list.reload}
            />
          ))}
        </div>
      </div>
      {dialog}
    </Page>
  );
}
