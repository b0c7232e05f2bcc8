import { Button } from "@/components/ui/button";
import { clip } from "@/lib/format";
import type { Taken } from "./work/removals";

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
  hidden: "is hidden, as you asked",
};

interface TakenListProps {
  taken: Taken[];
  /** Whether the student hid these words on this page, and so can show them again. */
  isHidden?: (text: string) => boolean;
  onKeep: (taken: Taken) => void;
}

/** What redaction took out, with a way to undo each guess. */
export function TakenList({ taken, isHidden, onKeep }: TakenListProps) {
  return (
    <ul className="flex flex-col gap-0.5">
      {taken.map((one) => {
        const wrong = one.kind === "school" ? "That is not my school" : "That is not a name to hide";
        const undo = one.can_keep ? wrong : isHidden?.(one.text) && "Show it again";
        return (
          <li key={one.text} className="flex flex-wrap items-center gap-x-3">
            <span>
              <bdi className="font-semibold">“{clip(one.text, 80)}”</bdi> {kinds[one.kind] ?? "looks private"}.
            </span>
            {undo && (
              <Button variant="link" aria-label={`${undo}: ${one.text}`} onClick={() => onKeep(one)}>
                {undo}
              </Button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
