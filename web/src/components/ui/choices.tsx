import { useId } from "react";

interface ChoicesProps<T> {
  legend: string;
  value: T;
  /** Shows the round buttons, which chips hide. */
  radios?: boolean;
  options: [value: T, label: string][];
  onChange: (value: T) => void;
}

const chip =
  "relative flex min-h-8 min-w-10 items-center justify-center rounded-lg border px-2.5 text-sm hover:border-edge has-checked:border-accent has-checked:bg-accent-soft has-checked:font-semibold";
const radio =
  "flex min-h-8 cursor-pointer items-center gap-2 rounded-lg border bg-paper px-2.5 text-sm pointer-coarse:min-h-10 has-checked:border-accent has-checked:bg-accent-soft";

/** Radio buttons in a row. */
export function Choices<T extends string | number>({ legend, value, radios, options, onChange }: ChoicesProps<T>) {
  const name = useId();
  return (
    <fieldset className="min-w-0">
      <legend className={`mb-1 font-medium ${radios ? "" : "text-sm"}`}>{legend}</legend>
      <div className="flex flex-wrap gap-1.5">
        {options.map(([option, label]) => (
          <label key={option} className={radios ? radio : chip}>
            <input
              type="radio"
              name={name}
              checked={option === value}
              onChange={() => onChange(option)}
              className={
                radios ? "accent-accent" : "absolute inset-0 size-full cursor-pointer appearance-none rounded-lg"
              }
            />
            {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
