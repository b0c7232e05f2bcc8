import { Disclosure } from "@/components/ui/disclosure";
import type { CheckMarked, CheckReview } from "@/lib/wire.gen";
import { titles } from "./api";
import { Arrangement } from "./arrangement";

const mark = ({ picked, right }: CheckMarked) => (picked === right ? "✓ right" : "✗ not right");

function Marked({ title, marked }: { title: string; marked: CheckMarked }) {
  const { text, choices, picked, right } = marked;
  return (
    <div className="grid items-start gap-x-6 gap-y-2 py-1 md:grid-cols-2">
      <Arrangement question={marked} />
      <div className="flex flex-col gap-1">
        <h4 className="text-muted text-sm">{title}</h4>
        <p className="font-semibold">{text}</p>
        {picked !== right && <p>You picked: {choices[picked]}</p>}
        <p className="text-accent">The right answer: {choices[right]}</p>
      </div>
    </div>
  );
}

export function Review({ review }: { review: CheckReview[] }) {
  return (
    <section aria-label="The answers" className="flex flex-col gap-2">
      <h2 className="font-semibold text-[1.125rem]">The answers</h2>
      <ul className="panel divide-y">
        {review.map(({ idea, why, before, after }) => (
          <li key={idea} className="flex flex-col gap-0.5 px-4 py-2.5">
            <div className="flex flex-wrap items-baseline gap-x-4">
              <h3 className="mr-auto font-semibold">{idea}</h3>
              <p className="text-sm">
                {before && `Before: ${mark(before)}. `}After: {mark(after)}.
              </p>
            </div>
            <p className="text-muted">{why}</p>
            <Disclosure title={before ? "See the questions" : "See the question"}>
              {before && <Marked title={titles.before} marked={before} />}
              <Marked title={titles.after} marked={after} />
            </Disclosure>
          </li>
        ))}
      </ul>
    </section>
  );
}
