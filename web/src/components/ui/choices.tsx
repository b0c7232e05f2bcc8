interface ChoicesProps<T> {
  legend: string;
  value: T;
  options: [value: T, label: string][];
  onChange: (value: T) => void;
}

/** Radio buttons drawn as a row of chips. */
export function Choices<T extends string | number>({ legend, value, options, onChange }: ChoicesProps<T>) {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium text-sm">{legend}</legend>
      <div className="flex flex-wrap gap-1.5">
        {options.map(([option, label]) => (
          <label
            key={option}
            className="relative flex min-h-8 min-w-10 items-center justify-center rounded-lg border px-2.5 text-sm hover:border-edge has-checked:border-accent has-checked:bg-accent-soft has-checked:font-semibold"
          >
            <input
              type="radio"
              name={legend}
              checked={option === value}
              onChange={() => onChange(option)}
              className="absolute inset-0 size-full cursor-pointer appearance-none rounded-lg"
            />
            {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
