import { useState } from "react";
import { Fault, request, toFault } from "@/lib/api";
import { forgetDrafts } from "@/lib/drafts";
import { role } from "@/lib/visitor";
import { CodeBox } from "./private-code";
import { FormDialog } from "./ui/dialog";

/** Whatever has typing to save puts itself here while it is on screen. atRisk says whether leaving now would lose some. */
export const beforeLeaving = new Set<{ save(): Promise<unknown>; discard(): void; atRisk(): boolean }>();

/** Work that was deleted, or whose learner is shut out, has nowhere to be saved. */
const nowhereToSave = ["not_found", "unauthorized", "forbidden"];

const timeoutMs = 5000;

/** Clears all that this browser keeps of whoever was here. */
export function forgetVisitor(): void {
  forgetDrafts();
  for (const area of ["localStorage", "sessionStorage"] as const) {
    try {
      window[area].clear();
    } catch {
      // Storage is off, so it holds nothing.
    }
  }
}

/** Gives the reason why some typing was not saved, if trying again could save it. */
export async function saveTyping(): Promise<Fault | undefined> {
  const results = await Promise.allSettled([...beforeLeaving].map((typing) => typing.save()));
  return results
    .flatMap((result) => (result.status === "rejected" ? [toFault(result.reason)] : []))
    .find(({ code }) => !nowhereToSave.includes(code));
}

/** The whole page is loaded afresh, so that nothing typed stays in its memory. */
export function clearPage(): void {
  for (const typing of beforeLeaving) typing.discard();
  location.replace("/join");
}

/** Cannot fail. */
export async function leave(): Promise<void> {
  await request("POST", "/api/logout", undefined, { signal: AbortSignal.timeout(timeoutMs) }).catch(() => {
    // A page cannot clear the real cookie. With this one beside it, the server ends that at the next request.
    // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs a secure context, which a classroom's HTTP is not
    document.cookie = "glassbox-left=1; path=/; max-age=34560000; samesite=lax";
  });
  forgetVisitor();
  clearPage();
}

export function LeaveDialog() {
  const [warned, setWarned] = useState(false);
  const wayBack = role === "learner" ? "Write down your private code first" : "Keep the link that you came by";
  const saveAndLeave = async () => {
    const trouble = await saveTyping();
    if (!trouble || warned) return leave();
    setWarned(true);
    throw new Fault(trouble.code, `Your last changes are not saved, and leaving loses them. ${trouble.message}`);
  };
  return (
    <FormDialog
      title="Leave this computer?"
      description={`The next person here will not see your work. ${wayBack}: it is your way back, because Glassbox does not know who you are.`}
      action={warned ? "Leave anyway" : "Leave"}
      onSubmit={saveAndLeave}
    >
      {role === "learner" && <CodeBox />}
    </FormDialog>
  );
}
