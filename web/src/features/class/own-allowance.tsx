import { Notice } from "@/components/ui/notice";
import { useResource } from "@/lib/hooks";
import { classes } from "./api";
import { nearlyUsed, Spending } from "./spending";
import { shareUsed } from "./words";

/** What an invited teacher and their own classes have used of the cap that the owner set. */
export function OwnAllowance() {
  const allowance = useResource(classes.me, [], { everyMs: 10_000 }).data?.allowance;
  if (!allowance) return null;
  return (
    <section aria-labelledby="allowance" className="panel flex flex-col gap-1.5 p-4">
      <h2 id="allowance" className="font-semibold text-[1rem]">
        Your allowance{" "}
        <span className="font-normal text-muted text-sm">for your sessions and all your own classes</span>
      </h2>
      <Spending {...allowance} />
      {shareUsed(allowance.spent, allowance.cap) >= nearlyUsed && (
        <Notice tone="warn">It is nearly used. Ask whoever runs Glassbox to raise it before your next lesson.</Notice>
      )}
    </section>
  );
}
