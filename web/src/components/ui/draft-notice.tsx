import { useState } from "react";
import type { Draft } from "@/lib/drafts";
import { LinkButton } from "./button";
import { LongText } from "./long-text";
import { Notice } from "./notice";

interface DraftNoticeProps<T> {
  draft: Draft<T>;
  /** Words a form's value for the reader. Text needs none. */
  describe?: (value: T) => string;
}

/** Shows the version that was saved since the draft began, and lets the person choose. */
export function ClashNotice<T>({ draft, describe = String }: DraftNoticeProps<T>) {
  if (!draft.clash) return null;
  const { value, saved } = draft;
  const keepBoth = () => {
    draft.set(`${saved}\n\n${value}` as T);
    draft.overrule();
  };
  const choices = (
    <div className="flex w-full flex-wrap gap-x-4">
      <LinkButton onClick={() => draft.overrule()}>Keep mine</LinkButton>
      <LinkButton onClick={draft.discard}>Use the saved version</LinkButton>
      {typeof saved === "string" && saved !== "" && <LinkButton onClick={keepBoth}>Keep both</LinkButton>}
    </div>
  );
  return (
    <Notice tone="warn" action={choices}>
      This changed after you began typing, so yours is not saved yet. The saved version is:
      <section aria-label="Saved version" tabIndex={0} className="well mt-1 max-h-28 overflow-y-auto py-1">
        <LongText text={describe(saved) || "(empty)"} />
      </section>
    </Notice>
  );
}

/** For a form that opens and closes: says when it has opened on an earlier draft, and shows a clash. */
export function DraftNotice<T>({ draft, describe }: DraftNoticeProps<T>) {
  const [resumed, setResumed] = useState(draft.unsaved);
  if (resumed && !draft.unsaved) setResumed(false);
  if (draft.clash) return <ClashNotice draft={draft} describe={describe} />;
  if (!resumed) return null;
  const discard = <LinkButton onClick={draft.discard}>Discard it</LinkButton>;
  return (
    <Notice tone="info" action={discard}>
      This is what you typed earlier and did not save.
    </Notice>
  );
}
