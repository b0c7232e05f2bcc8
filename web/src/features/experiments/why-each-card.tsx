import { useSession } from "@/lab/session/store";
import { preview } from "@/lib/card-text";
import { clip } from "@/lib/format";
import type { Attribution, CardEffect } from "@/lib/wire.gen";
import { RequestLink } from "./arm-request";
import { Dots } from "./runs";

function verdictOf({ verdict, effect }: CardEffect): string {
  if (verdict === "matters") return effect > 0 ? "causes it" : "holds it back";
  return { noise: "within noise", needed: "cannot be hidden", unsent: "was not sent", untested: "not tested" }[verdict];
}

/** The result of a Why? that an earlier release stored. */
export function EachCard({ id, why }: { id: string; why: Attribution }) {
  const cards = useSession((s) => s.cards);
  return (
    <ul aria-label="With one card hidden" className="flex flex-col gap-1 text-sm">
      {why.cards.map((effect) => {
        const card = cards.get(effect.id);
        return (
          <li key={effect.id} className="well flex flex-wrap items-center gap-x-3">
            <span className="min-w-0 flex-[1_1_14rem] truncate">
              Without {card ? `“${clip(preview(card), 120)}”` : "the instructions"}
            </span>{" "}
            <span className={effect.significant ? "font-semibold text-accent" : "text-muted"}>
              {why.together.flat().includes(effect.id) ? "matters in a group" : verdictOf(effect)}
            </span>{" "}
            {effect.without && <Dots {...effect.without} />}
            {effect.without && <RequestLink id={id} arm={effect.without.arm} label="What it saw" />}
          </li>
        );
      })}
    </ul>
  );
}
