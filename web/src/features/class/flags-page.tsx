import { useState } from "react";
import { AppMenu, Intro, Page } from "@/components/page";
import { LinkButton } from "@/components/ui/button";
import { EmptyState, LoadError } from "@/components/ui/notice";
import { get } from "@/lib/api";
import { plural } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type { ClassFlags, OpenFlags } from "@/lib/wire.gen";
import { Flags } from "./flags";

/** A quiet class's flags are fetched only on a press, since a school may have hundreds. */
function OneClass({ of }: { of: ClassFlags }) {
  const [asked, setAsked] = useState(false);
  return (
    <article aria-label={of.name} className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-baseline gap-x-3">
        <h2 className="min-w-0 break-words font-semibold text-[1rem]">
          <bdi>{of.name}</bdi>
        </h2>
        <p className="mr-auto text-muted">
          <bdi>{of.teacher ?? "The owner"}</bdi> · {of.open > 0 ? plural(of.open, "open flag") : "no open flags"}
        </p>
        {of.open === 0 && (
          <LinkButton aria-expanded={asked} onClick={() => setAsked(!asked)}>
            Earlier flags
          </LinkButton>
        )}
      </div>
      {(asked || of.open > 0) && <Flags link={of} bare />}
    </article>
  );
}

/** The flags of every class that the visitor may read. */
export function FlagsPage() {
  const list = useResource(get<OpenFlags>, ["/api/flags"], { everyMs: 5000 });
  const all = list.data?.classes.toSorted((a, b) => Math.sign(b.open) - Math.sign(a.open));
  return (
    <Page title="Flags" bar={<AppMenu canSignOut />}>
      <div className="flex flex-col gap-5 sm:-mt-6">
        <Intro title="Flags">
          Words that may mean that a child needs help, from every class. A class’s teacher closes each with a note.
        </Intro>
        <LoadError resource={list} />
        {all?.length === 0 && (
          <EmptyState title="There are no classes yet">
            <p>Each appears here as soon as a teacher makes it.</p>
          </EmptyState>
        )}
        <div className="panel divide-y empty:hidden">
          {all?.map((one) => (
            <OneClass key={one.id} of={one} />
          ))}
        </div>
      </div>
    </Page>
  );
}
