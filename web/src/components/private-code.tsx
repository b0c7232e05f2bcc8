import { useState } from "react";
import { request } from "@/lib/api";
import { useResource, useTask } from "@/lib/hooks";
import type { CodeAsk, PrivateCode } from "@/lib/wire.gen";
import { Button, LinkButton } from "./ui/button";
import { CopyButton } from "./ui/copy-button";
import { LoadError, Notice } from "./ui/notice";

const ownCode = async (renew: boolean): Promise<PrivateCode> =>
  (await request("POST", "/api/me/code", { renew } satisfies CodeAsk, { keepsPage: true })).json();

/** Shows a learner's private code, by default the visitor's own, and can replace it. */
export function CodeBox({ ask = ownCode }: { ask?: (renew: boolean) => Promise<PrivateCode> }) {
  const fetched = useResource(ask, [false]);
  const [sure, setSure] = useState(false);
  const renewing = useTask();
  const renew = async () => {
    await ask(true);
    setSure(false);
    fetched.reload();
  };
  const code = fetched.data?.code;
  if (!code) return <LoadError resource={fetched} />;
  const confirm = (
    <Button variant="danger" aria-disabled={renewing.working} onClick={() => renewing.run(renew)}>
      Make a new code
    </Button>
  );
  return (
    <div className="flex flex-col gap-1.5">
      <div className="well flex flex-wrap items-center justify-between gap-2 py-2">
        <output aria-label="Private code" className="font-data text-[1.375rem]">
          {code}
        </output>
        <CopyButton text={() => code}>Copy</CopyButton>
      </div>
      <LinkButton className="self-start" aria-expanded={sure} onClick={() => setSure(!sure)}>
        Did someone else see it?
      </LinkButton>
      {sure && (
        <Notice tone="warn" action={confirm}>
          The old code and any private links will stop working, and other computers will be signed out. No work is lost.
        </Notice>
      )}
      {renewing.error && <Notice tone="danger">{renewing.error.message}</Notice>}
    </div>
  );
}
