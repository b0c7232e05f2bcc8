import { getRouteApi } from "@tanstack/react-router";
import { useEffect } from "react";
import { onDemand } from "@/components/on-demand";
import { HomeLink, MessagePage } from "@/components/page";
import { type Feature, Features } from "@/lab/feature";
import { saveBeforeLeaving } from "@/lab/session/actions";
import { openSession, viewBranch } from "@/lab/session/follow";
import { useLab } from "@/lab/session/store";
import { resetView } from "@/lab/view";
import { features } from "@/shell/features";
import { Lab } from "@/shell/lab";

const route = getRouteApi("/session/$sessionId");

const RecordingLab = onDemand(async () => (await import("@/shell/recording-lab")).RecordingLab);

export function SessionPage() {
  const { sessionId } = route.useParams();
  const { branch } = route.useSearch();
  const navigate = route.useNavigate();
  const link = useLab((s) => s.link);
  const gone = useLab((s) => s.gone);
  const recorded = useLab((s) => s.session?.kind === "recording");
  const shownBranch = useLab((s) => (s.session?.sessionId === sessionId ? s.session?.branchId : undefined));

  useEffect(() => {
    const closeSession = openSession(sessionId);
    const leavings = features.map((feature: Feature) => feature.onOpen?.(sessionId));
    addEventListener("pagehide", saveBeforeLeaving);
    return () => {
      removeEventListener("pagehide", saveBeforeLeaving);
      saveBeforeLeaving();
      for (const leave of leavings) leave?.();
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
  if (shownBranch && recorded) return <RecordingLab key={sessionId} />;
  if (shownBranch)
    return (
      <Features value={features}>
        <Lab key={sessionId} />
      </Features>
    );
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
