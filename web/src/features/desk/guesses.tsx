import { useState } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import type { GridTask, GuessGroup } from "@/lib/wire.gen";
import { Board } from "./board";

function outcome({ learners, right, wrong }: GuessGroup): string {
  const waiting = learners - right - wrong;
  return [right && `${right} right`, wrong && `${wrong} wrong`, waiting && `${waiting} waiting`]
    .filter(Boolean)
    .join(", ");
}

function Split({ guesses, revealed }: { guesses: GuessGroup[]; revealed: boolean }) {
  const total = guesses.reduce((sum, group) => sum + group.learners, 0);
  const share = (n: number) => ({ width: `${(100 * n) / total}%` });
  return (
    <ul className="flex flex-col gap-[0.4em]">
      {guesses.map((group) => (
        <li key={group.claim}>
          <p className="flex flex-wrap justify-between gap-x-[0.6em]">
            <span>
              <b className="font-semibold">{group.learners}</b> {group.claim}
            </span>{" "}
            {revealed && <span className="text-muted">{outcome(group)}</span>}
          </p>
          <span aria-hidden className="flex h-[0.5em] overflow-hidden rounded-full bg-ground-mid">
            {revealed && <span className="bg-accent" style={share(group.right)} />}
            {revealed && <span className="bg-danger" style={share(group.wrong)} />}
            <span className="bg-edge" style={share(group.learners - (revealed ? group.right + group.wrong : 0))} />
          </span>
        </li>
      ))}
    </ul>
  );
}

/** The split comes first, so that the class can argue before it sees what happened. */
function GuessBoard({ task, onClose }: { task: GridTask; onClose: () => void }) {
  const [revealed, setRevealed] = useState(false);
  return (
    <Board title={revealed ? "What happened" : "What we guessed"} onClose={onClose}>
      <div className="m-auto flex w-full max-w-[30em] flex-col gap-[1em] text-[1.5em]">
        <p className="text-muted">{task.question ?? "What will the model do?"}</p>
        <div aria-live="polite">
          <Split guesses={task.guesses} revealed={revealed} />
        </div>
        <Button
          variant="primary"
          className="min-h-11! self-start px-5 text-[1.125rem]!"
          onClick={() => setRevealed(!revealed)}
        >
          {revealed ? "Hide" : "Show"} what happened
        </Button>
      </div>
    </Board>
  );
}

export function Guesses({ tasks }: { tasks: GridTask[] }) {
  const [onBoard, setOnBoard] = useState(-1);
  const guessed = [...tasks.entries()].filter(([, task]) => task.guesses.length > 0);
  const shown = tasks[onBoard];
  if (guessed.length === 0) return null;
  return (
    <section aria-labelledby="guesses" className="panel flex flex-col gap-1.5 px-3 py-2.5 text-sm">
      <h2 id="guesses" className="font-semibold text-base">
        First guesses
      </h2>
      {guessed.map(([place, task]) => (
        <div key={place}>
          <div className="flex items-baseline justify-between">
            <h3 className="font-medium">Task {place + 1}</h3>
            <LinkButton
              aria-label={`Show the class their guesses at task ${place + 1}`}
              onClick={() => setOnBoard(place)}
            >
              Show the class
            </LinkButton>
          </div>
          <Split guesses={task.guesses} revealed />
        </div>
      ))}
      {shown && <GuessBoard task={shown} onClose={() => setOnBoard(-1)} />}
    </section>
  );
}
