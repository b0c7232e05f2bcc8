import { SelectField, TextArea } from "@/components/ui/field";
import { api } from "@/lib/api";
import { useResource } from "@/lib/hooks";
import type { ClassEntry } from "@/lib/wire.gen";

const moderation = "openai/omni-moderation-latest";

export function SafetyRules({ entry, change }: { entry: ClassEntry; change: (part: Partial<ClassEntry>) => void }) {
  const names = useResource(api.models).data?.models.map(({ name }) => name) ?? [];
  const hasOpenAI = names.some((name) => name.startsWith("openai/"));
  const judges = new Set([entry.judge, hasOpenAI ? moderation : "", ...names].filter(Boolean));
  return (
    <>
      <TextArea
        label="Help message"
        hint="A learner reads this in place of a reply when their words suggest harm. Name who to go to, and a helpline."
        rows={5}
        maxLength={4000}
        value={entry.help_message}
        onChange={(help_message) => change({ help_message })}
      />
      <TextArea
        label="Class instructions"
        hint="Every request to a model begins with these, and learners can read them. Empty either box for the usual text."
        rows={4}
        maxLength={4000}
        value={entry.instructions}
        onChange={(instructions) => change({ instructions })}
      />
      <SelectField
        label="A second opinion (optional)"
        hint="It is sent what the built-in screen lets pass, and can catch hints and other languages. Replies then come whole, and a model’s calls count against the class’s cap."
        value={entry.judge}
        options={[["", "None"], ...judges]}
        onChange={(judge) => change({ judge })}
      />
    </>
  );
}
