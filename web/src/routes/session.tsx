import { getRouteApi } from "@tanstack/react-router";
import { useEffect } from "react";
import { HomeLink, MessagePage } from "@/components/page";
import { keepPlace } from "@/features/cells/place";
import { Lab } from "@/features/lab/lab";
import { resetView } from "@/features/lab/view";
import { saveBeforeLeaving } from "@/features/session/actions";
import { openSession, viewBranch } from "@/features/session/follow";
import { useLab } from "@/features/session/store";

const route = getRouteApi("/session/$sessionId");

export function SessionPage() {
  const { sessionId } = route.useParams();
  const { branch } = route.useSearch();
  const navigate = route.useNavigate();
  const link = useLab((s) => s.link);
  const gone = useLab((s) => s.gone);
  const shownBranch = useLab((s) => (s.session?.sessionId === sessionId ? s.session?.branchId : undefined));

  useEffect(() => {
    const closeSession = openSession(sessionId);
    const leavePlace = keepPlace(sessionId);
    addEventListener("pagehide", saveBeforeLeaving);
    return () => {
      removeEventListener("pagehide", saveBeforeLeaving);
      saveBeforeLeaving();
      leavePlace();
      closeSession();
      resetView();
    };
  }, [sessionId]);

  useEffect(() => viewBranch(sessionId, branch), [sessionId, branch]);

  useEffect(() => {
    if (shownBranch)
      navigate({ to: "/session/$sessionId", params: { sessionId }, search: { branch: shownBranch }, replace: true });
  }, [sessionId, shownBranch, navigate]);

  if (gone) {
    return (
      <MessagePage title={gone.title}>
        <p>{gone.detail}</p>
        <HomeLink />
      </MessagePage>
    );
  }
  if (shownBranch) return <Lab key={sessionId} />;
  return link === "lost" ? (
    <MessagePage title="Glassbox is not answering">
      <p role="status">Check that it is still running. This page keeps trying by itself.</p>
    </MessagePage>
  ) : (
    <MessagePage title="Connecting…">
      <p role="status">Opening the session.</p>
    </MessagePage>
  );
}
