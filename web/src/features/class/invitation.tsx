import * as Radix from "@radix-ui/react-dialog";
import { LinkBox } from "@/components/link-box";
import { NetworkSwitch, useNetwork } from "@/components/network-switch";
import { Button } from "@/components/ui/button";
import type { ClassLink } from "@/lib/wire.gen";
import { QrCode } from "./qr-code";

/** Browsers try HTTPS first for some typed addresses, so only that prefix can be left out. */
const typed = (baseUrl: string) => `${baseUrl.replace(/^https:\/\//, "")}/join`;

/** Fills the screen, to be read from the back of a room. */
function Board({ link, baseUrl }: { link: ClassLink; baseUrl: string }) {
  return (
    <Radix.Root>
      <Radix.Trigger asChild>
        <Button className="mt-1 self-start">Show on the board</Button>
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="fixed inset-0 z-30 flex flex-wrap content-center items-center justify-center gap-[4vw] overflow-y-auto bg-paper p-[4vw] outline-none">
          <QrCode text={baseUrl + link.path} className="size-[min(70dvh,max(36vw,16rem))]" />
          <div className="flex flex-col gap-[1.5vw] text-[max(1.125rem,2.6vw)] leading-tight">
            <Radix.Title className="max-w-[20em] font-semibold">{link.name}</Radix.Title>
            <Radix.Description>
              <span className="block text-muted">Scan, or go to</span>
              <span className="font-data">{typed(baseUrl)}</span>
            </Radix.Description>
            <p>
              <span className="block text-muted">and type</span>
              <span className="font-data text-[2.6em] text-accent">{link.code}</span>
            </p>
            {link.shared_computers && <p className="text-muted">Been here before? Type your private code instead.</p>}
          </div>
          <Radix.Close asChild>
            <Button className="absolute top-3 right-3">Close</Button>
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** The ways into a class. */
export function Invitation({ link }: { link: ClassLink }) {
  const { network, baseUrl, reachable } = useNetwork();
  return (
    <section aria-labelledby="invitation" className="panel flex flex-col gap-3 p-4">
      <h2 id="invitation" className="font-semibold text-[1rem]">
        Let learners in
      </h2>
      {reachable && (
        <div className="flex flex-wrap items-center gap-4">
          <QrCode text={baseUrl + link.path} className="size-40" />
          <div className="flex min-w-0 flex-col gap-1">
            <p className="text-muted">
              Scan, or go to <span className="block font-data text-ink">{typed(baseUrl)}</span> and type
            </p>
            <output aria-label="Join code" className="font-data text-[1.75rem] text-accent leading-tight">
              {link.code}
            </output>
            <Board link={link} baseUrl={baseUrl} />
          </div>
        </div>
      )}
      <NetworkSwitch network={network} />
      <div className="mt-auto">
        {!network.loading && <LinkBox label={`Link for ${link.name}`} link={baseUrl + link.path} />}
      </div>
    </section>
  );
}
