import { useBlocker } from "@tanstack/react-router";
import { useStore } from "zustand";
import { LinkButton } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import type { Fault } from "@/lib/api";
import { useWindowEvent } from "@/lib/hooks";
import { type Autosave, willRetry } from "./work/autosave";

export function SaveStatus({ autosave }: { autosave: Autosave }) {
  const { unsaved, error } = useStore(autosave.store);
  const [words, colour] = error ? ["Not saved", "text-danger"] : unsaved ? ["Saving…", ""] : ["Saved", "text-accent"];
  return (
    <span className={`data inline-flex items-center gap-1.5 whitespace-nowrap ${colour}`}>
      <span aria-hidden className={`size-1.5 rounded-full border border-current ${unsaved ? "" : "bg-current"}`} />
      {words}
    </span>
  );
}

function explain(error: Fault): string {
  if (error.code === "not_found") return "This work was deleted, or its link was changed, so it cannot be saved.";
  if (error.code === "unauthorized")
    return "You were signed out. Open your link again in a new tab, then come back here and try again.";
  if (error.code === "unreachable") return "Glassbox is not answering. Keep this page open, and it will keep trying.";
  return willRetry(error) ? `${error.message} This page will keep trying.` : error.message;
}

/** Floats, so that it is seen from anywhere on the page and moves no field. */
export function SaveTrouble({ autosave, text }: { autosave: Autosave; text: () => string }) {
  const error = useStore(autosave.store, (state) => state.error);
  // A clash is shown under its field, whose choices this would cover.
  if (!error || error.code === "clash") return null;
  const actions = (
    <div className="flex gap-4">
      <LinkButton onClick={autosave.tryFlush}>Try again</LinkButton>
      <CopyButton variant="link" text={text}>
        Copy my words
      </CopyButton>
    </div>
  );
  return (
    <div className="fixed inset-x-2 bottom-2 z-20 mx-auto max-w-2xl rounded-lg border border-danger shadow-float print:hidden">
      <Notice tone="danger" action={actions}>
        <strong className="font-semibold">Not saved, but your words are still here.</strong> {explain(error)}
      </Notice>
    </div>
  );
}

/**
 * Saves when the page is hidden or left, and asks before leaving anything unsaved behind. Unsent reports text that
 * no save takes. It has not been checked for personal details, so the browser must not keep it either.
 */
export function useSaveOnLeaving(autosave: Autosave, unsent = () => false): void {
  useBlocker({
    shouldBlockFn: async ({ current, next }) => {
      const saved = await autosave.tryFlush();
      if (saved && !unsent()) return false;
      const record = (place: { search: object }) => ("record" in place.search ? place.search.record : undefined);
      if (current.pathname === next.pathname && record(current) === record(next)) return false;
      if (saved) return !confirm("Your message to the guide is not sent. Leave and lose it?");
      if (!confirm("Your last changes are not saved. Leave and lose them?")) return true;
      autosave.discard();
      return false;
    },
    enableBeforeUnload: () => {
      autosave.tryFlush();
      return autosave.store.getState().unsaved || unsent();
    },
  });
  useWindowEvent("visibilitychange", autosave.tryFlush, true);
  useWindowEvent("pagehide", autosave.tryFlush);
  useWindowEvent("online", autosave.tryFlush);
}
