import { Link } from "@tanstack/react-router";
import { type ReactNode, useEffect, useState } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { FormDialog, useDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { LoadError } from "@/components/ui/notice";
import { api, type Fault } from "@/lib/api";
import { forgetDrafts, sessionKey, sessionsWithDrafts } from "@/lib/drafts";
import { age, count, plural, titleOf } from "@/lib/format";
import { useNow, useResource } from "@/lib/hooks";
import type { SessionSummary } from "@/lib/wire.gen";
import { group } from "./group";
import { HowItWorks } from "./how-it-works";
import { RenameDialog } from "./rename-dialog";

const pageSize = 50;

const search = async (words: string) => ({ words, ...(await api.sessions(words.trim())) });

/** A session can be deleted, or expire, while no page is looking. One that is not listed may also be a shared one. */
function forgetDraftsOfDeleted(listed: SessionSummary[]): void {
  for (const id of sessionsWithDrafts()) {
    if (listed.some(({ sessionId }) => sessionId === id)) continue;
    api.session(id, "").catch((fault: Fault) => fault.code === "not_found" && forgetDrafts(sessionKey(id)));
  }
}

const DeleteDialog = ({ session, onDeleted }: { session: SessionSummary; onDeleted: () => void }) => (
  <FormDialog
    destructive
    title="Delete this session?"
    description={`“${titleOf(session)}” goes, with all its ${session.kind === "recording" && !session.parentId ? "linked sessions, " : ""}branches, cards and snapshots. This cannot be undone.`}
    action="Delete session"
    onSubmit={async () => {
      await api.deleteSession(session.sessionId);
      forgetDrafts(sessionKey(session.sessionId));
      onDeleted();
    }}
  />
);

function Linked({ sessions, open }: { sessions: SessionSummary[]; open: boolean }) {
  return (
    <div className="-mt-1.5 w-full pb-2 pl-4">
      <Disclosure title={plural(sessions.length, "linked session")} open={open}>
        <ul className="max-h-64 overflow-y-auto border-l pl-3">
          {sessions.map((session) => (
            <li key={session.sessionId}>
              <Link
                to="/session/$sessionId"
                params={{ sessionId: session.sessionId }}
                className="flex min-h-7 items-center gap-3 rounded text-sm -outline-offset-2 hover:text-accent hover:underline"
              >
                <span className="truncate">{titleOf(session)}</span>{" "}
                <span className="data shrink-0">{plural(session.steps, "step")}</span>
              </Link>
            </li>
          ))}
        </ul>
      </Disclosure>
    </div>
  );
}

export function SessionList({ notice }: { notice?: ReactNode }) {
  const [words, setWords] = useState("");
  const [limit, setLimit] = useState(pageSize);
  const [dialog, openDialog] = useDialog();
  const list = useResource(search, [words]);
  const now = useNow(60_000);
  const sessions = group(list.data?.sessions ?? []);
  useEffect(() => {
    if (list.data?.words === "") forgetDraftsOfDeleted(list.data.sessions);
  }, [list.data]);

  const rename = (session: SessionSummary) =>
    openDialog(
      <RenameDialog
        session={session}
        onSubmit={(title) => api.renameSession(session.sessionId, title).then(list.reload)}
      />,
    );
  const remove = (session: SessionSummary) => openDialog(<DeleteDialog session={session} onDeleted={list.reload} />);

  if (!list.data && !list.error) return null;
  if (list.data?.words === "" && sessions.length === 0) return <HowItWorks />;
  return (
    <section aria-labelledby="sessions" className="flex flex-col gap-3">
      <div className="flex items-center justify-between gap-4">
        <h2 id="sessions" className="whitespace-nowrap font-semibold text-[1rem]">
          Your sessions
        </h2>
        <input
          type="search"
          aria-label="Search sessions"
          placeholder="Search"
          className="field max-w-64"
          value={words}
          onChange={(event) => setWords(event.target.value)}
        />
      </div>
      <LoadError resource={list} />
      {notice}
      {list.data && sessions.length === 0 && (
        <p role="status" className="panel px-4 py-6 text-center text-muted">
          No session matches “{list.data.words}”. Try fewer words.
        </p>
      )}
      <ul className="panel divide-y empty:hidden">
        {sessions.slice(0, limit).map(({ session, linked }) => (
          <li key={session.sessionId} className="flex flex-wrap items-center gap-x-4 pr-4">
            <Link
              to="/session/$sessionId"
              params={{ sessionId: session.sessionId }}
              className="group min-w-0 flex-1 rounded-[10px] py-2.5 pl-4"
            >
              <span className="block truncate font-medium group-hover:text-accent group-hover:underline">
                {titleOf(session)}
              </span>
              <span className="data block truncate">
                {session.kind === "recording" && (
                  <span className="mr-2 inline-block rounded-full bg-accent-soft px-2 text-accent">
                    {session.parentId ? "part of a recording" : "recording"}{" "}
                  </span>
                )}
                {[age(session.updatedAt, now), plural(session.steps, "step"), session.workspace, session.model]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
            </Link>
            <LinkButton aria-label={`Rename ${titleOf(session)}`} onClick={() => rename(session)}>
              Rename
            </LinkButton>
            <LinkButton aria-label={`Delete ${titleOf(session)}`} onClick={() => remove(session)}>
              Delete
            </LinkButton>
            {linked.length > 0 && <Linked sessions={linked} open={Boolean(list.data?.words)} />}
          </li>
        ))}
      </ul>
      {sessions.length > limit && (
        <Button className="self-center" onClick={() => setLimit(limit + pageSize)}>
          Show older sessions ({count(sessions.length - limit)} more)
        </Button>
      )}
      {dialog}
    </section>
  );
}
