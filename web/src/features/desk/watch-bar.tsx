import { Link } from "@tanstack/react-router";
import { buttonClass, LinkButton } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Menu, MenuItem } from "@/components/ui/menu";
import { useSession } from "@/lab/session/store";
import { dateAndTime, titleOf } from "@/lib/format";
import { useGoToSession } from "@/lib/go-to-session";
import { useResource } from "@/lib/hooks";
import { desks, liveMs } from "./api";
import { BoardButton } from "./board";

/** Tells a teacher whose session they are reading. */
export function WatchBar() {
  const sessionId = useSession((s) => s.sessionId);
  const watched = useResource(desks.watched, [sessionId], { everyMs: 5 * liveMs }).data;
  const open = useGoToSession();
  if (!watched) return null;
  const { class_id, label, seat, sessions } = watched;
  const theirs = (
    <LinkButton>
      Their sessions ({sessions.length}) <Icon name="down" />
    </LinkButton>
  );
  return (
    <section
      aria-label="Learner"
      className="flex shrink-0 flex-wrap items-center gap-x-5 border-b bg-paper px-3 py-1 sm:px-4"
    >
      <Link to="/classes" search={{ class: class_id, view: "live" }} className={buttonClass("link")}>
        <Icon name="left" /> Back to the class
      </Link>
      <p className="mr-auto">
        The work of <b className="font-semibold">{label || "a learner who has left"}</b> {seat && <bdi>({seat})</bdi>}
      </p>
      <Menu trigger={theirs}>
        {sessions.map((one) => (
          <MenuItem
            key={one.id}
            checked={one.id === sessionId}
            detail={dateAndTime(one.updated_at)}
            onSelect={() => open({ sessionId: one.id })}
          >
            {titleOf(one)}
          </MenuItem>
        ))}
      </Menu>
      <BoardButton variant="link" picks={[{ label, sessionId }]} />
    </section>
  );
}
