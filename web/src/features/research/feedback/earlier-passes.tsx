import { Disclosure } from "@/components/ui/disclosure";
import { dateAndTime } from "@/lib/format";
import type { EarlierPass } from "@/lib/wire.gen";
import { GuideText } from "../text";

/** The plans that asking again has replaced. */
export function EarlierPasses({ all, pass }: { all: EarlierPass[]; pass: EarlierPass["pass"] }) {
  const earlier = [...all.entries()].filter(([, one]) => one.pass === pass);
  if (earlier.length === 0) return null;
  return (
    <div className="print:hidden">
      <Disclosure title={`Earlier replies (${earlier.length})`}>
        {earlier.map(([place, { text, replaced_at }]) => (
          <div key={place} className="border-l-2 pl-3">
            <p className="data">until {dateAndTime(replaced_at)}</p>
            <GuideText text={text} />
          </div>
        ))}
      </Disclosure>
    </div>
  );
}
