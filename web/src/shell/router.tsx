import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
  Outlet,
  RouterProvider,
  useLocation,
} from "@tanstack/react-router";
import type { FunctionComponent } from "react";
import { onDemand } from "@/components/on-demand";
import { HomeLink, MessagePage, PageExtras } from "@/components/page";
import { Button } from "@/components/ui/button";
import { Toasts } from "@/components/ui/toasts";
import { FlagBanner } from "@/features/class/flag-banner";
import { useAccess } from "@/lib/api";
import { isTeacher, role, signedInTeacher } from "@/lib/visitor";

const FirstScreen = onDemand(async () => (await import("@/features/class/first-screen")).FirstScreen);
const HelpMessage = onDemand(async () => (await import("@/components/help-message")).HelpMessage);
const SeatButton = onDemand(async () => (await import("@/features/class/seat")).SeatButton);
const FollowRoom = onDemand(async () => (await import("@/features/desk/room")).FollowRoom);
const HandButton = onDemand(async () => (await import("@/features/desk/room")).HandButton);
const RoomBanner = onDemand(async () => (await import("@/features/desk/room")).RoomBanner);

const isStaff = isTeacher || role === "reader";

const extras = {
  banner: (
    <>
      {signedInTeacher ? <FlagBanner /> : role !== "reader" && <HelpMessage />}
      {role === "learner" && <RoomBanner />}
    </>
  ),
  button: !isStaff && (
    <>
      {role === "learner" && <HandButton />}
      <SeatButton />
    </>
  ),
};

function Shell() {
  const signedOut = useAccess((s) => s.signedOut);
  const forAnyone = useLocation({ select: ({ pathname }) => ["/join", "/safeguarding"].includes(pathname) });
  if (signedOut && isStaff && role !== "owner") {
    return (
      <MessagePage title="You are signed out">
        <p>Your work is saved. Open your invitation again. If it no longer works, ask whoever runs Glassbox.</p>
      </MessagePage>
    );
  }
  if (signedOut && role !== "owner") {
    return (
      <MessagePage title="You are signed out">
        <p>
          Your work is saved. Open your link again, or{" "}
          <a href="/join" className="text-accent underline">
            type a code
          </a>
          .
        </p>
      </MessagePage>
    );
  }
  if (signedOut) {
    return (
      <MessagePage title="You are signed out">
        <p>
          Open the link that <code className="font-data text-ink text-sm">glassbox serve</code> printed in its terminal.
          It signs you in, and your sessions are as you left them.
        </p>
      </MessagePage>
    );
  }
  return (
    <>
      {role === "learner" && !forAnyone ? (
        <FirstScreen>
          <Outlet />
          <FollowRoom />
        </FirstScreen>
      ) : (
        <Outlet />
      )}
      <Toasts />
    </>
  );
}

const root = createRootRoute({ component: Shell });

/** A page, with the names of the search parameters that it reads. */
const page = <Path extends string, Name extends string = never>(
  path: Path,
  names: Name[],
  load: () => Promise<FunctionComponent>,
) =>
  createRoute({
    getParentRoute: () => root,
    path,
    component: lazyRouteComponent(async () => ({ default: await load() })),
    validateSearch: (search: Record<string, unknown>) =>
      Object.fromEntries(names.filter((name) => search[name]).map((name) => [name, String(search[name])])) as {
        [name in Name]?: string;
      },
  });

const router = createRouter({
  routeTree: root.addChildren([
    page("/", [], async () => {
      if (role === "teacher") return (await import("./pages/teacher-home")).TeacherHome;
      return role === "owner"
        ? (await import("./pages/home")).HomePage
        : (await import("./pages/learner-home")).LearnerHome;
    }),
    page("/flags", [], async () => (await import("@/features/class/flags-page")).FlagsPage),
    page("/teachers", [], async () => (await import("@/features/class/staff-page")).StaffPage),
    page("/join", [], async () => (await import("@/features/class/join-page")).JoinPage),
    page("/classes", ["class", "view", "lesson"], async () => (await import("./pages/classes")).ClassesPage),
    page("/safeguarding", ["class"], async () => (await import("@/features/class/safeguarding-page")).SafeguardingPage),
    page("/lessons", [], async () => (await import("./pages/lessons")).LessonsPage),
    page("/lessons/$lesson", [], async () => (await import("@/features/lessons/play-page")).PlayPage),
    page(
      "/lesson-builder",
      ["lesson", "session", "snapshot"],
      async () => (await import("@/features/lessons/builder/page")).BuilderPage,
    ),
    page("/check", [], async () => (await import("@/features/check/page")).CheckPage),
    page("/setup", [], async () => (await import("./pages/setup")).SetupPage),
    page("/session/$sessionId", ["branch"], async () => (await import("./pages/session")).SessionPage),
    page("/research", ["record", "view"], async () => (await import("./pages/research")).ResearchPage),
    page(
      "/research/review",
      ["record", "class", "state", "ready", "q", "page"],
      async () => (await import("@/features/research/review/page")).ReviewPage,
    ),
    page("/research/guide", [], async () => (await import("@/features/research/explainer")).GuidePage),
  ]),
  // The default reads values as JSON, which would turn an id such as 12e4 into a number.
  parseSearch: (text) => Object.fromEntries(new URLSearchParams(text)),
  stringifySearch: (search) => {
    const text = new URLSearchParams(search).toString();
    return text && `?${text}`;
  },
  defaultNotFoundComponent: () => (
    <MessagePage title="There is no page at this address">
      <HomeLink />
    </MessagePage>
  ),
  defaultErrorComponent: ({ error }) => (
    <MessagePage title="This page stopped working">
      <p>Your sessions are kept by Glassbox, not by the page. Check that it is running, then reload.</p>
      <p className="data">{String(error)}</p>
      <Button variant="primary" onClick={() => location.reload()}>
        Reload
      </Button>
    </MessagePage>
  ),
});

export const App = () => (
  <PageExtras value={extras}>
    <RouterProvider router={router} />
  </PageExtras>
);

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
