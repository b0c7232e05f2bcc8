import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { download } from "@/lib/download";
import { age, count } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type { ClassLink, ResearchSummary } from "@/lib/wire.gen";
import { polling, research } from "../api";
import { ReadinessBadges, Track } from "../marks";
import { questionOf, stepLabel, stepNames, workCode } from "../words";
import { type ReviewSearch, useReviewSearch } from "./search";
import { isQuiet, standing } from "./standing";

const pageSize = 20;

const readiness = {
  first: "Ready for first pass",
  second: "Ready for second pass",
  review: "Ready for review",
  not_review: "Not ready for review",
};

function Row({ row, className, now }: { row: ResearchSummary; className?: string; now: number }) {
  return (
    <li>
      <Link
        to="/research/review"
        search={(search: ReviewSearch) => ({ ...search, record: row.session_id })}
        className="group grid items-center gap-x-6 gap-y-1 rounded-[10px] px-4 py-2.5 lg:grid-cols-[minmax(0,1fr)_17rem_17.5rem]"
      >
        <span className="min-w-0">
          <span dir="auto" className="line-clamp-2 font-medium group-hover:text-accent group-hover:underline">
            {questionOf(row.question)}
          </span>
          <span className="data block">
            <span className="text-ink">{workCode(row.session_id)}</span> · {row.label && `${row.label} · `}
            {[className, `saved ${age(Date.parse(row.saved_at), now)}`].filter(Boolean).join(" · ")}
          </span>
        </span>
        <span className="text-sm">
          <span className="flex items-center gap-2">
            <Track step={row.state} />
            {stepLabel(row.state)}
          </span>
          <span className={isQuiet(row, now) ? "text-warn" : "text-muted"}>{standing(row)}</span>
        </span>
        <ReadinessBadges readiness={row.readiness} />
      </Link>
    </li>
  );
}

export function RecordList({ classes, now }: { classes: ClassLink[]; now: number }) {
  const [{ q, state, ready, class: class_id, page }, change] = useReviewSearch();
  // The address changes a moment after each key, which is too late for a field's value.
  const [words, setWords] = useState(q ?? "");
  const before = Math.max(0, Math.floor(Number(page) || 1) - 1);
  const list = useResource(research.list, [{ q, state, ready, class_id }, pageSize, before * pageSize], polling);
  const { sessions = [], total = 0 } = list.data ?? {};
  const last = before * pageSize + sessions.length;
  const clear = () => {
    setWords("");
    change({ q: "", state: "", ready: "" });
  };
  return (
    <section aria-labelledby="work" className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-2">
        <h2 id="work" className="mr-auto font-semibold text-[1rem] max-md:w-full">
          Recent work
        </h2>
        <input
          type="search"
          aria-label="Search the questions"
          placeholder="Search the questions"
          className="field md:w-52"
          value={words}
          onChange={({ target }) => {
            setWords(target.value);
            change({ q: target.value.trim() });
          }}
        />
        <Select
          aria-label="Step"
          className="field w-auto"
          value={state ?? ""}
          options={[["", "Any step"], ...stepNames.map((name) => [name, stepLabel(name)] as const)]}
          onChange={(state) => change({ state })}
        />
        <Select
          aria-label="Readiness"
          className="field w-auto"
          value={ready ?? ""}
          options={[["", "Any readiness"], ...Object.entries(readiness)]}
          onChange={(ready) => change({ ready })}
        />
        <Button onClick={() => download(research.csvUrl({ q, state, ready, class_id }), "research.csv")}>
          Download as CSV
        </Button>
      </div>
      <LoadError resource={list} />
      {list.data && sessions.length === 0 && (
        <p role="status" className="panel px-4 py-6 text-center text-muted">
          Nothing matches. <LinkButton onClick={clear}>Clear the filters</LinkButton>
        </p>
      )}
      <ul className="panel divide-y empty:hidden">
        {sessions.map((row) => (
          <Row
            key={row.session_id}
            row={row}
            now={now}
            className={class_id ? undefined : classes.find(({ id }) => id === row.class_id)?.name}
          />
        ))}
      </ul>
      {total > pageSize && sessions.length > 0 && (
        <nav aria-label="Pages" className="flex items-center justify-center gap-4">
          <Button aria-disabled={before === 0} onClick={() => before > 0 && change({ page: String(before) })}>
            Newer
          </Button>
          <span role="status" className="data">
            {count(before * pageSize + 1)} to {count(last)} of {count(total)}
          </span>
          <Button aria-disabled={last >= total} onClick={() => last < total && change({ page: String(before + 2) })}>
            Older
          </Button>
        </nav>
      )}
    </section>
  );
}
