import { LinkButton } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { lastForecast } from "@/lab/forecast/forecast";
import { useIsCurrent } from "@/lab/forecast/use-current";
import { useLab } from "@/lab/session/store";

/** Says what a change of model does to the request, until the new model's first call. */
export function SwitchNotice({ onDismiss }: { onDismiss: () => void }) {
  const forecast = useLab(lastForecast);
  const stale = useIsCurrent() ? "" : "invisible";
  if (!forecast) return null;
  const { model, cache, repairs } = forecast;
  const dismiss = <LinkButton onClick={onDismiss}>Got it</LinkButton>;
  return (
    <Notice tone="info" action={dismiss}>
      <b className="font-semibold">Switched to {model}.</b>{" "}
      <span className={stale}>
        {cache.tokens > 0 ? "It should still have a cache from earlier." : "The cache starts cold."}{" "}
        {repairs.length > 0 ? "In its request:" : "Nothing is dropped or changed."}
      </span>
      {repairs.length > 0 && (
        <ul tabIndex={0} className={`max-h-[15dvh] list-disc overflow-y-auto pl-5 ${stale}`}>
          {repairs.map(({ kind, message }) => (
            <li key={kind + message}>{message}</li>
          ))}
        </ul>
      )}
    </Notice>
  );
}
