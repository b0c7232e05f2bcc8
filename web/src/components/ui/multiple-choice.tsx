import { useId } from "react";
import { Quoting } from "./quoting";

interface MultipleChoiceProps {
  /** Names the group for a screen reader. The question itself stands above it. */
  question: string;
  choices: string[];
  value?: number;
  /** Those that have been tried, and were wrong. */
  ruledOut?: number[];
  disabled?: boolean;
  onChange: (place: number) => void;
}

/** Radio buttons, one to a line, or two where all are short, which leaves a phone room for what they ask about. */
export function MultipleChoice({ question, choices, value, ruledOut = [], disabled, onChange }: MultipleChoiceProps) {
  const name = useId();
  const short = choices.every((choice) => choice.length <= 12);
  return (
    <fieldset
      aria-label={question}
      disabled={disabled}
      className={`grid min-w-0 gap-1 ${short ? "grid-cols-2" : "grid-cols-1"}`}
    >
      {[...choices.entries()].map(([place, choice]) => (
        <label
          key={place}
          className="flex min-h-8 cursor-pointer items-center gap-2 rounded-lg border bg-paper px-2.5 py-1 pointer-coarse:min-h-9 has-disabled:cursor-default has-checked:border-accent has-checked:font-medium has-disabled:text-muted"
        >
          <input
            type="radio"
            name={name}
            className="size-4 shrink-0 accent-accent"
            checked={place === value}
            disabled={ruledOut.includes(place)}
            onChange={() => onChange(place)}
          />
          <span dir="auto" className="min-w-0 flex-1">
            <Quoting text={choice} />
          </span>
          {ruledOut.includes(place) && <span className="shrink-0 text-sm">✗ tried</span>}
        </label>
      ))}
    </fieldset>
  );
}
