import { useState } from "react";
import { TextField } from "@/components/ui/field";
import type { Cap } from "@/lib/wire.gen";

interface AmountProps {
  label: string;
  value: number;
  onChange: (value: number) => void;
  hint?: string;
  /** What an empty box, which is sent as 0, means. Without it one is refused. */
  empty?: string;
  step?: string;
}

export function Amount({ value, empty, onChange, ...field }: AmountProps) {
  const [text, setText] = useState(value ? String(value) : "");
  return (
    <TextField
      type="number"
      // A typed 0 would read as "nothing allowed", and mean the opposite.
      min={field.step ?? 1}
      required={!empty}
      placeholder={empty}
      value={text}
      onChange={(next) => {
        setText(next);
        onChange(Number(next));
      }}
      {...field}
    />
  );
}

export function CapFields({ whose, cap, onChange }: { whose: string; cap: Cap; onChange: (cap: Cap) => void }) {
  return (
    <>
      <Amount
        label={`${whose}, in dollars`}
        empty="No cap"
        step="0.01"
        value={cap.usd}
        onChange={(usd) => onChange({ ...cap, usd })}
      />
      <Amount
        label={`${whose}, in tokens`}
        empty="No cap"
        value={cap.tokens}
        onChange={(tokens) => onChange({ ...cap, tokens })}
      />
    </>
  );
}
