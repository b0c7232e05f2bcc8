import { Link } from "@tanstack/react-router";
import { use } from "react";
import { buttonClass } from "@/components/ui/button";
import { EmptyState, LoadError, Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { useNow, useResource } from "@/lib/hooks";
import { type Filters, polling, research } from "../api";
import { Frame, Visitor } from "../frame";
import { Skill } from "../guide/skill";
import { Glance } from "./glance";
import { RecordList } from "./record-list";
import { useReviewSearch } from "./search";

/** How many of the latest records may stand in the glance by their codes. */
const glanced = 100;

export function Overview() {
  const me = use(Visitor);
  const [{ class: class_id, state }, change] = useReviewSearch();
  const now = useNow(15_000);
  const classList = useResource(research.classes);
  const classes = classList.data?.classes ?? [];
  const seen = useResource(
    (filters: Filters) => Promise.all([research.glance(filters), research.list(filters, glanced)]),
    [{ class_id }],
    polling,
  );
  const [glance, recent] = seen.data ?? [];
  const setup = (
    <Link to="/setup" className={buttonClass("link")}>
      Set up a model
    </Link>
  );
  const bar = (
    <Link to="/research/guide" className={buttonClass("link")}>
      How this works
    </Link>
  );
  return (
    <Frame title="Review" width="max-w-6xl" bar={bar}>
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="mr-auto font-semibold text-[1.625rem] leading-tight tracking-tight max-sm:w-full">
          Your students’ research
        </h1>
        {classes.length > 0 && (
          <Select
            aria-label="Class"
            className="field w-auto max-w-56"
            value={class_id ?? ""}
            options={classes.map(({ id, name, revoked }) => [id, revoked ? `${name} (revoked)` : name])}
            onChange={(id) => change({ class: id })}
          >
            <option value="">All classes</option>
          </Select>
        )}
        <Link
          to="/classes"
          search={class_id ? { class: class_id } : {}}
          className={buttonClass(classList.data && classes.length === 0 ? "primary" : "plain")}
        >
          Class links
        </Link>
      </div>
      {!me?.guide_model && (
        <Notice tone="info" action={me?.role === "owner" && setup}>
          No model is set up, so students get prompt cards to copy in place of the guide. Every step still works.
        </Notice>
      )}
      <LoadError resource={seen} />
      {glance?.total === 0 && (
        <EmptyState title="Nobody has started yet">
          <p>
            Make a class link and give it to your students. Each piece of work appears here under a short code, which
            the student sees at the top of their page.
          </p>
          <Link to="/research" className={buttonClass("link")}>
            Try it as a student
          </Link>
        </EmptyState>
      )}
      {glance && recent && glance.total > 0 && (
        <>
          <Glance
            glance={glance}
            rows={recent.sessions}
            now={now}
            chosen={state}
            onChoose={(name) => change({ state: name })}
          />
          <Skill
            key={class_id}
            ask={{ skill: "research-insight-summarizer", class_id }}
            action="Look for patterns"
            gives="AI reads short summaries of this work, without the chats, and says what it notices."
          />
          <RecordList classes={classes} now={now} />
        </>
      )}
    </Frame>
  );
}
