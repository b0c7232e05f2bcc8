import { useIsCurrent } from "@/lab/forecast/use-current";
import type { CacheMark } from "./cache-text";

/** A mark that is out of date keeps its room unseen, so that the cards do not jump with every change. */
export function CacheLine({ mark, note }: { mark: CacheMark; note?: string }) {
  const current = useIsCurrent();
  return (
    <p
      data-cache={mark.kind}
      className={`flex flex-wrap items-center gap-x-2 gap-y-1 pb-1.5 last:pt-1.5 last:pb-0 text-xs after:min-w-3 after:flex-1 after:border-current after:border-t after:border-dashed ${
        mark.kind === "cut" ? "text-danger" : "text-muted"
      } ${current ? "" : "invisible"}`}
    >
      {mark.text}
      {note && ` (${note})`}
    </p>
  );
}
