import { use, useState } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { CloseDialog, Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { SelectField, TextField } from "@/components/ui/field";
import { LoadError, Notice } from "@/components/ui/notice";
import { count, dateAndTime, plural, size } from "@/lib/format";
import { useResource, useTask } from "@/lib/hooks";
import type { Transcript, Transcripts } from "@/lib/wire.gen";
import { library } from "./api";
import { useImport } from "./importing";
import { type Order, orders, search } from "./search";

const pageSize = 50;

/** Opening it is what makes Glassbox look. */
export function FindDialog() {
  const found = useResource(library.transcripts);
  return (
    <Dialog
      width="wide"
      title="Other agents’ sessions"
      description="Found on this computer. Opening one copies it into Glassbox, and leaves the agent’s file as it is."
    >
      <LoadError resource={found} />
      {found.loading && (
        <p role="status" className="text-muted">
          Looking…
        </p>
      )}
      {found.data && <Found {...found.data} lookAgain={found.reload} />}
    </Dialog>
  );
}

function Found({ transcripts, places, problems, lookAgain }: Transcripts & { lookAgain: () => void }) {
  return (
    <>
      {transcripts.length > 0 ? (
        <List transcripts={transcripts} />
      ) : (
        <p role="status">
          No session was found. If the agent ran on another computer or in a container, copy its file here and choose
          Import.
        </p>
      )}
      <div>
        {problems.length > 0 && <Lines title={`${count(problems.length)} could not be read`} lines={problems} />}
        <Lines title="Where Glassbox looked" lines={places} open={transcripts.length === 0} />
        <LinkButton onClick={lookAgain}>Look again</LinkButton>
      </div>
    </>
  );
}

const Lines = ({ title, lines, open }: { title: string; lines: string[]; open?: boolean }) => (
  <Disclosure title={title} open={open}>
    <ul className="data wrap-anywhere">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  </Disclosure>
);

function List({ transcripts }: { transcripts: Transcript[] }) {
  const [words, setWords] = useState("");
  const [order, setOrder] = useState<Order>("newest");
  const [limit, setLimit] = useState(pageSize);
  const [chosen, choose] = useState<string>();
  const close = use(CloseDialog);
  const task = useTask();
  const { start, bar } = useImport();
  const open = (id: string) =>
    task.run(async () => {
      choose(id);
      await start(`/api/transcripts/${id}/import`);
      close();
    });
  const rows = search(transcripts, words, order);
  return (
    <>
      <div className="grid gap-3 sm:grid-cols-[1fr_12rem]">
        <TextField
          type="search"
          label="Search"
          placeholder="A project, an agent, words or a date"
          autoFocus
          value={words}
          onChange={setWords}
          disabled={task.working}
        />
        <SelectField label="Order" value={order} options={orders} onChange={(value) => setOrder(value as Order)} />
      </div>
      <p role="status" className="data">
        {rows.length < transcripts.length && `${count(rows.length)} of `}
        {plural(transcripts.length, "session")}
        {rows.length === 0 && ". Try fewer words."}
      </p>
      <ul aria-label="Sessions found" className="divide-y rounded-lg border empty:hidden">
        {rows.slice(0, limit).map(({ id, agent, project, firstMessage, updatedAt, bytes }) => (
          <li key={id}>
            <button
              type="button"
              aria-disabled={task.working}
              className="group block w-full rounded-lg px-3 py-2 text-left -outline-offset-2 aria-disabled:cursor-default"
              onClick={() => open(id)}
            >
              <span dir="auto" className="line-clamp-2 font-medium wrap-anywhere group-hover:text-accent">
                {firstMessage || "(No typed message at its start)"}
              </span>{" "}
              <span className="data flex flex-wrap justify-between gap-x-4">
                <span className="wrap-anywhere">{project || "project unknown"}</span>{" "}
                <span>{[agent, dateAndTime(updatedAt), size(bytes).replace(" ", "\u00a0")].join(" · ")}</span>
              </span>
            </button>
            {id === chosen && (bar || task.error) && (
              <div className="px-3 pb-2">{bar || <Notice tone="danger">{task.error?.message}</Notice>}</div>
            )}
          </li>
        ))}
      </ul>
      {rows.length > limit && (
        <Button className="shrink-0 self-center" onClick={() => setLimit(limit + pageSize)}>
          Show more ({count(rows.length - limit)} left)
        </Button>
      )}
    </>
  );
}
