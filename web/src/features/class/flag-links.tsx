import { Link } from "@tanstack/react-router";
import { plural } from "@/lib/format";
import type { ClassFlags } from "@/lib/wire.gen";

export function FlagLinks({ flagged }: { flagged: ClassFlags[] }) {
  return (
    <div
      role="alert"
      className="sticky top-0 z-20 flex shrink-0 flex-wrap gap-x-4 border-danger border-b-2 bg-danger-soft px-3 py-2 sm:px-4 print:hidden"
    >
      <b className="font-semibold">A learner may need help.</b>
      {flagged.map(({ id, name, open }) => (
        <Link key={id} to="/classes" search={{ class: id }} className="min-w-0 break-words rounded underline">
          Read {plural(open, "open flag")} in <bdi>{name}</bdi>
        </Link>
      ))}
    </div>
  );
}
