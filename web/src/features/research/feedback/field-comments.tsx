import { createContext, use } from "react";
import { Comments } from "@/components/comments";
import type { ResearchRecord } from "@/lib/wire.gen";
import { research } from "../api";
import { namedFields } from "./fields";

/** The record whose comments are shown. With onChanged, a teacher is writing them. */
export const Commenting = createContext<{ record: ResearchRecord; onChanged?: () => void } | undefined>(undefined);

export function FieldComments({ name }: { name: string }) {
  const { record, onChanged } = use(Commenting) ?? {};
  const comments = record?.feedback.comments.filter(({ field }) => field === name) ?? [];
  if (!record || (comments.length === 0 && !onChanged)) return null;
  const { session_id } = record;
  const field = namedFields(record).find(({ key }) => key === name);
  return (
    <Comments
      on={field ? `“${field.label}”` : "a removed source"}
      remarks={comments.map((comment) => ({ ...comment, at: comment.created_at }))}
      writing={
        onChanged && {
          draftKey: `research/${session_id}/comment/${name}`,
          add: field && ((text) => research.comment({ session_id, field: name, text }).then(onChanged)),
          remove: (id) => research.deleteComment(session_id, id).then(onChanged),
        }
      }
    />
  );
}

/** Comments outlast the card that they were on. */
export function RemovedCardComments() {
  const record = use(Commenting)?.record;
  if (!record) return null;
  const keys = namedFields(record).map(({ key }) => key);
  const gone = [...new Set(record.feedback.comments.map(({ field }) => field))].filter((key) => !keys.includes(key));
  if (gone.length === 0) return null;
  return (
    <div className="flex flex-col gap-1">
      <h3 className="font-medium text-muted text-sm">On a source that was removed</h3>
      {gone.map((key) => (
        <FieldComments key={key} name={key} />
      ))}
    </div>
  );
}
