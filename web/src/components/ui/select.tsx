import type { ComponentProps } from "react";

export interface SelectProps extends Omit<ComponentProps<"select">, "onChange"> {
  /** A bare text is its own label. They come after any children. */
  options?: (string | readonly [value: string, label: string])[];
  onChange: (value: string) => void;
}

export function Select({ options = [], onChange, className = "field", children, ...props }: SelectProps) {
  return (
    <select className={className} onChange={(event) => onChange(event.target.value)} {...props}>
      {children}
      {options.map((option) => {
        const [value, label] = typeof option === "string" ? [option, option] : option;
        return (
          <option key={value} value={value}>
            {label}
          </option>
        );
      })}
    </select>
  );
}
