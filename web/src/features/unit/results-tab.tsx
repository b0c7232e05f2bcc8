import { Link } from "@tanstack/react-router";
import { useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState, LoadError, Notice } from "@/components/ui/notice";
import { toFault } from "@/lib/api";
import { download } from "@/lib/download";
import { count, plural } from "@/lib/format";
import { useResource, useWindowEvent } from "@/lib/hooks";
import { composing } from "@/lib/keys";
import { announce } from "@/lib/notify";
import type { CheckScore, ClassLink, LearnerResults, ResultCell, ResultColumn } from "@/lib/wire.gen";
import { polling, units } from "./api";
import { standingText, standingTone } from "./words";

/** Marks as they are typed, by label. Each stands in place of the server's until a later answer has it. */
function useMarks(classId: string, reload: () => void) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [failure, setFailure] = useState<string>();
  const unsaved = useRef(new Map<string, string>());
  const queue = useRef(Promise.resolve(true));
  const type = (label: string, mark: string) => {
    unsaved.current.set(label, mark);
    setTyped((marks) => ({ ...marks, [label]: mark }));
  };
  const send = async () => {
    let failed: string | undefined;
    for (const [label, mark] of [...unsaved.current]) {
      try {
        await units.mark(classId, label, mark);
        announce(`${label}’s mark is saved.`);
      } catch (error) {
        failed = `${label}’s mark is not saved. ${toFault(error).message}`;
        if (toFault(error).code !== "not_found") continue;
      }
      if (unsaved.current.get(label) === mark) unsaved.current.delete(label);
      reload();
    }
    setFailure(failed);
    return !failed;
  };
  const save = () => {
    queue.current = queue.current.then(send);
    return queue.current;
  };
  const settle = ({ label, mark }: LearnerResults) => {
    if (typed[label] === mark && !unsaved.current.has(label)) setTyped(({ [label]: _, ...others }) => others);
  };
  useWindowEvent("beforeunload", (event) => {
    if (unsaved.current.size === 0) return;
    save();
    event.preventDefault();
  });
  return { typed, failure, type, save, settle };
}

function Cell({ cell, column }: { cell: ResultCell; column: ResultColumn }) {
  const { session_id: sessionId, record_id: record, tries, hints, guesses, guesses_right: right } = cell;
  const text = standingText(column.kind, cell);
  const className = `${standingTone[cell.state]} inline-flex min-h-6 items-center`;
  const link = { className: `${className} underline decoration-edge underline-offset-2`, children: text };
  return (
    <td className="whitespace-nowrap px-3 py-0.5">
      {record ? (
        <Link to="/research/review" search={{ record }} {...link} />
      ) : sessionId ? (
        <Link to="/session/$sessionId" params={{ sessionId }} {...link} />
      ) : (
        <span className={className}>{text}</span>
      )}{" "}
      <span className="ml-1 text-muted text-xs">
        {[tries > 0 && `${count(tries)} ${tries === 1 ? "try" : "tries"}`, hints > 0 && plural(hints, "hint")]
          .filter(Boolean)
          .join(", ")}
      </span>
      {guesses > 0 && (
        <span className="block text-xs">
          {right} of {guesses} at first guess
        </span>
      )}
    </td>
  );
}

const Score = ({ score }: { score?: CheckScore }) => (
  <td className="whitespace-nowrap px-3">
    {score ? `${score.right} of ${score.of}` : <span className="text-muted">Not done</span>}{" "}
    {score && score.lessonsDone > 0 && (
      <span className="ml-1 text-muted text-xs">after {plural(score.lessonsDone, "lesson")}</span>
    )}
  </td>
);

/** A row for each learner, with a box for their mark. */
export function ResultsTab({ link }: { link: ClassLink }) {
  const results = useResource(units.results, [link.id], polling);
  const marks = useMarks(link.id, results.reload);
  if (!results.data) return <LoadError resource={results} />;
  const { columns, learners } = results.data;
  for (const learner of learners) marks.settle(learner);
  const toNext = (place: number) => document.getElementById(`mark-${place + 1}`)?.focus();
  const saveSheet = async () => (await marks.save()) && download(units.sheetUrl(link.id), "results.csv");
  return (
    <section aria-labelledby="results" className="flex min-w-0 flex-col gap-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
        <h2 id="results" className="font-semibold text-[1rem]">
          Results
        </h2>
        <p className="mr-auto text-muted text-sm">
          Only teachers see marks. Enter saves one and goes to the next. The sheet also has written answers.
        </p>
        <Button onClick={saveSheet}>Download the sheet</Button>
      </div>
      <LoadError resource={results} />
      {marks.failure && (
        <div className="sticky top-2 z-10">
          <Notice tone="danger" action={<Button onClick={marks.save}>Try again</Button>}>
            {marks.failure}
          </Notice>
        </div>
      )}
      {learners.length === 0 ? (
        <div className="panel">
          <EmptyState title="Nobody has joined yet">
            <p>Each learner gets a row here as they come in.</p>
          </EmptyState>
        </div>
      ) : (
        <section
          aria-label="Results by learner"
          tabIndex={0}
          className="panel max-h-[max(20rem,100dvh-12.5rem)] scroll-pt-16 scroll-pl-44 overflow-auto"
        >
          <table className="w-full text-left text-sm">
            <thead className="sticky top-0 z-1 bg-paper shadow-sm">
              <tr className="align-bottom [&>th]:px-3 [&>th]:py-2 [&>th]:font-medium">
                <th className="sticky left-0 bg-paper">Learner</th>
                <th>Mark</th>
                <th className="whitespace-nowrap">First guesses</th>
                <th className="whitespace-nowrap">Check before</th>
                <th className="whitespace-nowrap">Check after</th>
                {columns.map(({ id, kind, title }) => (
                  <th key={kind + id} dir="auto" title={title}>
                    <span className="line-clamp-2 min-w-28 max-w-52">{title}</span>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {learners.map(({ label, seat, cells, guesses, guesses_right, check, mark }, place) => (
                <tr key={label} className="border-t">
                  <th scope="row" className="sticky left-0 whitespace-nowrap bg-paper px-3 font-medium">
                    {label} <bdi className="font-normal text-muted">{seat}</bdi>
                  </th>
                  <td className="px-3 py-0.5">
                    <input
                      id={`mark-${place}`}
                      aria-label={`Mark for ${label}`}
                      autoComplete="off"
                      maxLength={100}
                      className="field min-h-7! w-28 px-2! py-0!"
                      value={marks.typed[label] ?? mark}
                      onChange={({ target }) => marks.type(label, target.value)}
                      onBlur={marks.save}
                      onKeyDown={({ key, nativeEvent }) => {
                        if (key !== "Enter" || composing(nativeEvent)) return;
                        marks.save();
                        toNext(place);
                      }}
                    />
                  </td>
                  <td className={`whitespace-nowrap px-3 ${guesses > 0 ? "" : "text-muted"}`}>
                    {guesses > 0 ? `${guesses_right} of ${guesses} right` : "None"}
                  </td>
                  <Score score={check.before} />
                  <Score score={check.after} />
                  {columns.map(
                    (column, at) =>
                      cells[at] && <Cell key={column.kind + column.id} cell={cells[at]} column={column} />,
                  )}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </section>
  );
}
