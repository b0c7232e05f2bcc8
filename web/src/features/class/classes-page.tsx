import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import type { ComponentType } from "react";
import { AppMenu, Page } from "@/components/page";
import { Button, buttonClass } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { EmptyState, LoadError } from "@/components/ui/notice";
import { useResource } from "@/lib/hooks";
import { role } from "@/lib/visitor";
import type { ClassEntry, ClassLink } from "@/lib/wire.gen";
import { classes } from "./api";
import { liveMs } from "./learners";
import { OneClass } from "./one-class";
import { RulesDialog } from "./rules-dialog";

const bar = (
  <>
    {role === "owner" && (
      <Link to="/teachers" className={buttonClass("plain")}>
        Teachers
      </Link>
    )}
    <AppMenu canSignOut={role !== "owner"} />
  </>
);

/** One view of a class. The page that shows classes lists them. */
export interface ClassTab {
  id: string;
  label: string;
  wide?: boolean;
  offered?: (link: ClassLink) => boolean;
  View: ComponentType<{ link: ClassLink; onChanged: () => void }>;
}

const overview: ClassTab = { id: "class", label: "Class", View: OneClass };

function Tabs({ link, tabs, open }: { link: ClassLink; tabs: ClassTab[]; open: ClassTab }) {
  return (
    <nav aria-label="Views of this class" className="flex flex-wrap gap-x-1">
      {tabs.map((tab) => (
        <Link
          key={tab.id}
          to="/classes"
          search={tab === overview ? { class: link.id } : { class: link.id, view: tab.id }}
          activeOptions={{ exact: true }}
          aria-current={tab === open ? "page" : undefined}
          className={`rounded-t border-b-2 px-2 py-1.5 ${tab === open ? "border-accent font-semibold" : "border-transparent text-muted hover:text-ink"}`}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}

export function Classes({ tabs }: { tabs: ClassTab[] }) {
  const search = useSearch({ from: "/classes" });
  const navigate = useNavigate();
  const list = useResource(classes.list, [], { everyMs: liveMs });
  const [dialog, openDialog] = useDialog();
  const all = list.data?.classes ?? [];
  const shown = all.find(({ id }) => id === search.class) ?? all.find(({ revoked }) => !revoked) ?? all[0];
  const offered = [overview, ...tabs].filter((tab) => shown && (tab.offered?.(shown) ?? true));
  const tab = offered.find(({ id }) => id === search.view) ?? overview;
  const make = async (entry: ClassEntry) => {
    const { id } = await classes.create(entry);
    list.reload();
    await navigate({ to: "/classes", search: { class: id } });
  };
  const begin = () =>
    list.data &&
    openDialog(
      <RulesDialog initial={{ name: "", ...list.data.defaults, surfaces: ["research", "lessons"] }} onSubmit={make} />,
    );
  const newClass = (
    <Button variant={shown ? "plain" : "primary"} onClick={begin}>
      New class
    </Button>
  );
  return (
    <Page title="Classes" bar={bar} wide={tab.wide}>
      <div className={`flex flex-col ${tab.wide ? "gap-2.5" : "gap-5 sm:-mt-6"}`}>
        <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
          <h1 dir="auto" className="font-semibold text-[1.625rem] leading-tight tracking-tight">
            {shown?.name ?? "Classes"}
          </h1>
          {shown && <Tabs link={shown} tabs={offered} open={tab} />}
          {shown && tab === overview && <span className="ml-auto">{newClass}</span>}
        </div>
        {all.length > 1 && !tab.wide && (
          <nav aria-label="Classes" className="-mt-2 flex flex-wrap gap-1.5">
            {all.map(({ id, name, teacher, revoked }) => (
              <Link
                key={id}
                to="/classes"
                search={tab === overview ? { class: id } : { class: id, view: tab.id }}
                aria-current={id === shown?.id ? "page" : undefined}
                className={`max-w-full truncate rounded-full border px-3 py-1 text-sm ${id === shown?.id ? "border-accent/35 bg-accent-soft text-accent" : "bg-paper hover:border-edge"}`}
              >
                {name}
                {teacher && ` · ${teacher}`}
                {revoked && " (revoked)"}
              </Link>
            ))}
          </nav>
        )}
        <LoadError resource={list} />
        {shown && <tab.View key={shown.id} link={shown} onChanged={list.reload} />}
        {list.data && !shown && (
          <EmptyState title="One link for a whole class">
            <p>
              Learners scan a QR code or type a short code, on any device with a browser. They need no account, and you
              choose what they can use and how much they can spend.
            </p>
            <p className="mb-2">
              Nobody gives their name. Work is deleted after {list.data.defaults.keep_days} days, unless you choose
              otherwise.
            </p>
            {newClass}
          </EmptyState>
        )}
      </div>
      {dialog}
    </Page>
  );
}
