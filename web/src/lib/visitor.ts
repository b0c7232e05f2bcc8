// Who has this page, as the server marked it. This only decides what is offered: the server checks every request.
const marks: DOMStringMap = globalThis.document?.documentElement.dataset ?? {};

export const role = (marks.role ?? "owner") as "owner" | "teacher" | "reader" | "learner" | "guest";

/** Whether they are the owner, or were invited to teach. */
export const isTeacher = role === "owner" || role === "teacher";

/** Tells one visitor from the next at the same computer. The owner has none. */
export const visitorMark = marks.visitor ?? "";

export const may = (surface: "research" | "lessons" | "lab" | "cells" | "sharing"): boolean =>
  isTeacher || (marks.surfaces ?? "").includes(surface) || (surface === "lessons" && may("lab"));

/** Whether they have lessons without free talk. */
export const lessonsOnly = may("lessons") && !may("lab");

/** Whether this is a teacher's page, as opposed to one that anyone may open without signing in. */
export const signedInTeacher = isTeacher && marks.signedOut === undefined;

/** Whether the owner sits at the computer that Glassbox runs on. */
export const atOwnComputer =
  role === "owner" && /^((.+\.)?localhost|127\.[\d.]+|\[::1\])$/.test(globalThis.location?.hostname ?? "");

/** A guest runs code if the session's owner may, which only the server knows. */
export const mayRunCode = may("cells") || role === "guest";
