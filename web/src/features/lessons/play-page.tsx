import { Link, Navigate, useParams } from "@tanstack/react-router";
import { MessagePage } from "@/components/page";
import { buttonClass } from "@/components/ui/button";
import { useResource } from "@/lib/hooks";
import { lessons } from "./api";

/** Where a class link to one lesson leads. It goes on to the visitor's own session of it. */
export function PlayPage() {
  const { lesson } = useParams({ from: "/lessons/$lesson" });
  const { data, error } = useResource(lessons.start, [lesson, "resume"]);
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
