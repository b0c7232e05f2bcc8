import { useState } from "react";
import { Said } from "@/components/comments";
import { Marked } from "@/components/marked";
import { LinkButton } from "@/components/ui/button";
import { Select } from "@/components/ui/select";
import { dateAndTime } from "@/lib/format";
import type { ResearchRecord, SourceCard } from "@/lib/wire.gen";
import { decisions, filled } from "../words";
import { type Parts, toDraft } from "../work/draft";
import { type NamedField, namedFields } from "./fields";

/** What the server leaves of words that the student deleted. */
const deleted = "[deleted]";

function textsOf(parts: Parts) {
  const { texts } = toDraft(parts);
  return (key: string) => {
    const text = texts[key] ?? "";
    return key.endsWith(".decision") ? (decisions[text as SourceCard["decision"]] ?? "") : text;
  };
}

function Side({ texts, side }: { texts: [string, string]; side: 0 | 1 }) {
  const text = texts[side];
  if (text === deleted) return <p className="text-muted italic">Deleted by the student</p>;
  if (!filled(text)) return <p className="text-muted italic">Nothing</p>;
  return <Marked texts={[texts[0] === deleted ? "" : texts[0], texts[1]]} side={side} />;
}

interface ChangesProps {
  record: ResearchRecord;
  /** Lets the student delete what a field used to say. */
  onDelete?: (field: NamedField) => void;
}

/** A version that was reviewed, beside the work as it is now. */
export function Changes({ record, onDelete }: ChangesProps) {
  const { rounds } = record.feedback;
  const [chosen, setChosen] = useState<string>();
  const round = (chosen && rounds[Number(chosen)]) || rounds.at(-1);
  if (!round) return null;
  const [was, is] = [textsOf(round.reviewed), textsOf(record)];
  const changed = namedFields(record, round.reviewed).filter(({ key }) => was(key) !== is(key));
  return (
    <>
      {rounds.length > 1 && (
        <Select
          aria-label="Version to compare with"
          className="field w-auto self-start"
          value={rounds.indexOf(round)}
          options={rounds.map((one, place) => [String(place), `Review ${place + 1}, ${dateAndTime(one.sent_back_at)}`])}
          onChange={setChosen}
        />
      )}
      {(!onDelete || round.resubmitted_at) && <Said by={round.by} text={round.message} at={round.sent_back_at} />}
      {changed.length === 0 ? (
        <p className="text-muted italic">Nothing has changed since then</p>
      ) : (
        <table className="w-full table-fixed text-left text-base">
          <thead className="data">
            <tr>
              <th className="pb-1 font-normal">As it was reviewed</th>
              <th className="pb-1 pl-3 font-normal">Now</th>
            </tr>
          </thead>
          {changed.map((field) => {
            const texts: [string, string] = [was(field.key), is(field.key)];
            const deletable = filled(texts[0]) && texts[0] !== deleted && !field.key.endsWith(".decision");
            return (
              <tbody key={field.key} className="border-t align-top">
                <tr>
                  <th colSpan={2} scope="rowgroup" className="pt-2 font-medium text-muted text-sm">
                    {field.label}
                  </th>
                </tr>
                <tr>
                  <td className="pr-3 pb-2">
                    <Side texts={texts} side={0} />
                    {onDelete && deletable && (
                      <LinkButton aria-label={`Delete the old words: ${field.label}`} onClick={() => onDelete(field)}>
                        Delete the old words
                      </LinkButton>
                    )}
                  </td>
                  <td className="pb-2 pl-3">
                    <Side texts={texts} side={1} />
                  </td>
                </tr>
              </tbody>
            );
          })}
        </table>
      )}
    </>
  );
}
