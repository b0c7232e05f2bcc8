import { Link, useNavigate } from "@tanstack/react-router";
import { Button, buttonClass, LinkButton } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Menu, MenuItem, MenuNote } from "@/components/ui/menu";
import { LoadError, Notice } from "@/components/ui/notice";
import { Switch } from "@/components/ui/switch";
import { runCommand, useScene } from "@/lab/commands/run";
import type { CommandId } from "@/lab/feature";
import { useLab, useSession } from "@/lab/session/store";
import { plural, titleOf } from "@/lib/format";
import { useNow } from "@/lib/hooks";
import type { Recording } from "@/lib/wire.gen";
import { commands } from "./commands";
import { heldCall, useFollowRecording, useRecording } from "./state";
import { holdText, waitText } from "./words";

const pill = "shrink-0 rounded-full px-2.5 py-0.5 font-semibold text-sm";

/** Says whether the recorder listens and whether a call waits. On a wide screen a hold does not change its height. */
export function RecordingBar() {
  const resource = useFollowRecording();
  const recording = useRecording();
  const online = useLab((lab) => lab.link !== "lost");
  const held = useLab((lab) => lab.active?.held === true) && online;
  return (
    <section aria-label="Recording" className={`border-b ${held ? "border-warn bg-warn-soft" : "bg-ground-mid"}`}>
      <div className="flex min-h-10 flex-wrap items-center gap-x-4 px-3 py-1 sm:px-4">
        <div className="flex min-w-0 flex-[1_1_26rem] items-center gap-x-3 max-sm:flex-wrap">
          <p role="status" className="contents">
            {held ? <Held /> : !online && recording?.live ? <Gone /> : recording && <Listening live={recording.live} />}
          </p>
          {held && <Countdown />}
        </div>
        {online && recording && <Linked recording={recording} />}
        {online && recording?.live && <HoldControl recording={recording} />}
      </div>
      {online && resource.error && (
        <div className="px-1.5 pb-1.5">
          <LoadError resource={resource} />
        </div>
      )}
    </section>
  );
}

function Listening({ live }: { live: boolean }) {
  const agent = useSession((s) => s.origin?.kind === "transcript" && s.origin.source);
  if (agent) {
    return (
      <>
        <span className={`${pill} border bg-paper`}>Transcript from {agent}</span>{" "}
        <span className="truncate text-muted text-sm max-sm:hidden">Import it again to add any later steps.</span>
      </>
    );
  }
  return (
    <>
      <span
        className={`${pill} flex items-center gap-1.5 border ${live ? "border-accent/35 bg-accent-soft text-accent" : "bg-paper"}`}
      >
        {live && <span className="size-2 rounded-full bg-current" />}
        {live ? "Recording live" : "Recording ended"}
      </span>{" "}
      <span className="truncate text-muted text-sm max-sm:hidden">
        {live ? "The agent's calls pass through here, with its own key." : "The agent no longer calls through here."}
      </span>
    </>
  );
}

/** The lab that glassbox record opens is served by the recorder itself. */
const Gone = () => (
  <>
    <span className={`${pill} border bg-paper`}>Not connected</span>{" "}
    <span className="text-sm">
      If the agent has ended, so has this lab. Run <code className="font-data">glassbox</code> and choose the recording
      on the home page.
    </span>
  </>
);

function Held() {
  const call = useLab(heldCall);
  return (
    <>
      <span className={`${pill} bg-warn text-paper`}>Held{call && ` before the ${call.before}`}</span>{" "}
      <span className="min-w-0 text-sm max-sm:order-last max-sm:w-full">{call?.reason}</span>
    </>
  );
}

/** With less than this left, the count turns red. */
const urgentMs = 30_000;

function Countdown() {
  const until = useLab((lab) => heldCall(lab)?.until);
  const now = useNow(500);
  if (until === undefined) return null;
  return (
    <span
      role="timer"
      className={`shrink-0 font-data text-xs ${until && until - now < urgentMs ? "font-semibold text-danger" : "text-warn"}`}
    >
      {waitText(until, now)}
    </span>
  );
}

const run = (id: keyof typeof commands) => runCommand({ ...commands[id], id: id as CommandId });

function HoldControl({ recording: { hold } }: { recording: Recording }) {
  const blocked = useScene(commands.hold.blocked) || undefined;
  const held = useLab((lab) => lab.active?.held);
  return (
    <div className="flex min-w-0 items-center gap-2">
      <Switch
        on={hold.on}
        title={blocked ?? (held ? "Switching this off lets the held call go" : undefined)}
        aria-disabled={Boolean(blocked)}
        onClick={() => run("hold")}
      >
        <span className="font-medium text-ink">Hold</span>
      </Switch>
      <LinkButton title="Choose which calls are held" aria-haspopup="dialog" onClick={() => run("holdWhen")}>
        <span className="max-w-96 truncate">{holdText(hold)}</span>
        <Icon name="down" />
      </LinkButton>
    </div>
  );
}

function Linked({ recording: { mainId, linked } }: { recording: Recording }) {
  const here = useSession((s) => s.sessionId);
  const navigate = useNavigate();
  const open = (sessionId: string) => navigate({ to: "/session/$sessionId", params: { sessionId } });
  const others = linked.filter(({ sessionId }) => sessionId !== here);
  const held = others.filter((other) => other.held);
  const [first] = held;
  const listed = others.filter(({ sessionId }) => sessionId !== mainId);
  return (
    <>
      <span role="status" className="flex min-w-0 empty:absolute">
        {first && (
          <Link
            to="/session/$sessionId"
            params={{ sessionId: first.sessionId }}
            className="my-0.5 flex min-h-6 min-w-0 max-w-72 items-center gap-1 rounded-full bg-warn px-2.5 font-semibold text-paper text-sm hover:underline"
          >
            <span className="truncate">
              {held.length > 1 && `${held.length} `}Held{held.length > 1 ? " elsewhere" : ` in “${titleOf(first)}”`}
            </span>
            <Icon name="right" />
          </Link>
        )}
      </span>
      {mainId !== here && (
        <Link to="/session/$sessionId" params={{ sessionId: mainId }} className={buttonClass("link")}>
          <Icon name="left" /> Main session
        </Link>
      )}
      {listed.length > 0 && (
        <Menu
          trigger={
            <Button variant="link">
              {plural(listed.length, "linked session")} <Icon name="down" />
            </Button>
          }
        >
          <MenuNote>The agent's sub-agents, side calls and parallel conversations</MenuNote>
          {listed
            .toSorted((a, b) => Number(b.held) - Number(a.held))
            .map((other) => (
              <MenuItem
                key={other.sessionId}
                detail={plural(other.steps, "step")}
                onSelect={() => open(other.sessionId)}
              >
                <span className="line-clamp-2">
                  {other.held && <b className="mr-1 rounded-full bg-warn px-2 font-semibold text-paper">Held</b>}{" "}
                  {titleOf(other)}
                </span>
              </MenuItem>
            ))}
        </Menu>
      )}
    </>
  );
}

export function Problems() {
  const problems = useRecording()?.problems ?? [];
  if (problems.length === 0) return null;
  return (
    <Notice tone="warn">
      <b className="font-semibold">Not every call went as usual.</b>
      <ul tabIndex={0} aria-label="Problems" className="max-h-[12dvh] list-disc overflow-y-auto pl-5">
        {[...new Set(problems)].map((problem) => (
          <li key={problem}>{problem}</li>
        ))}
      </ul>
    </Notice>
  );
}
