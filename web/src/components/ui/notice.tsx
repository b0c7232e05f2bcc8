import type { ReactNode } from "react";
import type { Resource } from "@/lib/hooks";
import { LinkButton } from "./button";

const tones = { info: "bg-accent-soft", warn: "bg-warn-soft", danger: "bg-danger-soft" };

interface NoticeProps {
  tone: keyof typeof tones;
  /** The next step, as buttons. */
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, action, children }: NoticeProps) {
  return (
    <div className={`flex flex-wrap items-center gap-x-4 rounded-lg px-3 py-1.5 text-sm ${tones[tone]}`}>
      <div role={tone === "danger" ? "alert" : "status"} className="min-w-0 flex-[1_1_16rem] py-0.5">
        {children}
      </div>
      {action}
    </div>
  );
}

/** Says why something could not be fetched, and offers to fetch it again. */
export function LoadError({ resource }: { resource: Resource<unknown> }) {
  if (!resource.error) return null;
  const again = <LinkButton onClick={resource.reload}>Try again</LinkButton>;
  return (
    <Notice tone="danger" action={again}>
      {resource.error.message}
    </Notice>
  );
}

export function EmptyState({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-2 px-4 py-8 text-center text-muted">
      <h2 className="font-semibold text-[1rem] text-ink">{title}</h2>
      {children}
    </div>
  );
}
