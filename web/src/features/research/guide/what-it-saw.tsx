import { useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { LongText } from "@/components/ui/long-text";
import { LoadError } from "@/components/ui/notice";
import { dateAndTime } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type { GuideRequest } from "@/lib/wire.gen";
import { research } from "../api";
import { Badge } from "../marks";

const passes: Record<string, string> = { first: "First pass", second: "Second pass", chat: "A question" };
const results = { shown: "Reply shown", held_back: "Reply held back", unanswered: "No reply" };

function Request({ request, open }: { request: GuideRequest; open: boolean }) {
  const [exact, setExact] = useState(false);
  return (
    <li className="flex flex-col gap-1.5 border-t pt-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h3 className="font-semibold">{passes[request.pass] ?? request.pass}</h3>
        <Badge tone={request.result === "shown" ? "good" : "warn"}>{results[request.result]}</Badge>
        <span className="data">
          {request.model} · {dateAndTime(request.created_at)}
        </span>
      </div>
      {request.problems.length > 0 && <p className="text-sm">Why: {request.problems.join(" ")}</p>}
      {request.erased ? (
        <p className="text-muted">This copy was erased, because it held words that were hidden later.</p>
      ) : (
        <Disclosure title="What was sent" open={open}>
          <LinkButton className="self-start" onClick={() => setExact(!exact)}>
            {exact ? "Show only the words" : "Show the exact request"}
          </LinkButton>
          <div className="well flex flex-col py-2">
            <LongText
              text={exact ? request.body : request.text}
              limit={12_000}
              className={exact ? "font-data text-xs" : "text-sm"}
            />
          </div>
        </Disclosure>
      )}
    </li>
  );
}

function Requests({ load }: { load: () => Promise<GuideRequest[]> }) {
  const requests = useResource(load);
  return (
    <>
      <LoadError resource={requests} />
      {requests.data?.length === 0 && <p className="text-muted">Nothing has been sent to the guide yet.</p>}
      <ol className="flex flex-col gap-3">
        {[...(requests.data ?? []).toReversed().entries()].map(([place, request]) => (
          <Request key={place} request={request} open={place === 0} />
        ))}
      </ol>
    </>
  );
}

/** A record's stored requests: all of them, or one pass's. */
export const requestsOf = (id: string, pass?: string) => async () =>
  (await research.guideRequests(id)).requests.filter((request) => !pass || request.pass === pass);

export function WhatItSaw({ load }: { load: () => Promise<GuideRequest[]> }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <LinkButton onClick={() => setOpen(true)}>What the guide saw</LinkButton>
      {open && (
        <Dialog
          width="medium"
          title="What the guide saw"
          description="Everything that was sent to the AI model, newest first. It got its rules and the saved work, and nothing else."
          onClose={() => setOpen(false)}
        >
          <Requests load={load} />
        </Dialog>
      )}
    </>
  );
}
