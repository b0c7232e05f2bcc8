import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import { closeDialog } from "@/lab/view";
import { plural } from "@/lib/format";
import type { SavedTest } from "@/lib/wire.gen";

export function Saved({ test, request, masked, command }: SavedTest) {
  return (
    <>
      <Notice tone="info">
        <span className="wrap-anywhere">
          Saved <b className="font-semibold">{test.path}</b>, with {request.path.split(/[\\/]/).at(-1)} beside it.
        </span>{" "}
        {masked > 0 ? `${plural(masked, "secret")} masked.` : "No secret was found."} The request holds the whole
        conversation, so read it before you commit it.
      </Notice>
      <pre className="wrap-anywhere whitespace-pre-wrap rounded-lg bg-well p-3 font-data text-sm">{test.text}</pre>
      <div className="flex flex-wrap items-center gap-2">
        <code className="wrap-anywhere min-w-0 flex-[1_1_16rem] font-data text-sm">{command}</code>
        <CopyButton text={() => command}>Copy the command</CopyButton>
        <Button variant="primary" autoFocus onClick={closeDialog}>
          Done
        </Button>
      </div>
    </>
  );
}
