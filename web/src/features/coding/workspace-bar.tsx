import { Link } from "@tanstack/react-router";
import { buttonClass } from "@/components/ui/button";
import { Switch } from "@/components/ui/switch";
import { CommandButton, useCommand } from "@/lab/commands/command-button";
import { useSession } from "@/lab/session/store";
import type { Workspace } from "@/lib/wire.gen";

const permissions = { auto: "asks only for the network", ask_dangerous: "asks when risky", ask_all: "asks for all" };

/** Says that steps here change real files, and on what terms. */
export function WorkspaceBar({ workspace }: { workspace: Workspace }) {
  const { dir, permission, sandbox, allowNetwork, check, noCheck, parentId, role } = workspace;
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
            {sandbox === "auto" ? "sandboxed" : `sandbox ${sandbox}`}, network {allowNetwork ? "on" : "off"}
          </span>
        )}
        {!parentId && <span>{check && !noCheck ? `check: ${check}` : "no check"}</span>}
      </p>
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
