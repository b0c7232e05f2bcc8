import { useState } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { LongText } from "@/components/ui/long-text";
import { LoadError } from "@/components/ui/notice";
import { useLive } from "@/lab/session/live";
import { useSession } from "@/lab/session/store";
import { api, type TakeRef } from "@/lib/api";
import { count, plural, takeLabel } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { RequestView } from "./request-view";

export function SentRequestDialog({ take }: { take: TakeRef }) {
  const request = useResource(api.sentRequest, [take]);
  return (
    <Dialog
      width="wide"
      title={`What it saw: ${takeLabel(take)}`}
      description="This is all that the model got, byte for byte."
    >
      <LoadError resource={request} />
      {request.data && <RequestView request={request.data} />}
    </Dialog>
  );
}

export function RawEventsDialog({ take }: { take: TakeRef }) {
  const running = useSession((s) => s.steps[take.step - 1]?.takes[take.take - 1]?.status === "running");
  return (
    <Dialog
      width="wide"
      title={`Raw events: ${takeLabel(take)}`}
      description="The reply as the provider streamed it, one piece (event) to a row."
    >
      {running ? <LiveEvents /> : <StoredEvents take={take} />}
    </Dialog>
  );
}

const LiveEvents = () => <Events events={useLive((live) => live.raw)} />;

function StoredEvents({ take }: { take: TakeRef }) {
  const raw = useResource(api.rawEvents, [take]);
  return raw.data ? <Events events={raw.data.events} /> : <LoadError resource={raw} />;
}

const pageSize = 300;
const eventText = (event: unknown) => (typeof event === "string" ? event : JSON.stringify(event));

function Events({ events }: { events: unknown[] }) {
  const [limit, setLimit] = useState(pageSize);
  if (events.length === 0)
    return (
      <p className="text-muted">
        There are no events for this take. Old ones are removed, after 30 days unless that is set otherwise, and an
        export leaves them out.
      </p>
    );
  return (
    <>
      <div className="flex items-center justify-between">
        <p className="data">{plural(events.length, "event")}</p>
        <CopyButton text={() => events.map(eventText).join("\n")}>Copy all</CopyButton>
      </div>
      <ol className="divide-y font-data text-xs">
        {events.slice(0, limit).map((event, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: events are only ever added at the end
          <li key={index} className="grid grid-cols-[2.75rem_minmax(0,1fr)] py-1">
            <span className="select-none text-muted">{index + 1}</span>
            <div>
              <LongText text={eventText(event)} />
            </div>
          </li>
        ))}
      </ol>
      {events.length > limit && (
        <Button className="shrink-0 self-center" onClick={() => setLimit(limit + pageSize)}>
          Show more ({count(events.length - limit)} left)
        </Button>
      )}
    </>
  );
}
