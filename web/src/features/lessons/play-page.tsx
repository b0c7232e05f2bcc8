import { Link, Navigate, useParams } from "@tanstack/react-router";
import { useCallback } from "react";
import { MessagePage } from "@/components/page";
import { buttonClass } from "@/components/ui/button";
import { json } from "@/lib/api";
import { useResource } from "@/lib/hooks";
import type { SessionRef } from "@/lib/wire.gen";

/** Where a class link to one lesson leads. It goes on to the visitor's own session of it. */
export function PlayPage() {
  const { lesson } = useParams({ from: "/lessons/$lesson" });
  const { data, error } = useResource(
    useCallback(() => json<SessionRef>("POST", `/api/lessons/${encodeURIComponent(lesson)}/start?resume`), [lesson]),
  );
  if (data) return <Navigate to="/session/$sessionId" params={data} replace />;
  return (
    <MessagePage title={error ? "This lesson cannot be opened" : "Opening the lesson…"}>
      {error && (
        <>
          <p>{error.message}</p>
          <Link to="/lessons" className={`${buttonClass("primary")} mt-2`}>
            See all lessons
          </Link>
        </>
      )}
    </MessagePage>
  );
}
