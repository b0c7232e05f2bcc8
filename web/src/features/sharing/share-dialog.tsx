import { LinkBox } from "@/components/link-box";
import { NetworkSwitch, useNetwork } from "@/components/network-switch";
import { Dialog } from "@/components/ui/dialog";
import { LoadError, Notice } from "@/components/ui/notice";
import { Switch } from "@/components/ui/switch";
import { Remedy } from "@/lab/commands/command-button";
import { useSession } from "@/lab/session/store";
import { get, json, session } from "@/lib/api";
import { useResource, useTask } from "@/lib/hooks";
import { keysMasked } from "@/lib/masked";
import { isTeacher, role } from "@/lib/visitor";
import type { ShareLinks } from "@/lib/wire.gen";

type Access = keyof ShareLinks;

const setLink = (id: string, access: Access, on: boolean) =>
  json<ShareLinks>(on ? "PUT" : "DELETE", `${session(id)}/shares/${access}`);

const kinds: [Access, string, string][] = [
  ["watch", "Link to watch", "They see each step as it happens, and can change nothing."],
  [
    "work",
    "Link to work together",
    "They can write, move cards and take steps, but not change the model or the budget.",
  ],
];

function Links({ baseUrl }: { baseUrl: string }) {
  const sessionId = useSession((s) => s.sessionId);
  const budgeted = useSession((s) => Boolean(s.budget.usd || s.budget.tokens));
  const links = useResource(get<ShareLinks>, [`${session(sessionId)}/shares`]);
  const task = useTask();
  const { data } = links;
  if (!data) return <LoadError resource={links} />;
  return (
    <>
      {kinds.map(([access, name, text]) => (
        <section key={access} className="flex flex-col gap-1.5">
          <div>
            <Switch
              on={Boolean(data[access])}
              onClick={() => task.run(() => setLink(sessionId, access, !data[access]).then(links.reload))}
            >
              <span className="font-semibold text-base text-ink">{name}</span>
            </Switch>
            <p className="text-muted text-sm">{text}</p>
          </div>
          {data[access] && <LinkBox label={name} link={baseUrl + data[access]} />}
        </section>
      ))}
      {data.maskedKeys ? (
        <Notice tone="warn">
          {keysMasked(data.maskedKeys)} for whoever has a link. The model is still sent the real text, so a guest who
          can write could get it to spell a key out.
        </Notice>
      ) : null}
      {data.work && !budgeted && (
        <Notice tone="warn" action={<Remedy id="budget" />}>
          Steps that guests take are {role === "owner" ? "paid by you" : "taken from your allowance"}, and this session
          has no budget.
        </Notice>
      )}
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
    </>
  );
}

function TeachersLinks() {
  const { network, baseUrl } = useNetwork();
  return (
    <>
      <Links baseUrl={baseUrl} />
      <div className="border-t pt-3 has-[>:empty]:hidden">
        <NetworkSwitch network={network} />
      </div>
    </>
  );
}

export function ShareDialog() {
  return (
    <Dialog
      width="medium"
      title="Share this session"
      description="Anyone with a link sees all of it: every branch, offstage card and attachment. Switch a link off to shut its holders out at once."
    >
      {isTeacher ? <TeachersLinks /> : <Links baseUrl={location.origin} />}
    </Dialog>
  );
}
