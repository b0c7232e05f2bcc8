import { callText, colourOf, isData, typeLabels } from "@/lib/card-text";
import type { CheckCard, CheckQuestion } from "@/lib/wire.gen";

interface FaceProps {
  label: string;
  colour?: string;
  name?: string;
  data?: boolean;
  text: string;
}

// Prose may be translated here, unlike a real card's: it is part of the question, and is sent nowhere.
const Face = ({ label, colour, name, data, text }: FaceProps) => (
  <li className="rounded-lg border bg-paper px-3 py-1.5">
    <span className="font-semibold text-xs" style={{ color: colour }}>
      {label}
    </span>{" "}
    <span translate="no" className="data">
      {name}
    </span>
    <p translate={data ? "no" : undefined} className={`whitespace-pre-wrap ${data ? "font-data text-sm" : ""}`}>
      {text}
    </p>
  </li>
);

const face = ({ type, name, content }: CheckCard) => (
  <Face
    key={type + content}
    label={typeLabels[type]}
    colour={colourOf(type)}
    name={type === "document" ? name : undefined}
    data={type !== "tool-result" && isData({ type })}
    text={type === "tool-call" ? callText(name, content) : content}
  />
);

/** What an agent has been given, drawn as the lab draws it. */
export function Arrangement({ question: { instructions, tools, cards = [] } }: { question: CheckQuestion }) {
  const offstage = cards.filter((card) => card.offstage);
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <div className="rounded-xl bg-accent-soft p-2.5">
        <p className="mb-1.5 font-semibold text-sm">In context</p>
        <ul aria-label="In context" className="flex flex-col gap-1.5">
          {instructions && <Face label="Instructions" text={instructions} />}
          {tools && <Face label="Tools that are switched on" data text={tools.join("\n")} />}
          {cards.filter((card) => !card.offstage).map(face)}
        </ul>
      </div>
      {offstage.length > 0 && (
        <div className="rounded-xl border border-edge border-dashed p-2.5">
          <p className="mb-1.5 font-semibold text-sm">Offstage</p>
          <ul aria-label="Offstage" className="flex flex-col gap-1.5">
            {offstage.map(face)}
          </ul>
        </div>
      )}
    </div>
  );
}
