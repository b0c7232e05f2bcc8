import { dismiss, report, useNotices } from "@/lib/notify";
import { LinkButton } from "./button";
import { Icon } from "./icon";

export function Toasts() {
  const { toasts, spoken } = useNotices();
  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-2 top-1 z-50 flex flex-col items-center gap-2 max-sm:[body:has([role=dialog])_&]:top-auto max-sm:[body:has([role=dialog])_&]:bottom-2"
    >
      {spoken.map(({ id, text }) => (
        <p key={id} data-spoken className="sr-only">
          {text}
        </p>
      ))}
      {toasts.map((toast) => (
        <div
          key={toast.id}
          role={toast.tone === "danger" ? "alert" : "status"}
          className={`panel pointer-events-auto flex max-w-xl items-start gap-2 py-1.5 pr-1.5 pl-3 text-sm shadow-float ${
            toast.tone === "danger" ? "border-danger bg-danger-soft" : ""
          }`}
        >
          <p className="py-1">{toast.text}</p>
          {toast.undo && (
            <LinkButton
              className="self-center"
              onClick={() => {
                dismiss(toast.id);
                toast.undo?.().catch(report);
              }}
            >
              Undo
            </LinkButton>
          )}
          <button
            type="button"
            aria-label="Dismiss"
            className="rounded p-1.5 text-muted"
            onClick={() => dismiss(toast.id)}
          >
            <Icon name="close" />
          </button>
        </div>
      ))}
    </div>
  );
}
