import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { AppMenu, Page } from "@/components/page";
import { Button, buttonClass } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { EmptyState, LoadError } from "@/components/ui/notice";
import { useResource } from "@/lib/hooks";
import { role } from "@/lib/visitor";
import type { ClassEntry } from "@/lib/wire.gen";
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

export function Classes() {
  const search = useSearch({ from: "/classes" });
  const navigate = useNavigate();
  const list = useResource(classes.list, [], { everyMs: liveMs });
  const [dialog, openDialog] = useDialog();
  const all = list.data?.classes ?? [];
  const shown = all.find(({ id }) => id === search.class) ?? all.find(({ revoked }) => !revoked) ?? all[0];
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
    <Page title="Classes" bar={bar}>
      <div className="flex flex-col gap-5 sm:-mt-6">
        <div className="flex items-center justify-between gap-3">
          <h1 dir="auto" className="font-semibold text-[1.625rem] leading-tight tracking-tight">
            {shown?.name ?? "Classes"}
          </h1>
          {shown && newClass}
        </div>
        {all.length > 1 && (
          <nav aria-label="Classes" className="-mt-2 flex flex-wrap gap-1.5">
            {all.map(({ id, name, teacher, revoked }) => (
              <Link
                key={id}
                to="/classes"
                search={{ class: id }}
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
        {shown && <OneClass key={shown.id} link={shown} onChanged={list.reload} />}
        {list.data && !shown && (
          <EmptyState title="One link for a whole class">
            <p>
              Learners scan a QR code or type a short code, on any device with a browser. They need no account, and you
              choose what they can use and how much they can spend.
            </p>
            <p className="mb-2">
              There is no roster, name or grade. Work is deleted after {list.data.defaults.keep_days} days, unless you
              choose otherwise.
            </p>
            {newClass}
          </EmptyState>
        )}
      </div>
      {dialog}
    </Page>
  );
}
