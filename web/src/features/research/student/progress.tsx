import { Disclosure } from "@/components/ui/disclosure";
import { Icon } from "@/components/ui/icon";
import { keysOf, missingFor, readinessWords, type StepName, stepNames, stepNumber, steps } from "../words";
import { useWorkState } from "../work/use-work";

/** The seven steps. Any that was reached can be chosen. */
export function Stepper({ onGo }: { onGo: (to: StepName) => void }) {
  const current = useWorkState((state) => state.step);
  const furthest = useWorkState((state) => state.furthest);
  return (
    <nav
      aria-label="Steps"
      className="research-steps z-10 bg-ground max-lg:sticky max-lg:top-0 max-lg:-mx-4 max-lg:-my-1 max-lg:px-4 max-lg:py-1"
    >
      <ol className="flex justify-between lg:flex-col lg:gap-0.5">
        {stepNames.map((name) => {
          const here = name === current;
          const reached = stepNumber(name) <= stepNumber(furthest);
          const ring = here
            ? "border-accent bg-accent text-on-accent"
            : reached
              ? "border-accent bg-accent-soft text-accent"
              : "bg-paper text-muted";
          return (
            <li key={name} className="flex items-center not-last:flex-1">
              <button
                type="button"
                aria-current={here ? "step" : undefined}
                aria-disabled={!reached}
                className={`flex items-center gap-2.5 rounded-lg p-1 text-base aria-disabled:cursor-default lg:w-full lg:px-2 ${
                  here ? "font-semibold" : reached ? "lg:hover:bg-ground-mid" : "text-muted"
                }`}
                onClick={() => reached && !here && onGo(name)}
              >
                <span
                  className={`grid size-8 place-items-center rounded-full border font-data font-normal text-xs lg:size-7 ${ring}`}
                >
                  {stepNumber(name)}
                </span>{" "}
                <span className="max-lg:sr-only">{steps[name].short}</span>
              </button>
              {name !== "review" && <span aria-hidden className="flex-1 border-t lg:hidden" />}
            </li>
          );
        })}
      </ol>
    </nav>
  );
}

/** The three marks of readiness, and all that the next one lacks. */
export function Checkpoints() {
  const record = useWorkState((state) => state.record);
  const names = keysOf(readinessWords);
  const next = names.find((name) => !record.readiness[name]);
  return (
    <section aria-label="Checkpoints" className="flex flex-col gap-1.5 text-sm">
      {names.map((name) => {
        const { label, short, gate } = readinessWords[name];
        return record.readiness[name] ? (
          <p key={name} className="flex min-h-6 items-center gap-1 font-medium text-accent">
            <Icon name="check" />
            {label}
          </p>
        ) : (
          <Disclosure key={name} open={name === next} title={<span className="text-muted">Not ready for {short}</span>}>
            <ul className="-mt-1 flex list-disc flex-col gap-0.5 pl-8 text-muted">
              {missingFor(record, gate).map((missing) => (
                <li key={missing.code}>{missing.text}</li>
              ))}
            </ul>
          </Disclosure>
        );
      })}
    </section>
  );
}
