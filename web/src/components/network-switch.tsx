import { Select } from "@/components/ui/select";
import { get, json } from "@/lib/api";
import { type Resource, useResource, useTask } from "@/lib/hooks";
import { role } from "@/lib/visitor";
import type { Me, Network, NetworkAsk } from "@/lib/wire.gen";
import { Button, LinkButton } from "./ui/button";
import { LoadError, Notice } from "./ui/notice";

/** The network is the owner's to see and change. A teacher is told only where links point. */
async function fetchNetwork(): Promise<Network> {
  if (role === "owner") return get("/api/network");
  const { origin } = await get<Me>("/api/me");
  if (origin || !isLocal(location.origin)) return { state: "public", origin, addresses: [] };
  return {
    state: "closed",
    reason: "So far, links open only on this computer. Ask whoever runs Glassbox to share it on the network.",
    addresses: [],
  };
}

const startSharing = (ip?: string) => json<Network>("POST", "/api/network", { ip } satisfies NetworkAsk);
const stopSharing = () => json<Network>("DELETE", "/api/network");

/** Whether an address opens on this computer alone. */
export const isLocal = (baseUrl: string) =>
  /^(localhost|.+\.localhost|127\.[\d.]+|\[::1\])$/.test(new URL(baseUrl).hostname);

export function useNetwork() {
  const network = useResource(fetchNetwork);
  const baseUrl = network.data?.origin ?? location.origin;
  return { network, baseUrl, reachable: Boolean(network.data?.origin) || !isLocal(baseUrl) };
}

/** Says whether other devices can open links, and switches that on or off. */
export function NetworkSwitch({ network }: { network: Resource<Network> }) {
  const task = useTask();
  const change = (action: () => Promise<unknown>) => task.run(() => action().then(network.reload));
  if (!network.data) return <LoadError resource={network} />;
  const { state, reason, origin: baseUrl, addresses } = network.data;
  const ip = baseUrl && new URL(baseUrl).hostname;
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {state === "closed" && <Notice tone="warn">{reason}</Notice>}
      {state === "fixed" && !baseUrl && (
        <Notice tone="warn">This computer is on no network. Join the room’s Wi-Fi.</Notice>
      )}
      {state === "off" && isLocal(location.origin) && (
        <div className="flex flex-col items-start gap-2">
          <p>So far, links open only on this computer.</p>
          <Button variant="primary" aria-disabled={task.working} onClick={() => change(startSharing)}>
            Share on this network
          </Button>
          <p className="text-muted text-sm">
            Devices on your Wi-Fi can then come in, with a link or a code, until Glassbox stops. The connection is not
            encrypted, so use a network that you trust. If your firewall asks, allow it.
          </p>
        </div>
      )}
      {state === "on" && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-sm">
          <span role="status" className="flex items-center gap-1.5 text-muted">
            <span aria-hidden className="size-2 shrink-0 rounded-full bg-accent" />
            Shared on this network, not encrypted
          </span>
          {addresses.some((address) => address.ip !== ip) && (
            <Select
              aria-label="Network"
              className="field w-auto py-1"
              value={ip}
              options={addresses.map((address) => [address.ip, `${address.ip} (${address.interface})`])}
              onChange={(chosen) => change(() => startSharing(chosen))}
            >
              {!addresses.some((address) => address.ip === ip) && <option value={ip}>{ip} (gone)</option>}
            </Select>
          )}
          <LinkButton onClick={() => change(stopSharing)}>Stop sharing</LinkButton>
        </div>
      )}
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
    </div>
  );
}
