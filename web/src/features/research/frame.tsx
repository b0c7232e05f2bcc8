import "@/components/print.css";
import "./research.css";
import { Link } from "@tanstack/react-router";
import { createContext, type ReactNode, use } from "react";
import { AppMenu, TopBar } from "@/components/page";
import { buttonClass } from "@/components/ui/button";
import { EmptyState, LoadError } from "@/components/ui/notice";
import { type Resource, useResource, useTitle } from "@/lib/hooks";
import { isTeacher, may } from "@/lib/visitor";
import type { Me } from "@/lib/wire.gen";
import { research } from "./api";

export const Visitor = createContext<Me | undefined>(undefined);

/** The guide's model. Empty means that prompt cards stand in for it. */
export const useGuideModel = () => use(Visitor)?.guide_model ?? "";

interface FrameProps {
  title: string;
  bar?: ReactNode;
  menu?: ReactNode;
  /** A max-width class. */
  width?: string;
  children: ReactNode;
}

/** The page around every research screen. For a learner with no lessons, home is the research page. */
export function Frame({ title, bar, menu, width = "max-w-3xl", children }: FrameProps) {
  useTitle(title);
  const barIsFull = !isTeacher && bar && menu;
  return (
    <div className="printable flex min-h-dvh flex-col print:block">
      <TopBar home={may("lessons") ? "/" : "/research"}>
        <span aria-hidden className="text-muted max-sm:hidden">
          /
        </span>
        <Link to="/research" className={`rounded py-1 hover:underline ${barIsFull ? "max-sm:hidden" : ""}`}>
          Research
        </Link>
        <div className="ml-auto flex min-w-0 items-center gap-2 sm:gap-3">
          {bar}
          <AppMenu>{menu}</AppMenu>
        </div>
      </TopBar>
      <main className={`mx-auto flex w-full flex-1 flex-col gap-6 px-4 py-5 sm:py-9 print:p-0 ${width}`}>
        {children}
      </main>
    </div>
  );
}

export function Message({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Frame title={title}>
      <EmptyState title={title}>{children}</EmptyState>
    </Frame>
  );
}

export const BackToResearch = () => (
  <Link to="/research" className={`${buttonClass("primary")} mt-2`}>
    See your research
  </Link>
);

const SignedOut = () => (
  <Message title="You need a link to come in">
    <p>
      Open your private link to go on with your work, or{" "}
      <a href="/join" className="text-accent underline">
        type your private code or your class’s
      </a>
      .
    </p>
    <p>
      If you run Glassbox, open the link that <code className="font-data text-ink text-sm">glassbox serve</code>{" "}
      printed.
    </p>
  </Message>
);

/** Stands in for a page whose first answer has not come. */
export function Waiting({ resource }: { resource: Resource<unknown> }) {
  if (resource.error?.code === "unauthorized") return <SignedOut />;
  return (
    <Frame title="Research">
      <LoadError resource={resource} />
    </Frame>
  );
}

/** Shows its children once it knows who is visiting. */
export function WithVisitor({ children }: { children: ReactNode }) {
  const me = useResource(research.me);
  return me.data ? <Visitor value={me.data}>{children}</Visitor> : <Waiting resource={me} />;
}
