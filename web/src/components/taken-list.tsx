import { clip } from "@/lib/format";
import { LinkButton } from "./ui/button";

const kinds: Record<string, string> = {
  name: "looks like a name",
  school: "looks like a school",
  email: "looks like an email address",
  phone: "looks like a phone number",
  address: "looks like an address",
  id: "looks like an ID number",
  card: "looks like a card number",
  handle: "looks like a username",
  secret: "looks like a password",
  birthday: "looks like a birthday",
  flagged: "went to your teacher, and is left out of your notes",
  hidden: "is hidden, as you or your teacher asked",
};

interface TakenListProps<T> {
  taken: T[];
  /** Whether the student hid these words on this page, and so can show them again. */
  isHidden?: (text: string) => boolean;
  onKeep: (taken: T) => void;
  /** The words of the button that undoes a guess. */
  studying?: string;
}

/** What redaction took out, with a way to undo each guess. */
export function TakenList<T extends { kind: string; text: string; can_keep: boolean }>({
  taken,
  isHidden,
  onKeep,
  studying = "I am studying this",
}: TakenListProps<T>) {
  return (
    <ul className="flex flex-col gap-0.5">
      {taken.map((one) => {
        const undo = one.can_keep ? studying : isHidden?.(one.text) && "Show it again";
        return (
          <li key={one.text} className="flex flex-wrap items-center gap-x-3">
            <span>
              <bdi className="font-semibold">“{clip(one.text, 80)}”</bdi> {kinds[one.kind] ?? "looks private"}.
            </span>
            {undo && (
              <LinkButton aria-label={`${undo}: ${one.text}`} onClick={() => onKeep(one)}>
                {undo}
              </LinkButton>
            )}
          </li>
        );
      })}
    </ul>
  );
}
