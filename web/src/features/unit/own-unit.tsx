import { Link, useNavigate } from "@tanstack/react-router";
import { Button, buttonClass } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import { clip, plural, titleOf } from "@/lib/format";
import { type Resource, useResource } from "@/lib/hooks";
import { report } from "@/lib/notify";
import { may, role } from "@/lib/visitor";
import type { OwnItem, OwnUnit } from "@/lib/wire.gen";
import { polling, units } from "./api";
import { standingText, standingTone } from "./words";

const isToDo = ({ open, state }: OwnItem) =>
  state === "sent_back" || (open && (state === "not_started" || state === "started"));

function Way({ item, next }: { item: OwnItem; next: boolean }) {
  const navigate = useNavigate();
  const { lesson, session_id: sessionId, record_id: record, open } = item;
  const words = item.state === "not_started" ? "Start" : isToDo(item) ? "Go on" : "Look back";
  const props = {
    "aria-label": `${words}: ${clip(item.title, 80)}`,
    className: `${buttonClass(next ? "primary" : "plain")} min-w-24`,
    children: words,
  };
  const start = () =>
    units.start(item.id).then(({ record_id }) => navigate({ to: "/research", search: { record: record_id } }), report);
  if (record && may("research")) return <Link to="/research" search={{ record }} {...props} />;
  if (sessionId) return <Link to="/session/$sessionId" params={{ sessionId }} {...props} />;
  if (!open) return null;
  if (lesson) return <Link to="/lessons/$lesson" params={{ lesson }} {...props} />;
  return <Button {...props} className="min-w-24" variant={next ? "primary" : "plain"} onClick={start} />;
}

function Items({ items }: { items: OwnItem[] }) {
  const next = items.find(isToDo);
  return (
    <section aria-labelledby="own-unit" className="flex flex-col gap-2">
      <h2 id="own-unit" className="font-semibold text-[1rem]">
        Your class’s unit
      </h2>
      <ol className="panel divide-y">
        {items.map((item, place) => (
          <li key={item.id} className="flex items-center gap-3 px-4 py-2.5">
            <span aria-hidden className="data grid size-7 shrink-0 place-items-center rounded-full border">
              {place + 1}
            </span>
            <div className="min-w-0 flex-1">
              <p dir="auto" className={`line-clamp-3 ${item.open ? "font-medium" : "text-muted"}`}>
                {item.title || "A research question"}
              </p>
              <p className="text-sm">
                <span className="text-muted">{item.kind === "lesson" ? "Lesson" : "Research"} · </span>
                <span className={standingTone[item.state]}>
                  {!item.open && item.state === "not_started" ? "Not open yet" : standingText(item.kind, item)}
                </span>
                {!item.open && item.state === "started" && <span className="text-muted"> · Not open just now</span>}
              </p>
            </div>
            <Way item={item} next={item === next} />
          </li>
        ))}
      </ol>
    </section>
  );
}

const nothing = async (): Promise<OwnUnit> => ({ items: [], commented: [] });

/** It follows the teacher's changes. Only a learner has one. */
export const useOwnUnit = () =>
  useResource(role === "learner" ? units.own : nothing, [], role === "learner" ? polling : {});

/** What a learner has been assigned, and where their teacher has commented. */
export function OwnUnitPanel({ unit }: { unit: Resource<OwnUnit> }) {
  const { items = [], commented = [] } = unit.data ?? {};
  return (
    <>
      {!unit.data && <LoadError resource={unit} />}
      {items.length > 0 && <Items items={items} />}
      {commented.length > 0 && (
        <section aria-label="Your teacher’s comments" className="rounded-lg bg-warn-soft px-4 py-2">
          <h2 className="font-semibold">Your teacher has commented</h2>
          <ul>
            {commented.map((session) => (
              <li key={session.session_id} className="py-0.5">
                <Link to="/session/$sessionId" params={{ sessionId: session.session_id }} className="underline">
                  {titleOf(session)}
                </Link>{" "}
                <span className="text-sm">({plural(session.comments, "comment")})</span>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

export const OwnUnitSection = () => <OwnUnitPanel unit={useOwnUnit()} />;
