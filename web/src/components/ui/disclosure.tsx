import type { ReactNode } from "react";
import { Icon } from "./icon";

export function Disclosure({ title, open, children }: { title: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details className="group/more" open={open}>
      <summary className="flex min-h-6 w-fit cursor-pointer list-none items-center gap-1 rounded font-medium text-accent text-sm pointer-coarse:min-h-8 [&::-webkit-details-marker]:hidden">
        <Icon name="right" className="size-3.5 transition-transform group-open/more:rotate-90" />
        {title}
      </summary>
      <div className="mt-1.5 flex flex-col gap-2">{children}</div>
    </details>
  );
}
