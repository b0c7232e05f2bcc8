import { lastForecast } from "@/lab/forecast/forecast";
import { useLab } from "@/lab/session/store";
import { estimate } from "@/lib/format";

/** The class's instructions, as the server will send them. It is no part of the context, so nothing can move it. */
export function ClassCard() {
  const card = useLab((lab) => lastForecast(lab)?.class);
  if (!card) return null;
  return (
    <details aria-label="Class instructions" className="panel shrink-0 px-3 py-1 text-sm">
      <summary className="min-h-6 cursor-pointer truncate rounded leading-6">
        <b className="font-semibold">Class instructions</b> <span className="data">{estimate(card.tokens)}</span>{" "}
        <span className="text-muted">From your teacher. Always sent first, and cannot be moved.</span>
      </summary>
      <p
        dir="auto"
        translate="no"
        tabIndex={0}
        className="max-h-28 overflow-y-auto whitespace-pre-wrap break-words pb-1"
      >
        {card.text}
      </p>
    </details>
  );
}
