import { Link } from "@tanstack/react-router";
import { spelledOut } from "@/components/diff-text";
import { buttonClass } from "@/components/ui/button";
import { Switch } from "@/components/ui/switch";
import { CommandButton, useCommand } from "@/lab/commands/command-button";
import { useSession } from "@/lab/session/store";
import { get, session } from "@/lib/api";
import { clip } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type { JobServers, Workspace } from "@/lib/wire.gen";

const permissions = { auto: "asks only for the network", ask_dangerous: "asks when risky", ask_all: "asks for all" };

function network({ allowNetwork, sandbox }: Workspace) {
  if (allowNetwork) return "on";
  return sandbox === "e2b" || sandbox === "opensandbox" ? "off" : "by host";
}

/** Links to the servers of the agent's jobs. A card says when one opens or closes. */
function Servers() {
  const id = useSession((s) => s.sessionId);
  const news = useSession(
    (s) => [...s.cards.values()].filter((c) => c.metadata.author === "development server").length,
  );
  return news > 0 && <ServerLinks id={id} news={news} />;
}

function ServerLinks({ id, news }: { id: string; news: number }) {
  const { data } = useResource(get<JobServers>, [`${session(id)}/servers`], { version: news });
  return data?.servers.map(({ port, url }) => (
    <a key={url} href={url} target="_blank" rel="noreferrer" className={buttonClass("link")}>
      Open its server on port {port}
    </a>
  ));
}

/** Says that steps here change real files, and on what terms. */
export function WorkspaceBar({ workspace }: { workspace: Workspace }) {
  const { dir, permission, sandbox, check, noCheck, parentId, role } = workspace;
  const grants = useSession((s) => s.grants);
  const hosts = (network(workspace) === "by host" && workspace.hosts?.split(" ")) || [];
  const allowed = [...hosts.map((host) => `host: ${host}`), ...(grants ?? [])];
  const plan = useCommand("plan");
  const undone = useSession(({ cards, branchId }) => {
    const notices = [...cards.values()].map((card) => card.metadata);
    return notices.some(({ author }) => author === "undo") && !notices.some(({ facts }) => facts?.redoes === branchId);
  });
  return (
    <section
      aria-label="Workspace"
      className="flex flex-wrap items-center gap-x-4 border-b bg-ground-mid px-3 py-1 sm:px-4"
    >
      <p className="data flex min-w-0 flex-[1_1_20rem] flex-wrap gap-x-4">
        <span className="text-ink">
          {role ? `${role.replaceAll("_", " ")} in` : "works in"} {dir}
        </span>
        <span>{permissions[permission]}</span>
        {sandbox === "none" ? (
          <span className="text-danger">no sandbox</span>
        ) : (
          <span>
            {sandbox === "auto" ? "sandboxed" : `sandbox ${sandbox}`}, network {network(workspace)}
          </span>
        )}
        {allowed.length > 0 && (
          <span className="min-w-0 break-words">
            allowed: <span translate="no">{allowed.map((grant) => spelledOut(clip(grant, 60))).join(" · ")}</span>
          </span>
        )}
        {!parentId && <span>{check && !noCheck ? `check: ${check}` : "no check"}</span>}
      </p>
      <Servers />
      <CommandButton id="changes" variant="link" />
      {parentId ? (
        <Link to="/session/$sessionId" params={{ sessionId: parentId }} className={buttonClass("link")}>
          Back to its parent
        </Link>
      ) : (
        <>
          <CommandButton id="secrets" variant="link" />
          <CommandButton id="rewind" variant="link" />
          {undone && <CommandButton id="redo" variant="link" />}
          <Switch on={workspace.plan === true} {...plan.props}>
            {plan.label}
          </Switch>
        </>
      )}
    </section>
  );
}
