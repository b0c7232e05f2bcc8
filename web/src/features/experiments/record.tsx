import { Dialog } from "@/components/ui/dialog";
import { EmptyState, LoadError } from "@/components/ui/notice";
import { age } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type { Prediction, PredictionRecord, PredictionScore } from "@/lib/wire.gen";
import { predictionRecord } from "./api";
import { percent } from "./words";

export function RecordDialog() {
  const record = useResource(predictionRecord);
  return (
    <Dialog width="medium" title="My predictions" description="Your guesses in all your sessions.">
      <LoadError resource={record} />
      {record.data && <RecordView record={record.data} />}
    </Dialog>
  );
}

const looks: Record<Prediction["verdict"], [sign: string, words: string, look: string]> = {
  right: ["✓", "right", "bg-accent text-on-accent"],
  partly: ["½", "partly right", "bg-warn-soft"],
  wrong: ["✗", "wrong", "bg-danger-soft"],
  unjudged: ["?", "waits for your verdict", "bg-well"],
  waiting: ["…", "waits for the model", "bg-well"],
};

const rate = ({ right, partly, scored }: PredictionScore) => (right + partly / 2) / scored;
const tally = ({ right, partly, scored }: PredictionScore) =>
  `${right} of ${scored} right${partly > 0 ? `, and ${partly} partly` : ""}`;
/** How many guesses make the first and the latest stretch, and how many are listed. */
const stretch = 5;
const listed = 20;

function Sign({ verdict }: Pick<Prediction, "verdict">) {
  const [sign, words, look] = looks[verdict];
  return (
    <span
      role="img"
      aria-label={words}
      title={words}
      className={`grid size-5 shrink-0 place-items-center rounded text-xs ${look}`}
    >
      {sign}
    </span>
  );
}

/** A person's record over time. It needs no open session. */
export function RecordView({ record }: { record: PredictionRecord }) {
  const { predictions, levels, checked, brier } = record;
  if (predictions.length === 0) {
    return (
      <EmptyState title="No guesses yet">
        <p>Press Predict first before a step. When you can predict what an agent will do, you understand it.</p>
      </EmptyState>
    );
  }
  const scored = predictions.filter((p) => p.verdict !== "waiting" && p.verdict !== "unjudged");
  const right = (some: Prediction[]) => some.filter((p) => p.verdict === "right").length;
  return (
    <>
      {scored.length > 0 && (
        <section aria-label="Over time" className="flex flex-col gap-1.5">
          <h3 className="font-semibold">{tally(record)}</h3>
          <p className="flex flex-wrap gap-1">
            {scored.map((p) => (
              <Sign key={p.id} verdict={p.verdict} />
            ))}
          </p>
          <p className="text-muted text-sm">
            Oldest first.
            {scored.length >= 2 * stretch &&
              ` Of your first ${stretch} you got ${right(scored.slice(0, stretch))} right, and of your last ${stretch}, ${right(scored.slice(-stretch))}.`}
            {checked.scored < record.scored && ` You judged ${record.scored - checked.scored} yourself.`}
          </p>
        </section>
      )}
      {levels.length > 0 && (
        <section aria-label="By confidence" className="flex flex-col gap-1.5 text-sm">
          <h3 className="font-semibold text-base">Do you know when you know?</h3>
          {levels.map((level) => (
            <div key={level.confidence} className="grid items-center gap-x-3 gap-y-1.5 pb-1 sm:grid-cols-[20rem_1fr]">
              <p>
                When {level.confidence}% sure: {tally(level)} ({percent(rate(level))})
              </p>
              <div aria-hidden className="relative h-2 rounded-full bg-stone">
                <div className="h-full rounded-full bg-accent" style={{ width: `${rate(level) * 100}%` }} />
                <div
                  className="absolute -inset-y-1 w-0.5 -translate-x-full bg-ink"
                  style={{ left: `${level.confidence}%` }}
                />
              </div>
            </div>
          ))}
          <p className="text-muted">
            After many guesses, a good guesser's bars end near the marks. Your error score (Brier) is{" "}
            {brier?.toFixed(2)}: 0 is perfect, and always saying 50% gives 0.25.
          </p>
        </section>
      )}
      <section aria-label="Latest guesses" tabIndex={0} className="flex flex-col gap-1 text-sm">
        <h3 className="font-semibold text-base">Latest guesses</h3>
        {predictions
          .slice(-listed)
          .reverse()
          .map((p) => (
            <p key={p.id} className="flex items-start gap-2">
              <Sign verdict={p.verdict} />
              <span className="min-w-0 flex-1">{p.claim}</span>
              <span className="data shrink-0">
                {p.confidence}% · {age(p.timestamp, Date.now())}
              </span>
            </p>
          ))}
      </section>
    </>
  );
}
