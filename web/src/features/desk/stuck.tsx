import type { Grid } from "@/lib/wire.gen";

const mostLabels = 12;

export function Stuck({ grid }: { grid: Grid }) {
  return (
    <section aria-labelledby="stuck" className="panel flex flex-col gap-2 px-3 py-2.5 text-sm">
      <h2 id="stuck" className="font-semibold text-base">
        Why they are stuck
      </h2>
      {grid.stuck.length === 0 && (
        <p className="text-muted">Nobody is. It takes three missed tries, or five minutes on one task.</p>
      )}
      <ul className="flex flex-col gap-2 empty:hidden">
        {grid.stuck.map(({ task, reason, labels }) => (
          <li key={`${task} ${reason}`}>
            <p>
              <b className="font-semibold text-danger">
                {labels.length} at task {task + 1}:
              </b>{" "}
              {reason}
            </p>
            <p className="text-muted text-xs">
              {labels.slice(0, mostLabels).join(", ")}
              {labels.length > mostLabels && ` and ${labels.length - mostLabels} more`}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
