/** With no percentage it shows only that something is under way. */
export const ProgressBar = ({ label, percent }: { label: string; percent?: number }) => (
  <div role="progressbar" aria-label={label} aria-valuenow={percent} className="h-2 overflow-hidden rounded bg-stone">
    <div
      className={`h-full bg-accent transition-[width] duration-300 ${percent === undefined ? "opacity-40" : ""}`}
      style={{ width: `${percent ?? 100}%` }}
    />
  </div>
);
