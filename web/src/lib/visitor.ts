// Who has this page, as the server marked it. This only decides what is offered: the server checks every request.
const marks: DOMStringMap = globalThis.document?.documentElement.dataset ?? {};

export const role = (marks.role ?? "owner") as "owner" | "learner" | "guest";

/** Tells one learner or guest from the next at the same computer. The owner has none. */
export const visitorMark = marks.visitor ?? "";

export const may = (surface: "research" | "lab" | "cells" | "sharing") =>
  role === "owner" || (marks.surfaces ?? "").includes(surface);

/** A guest runs code if the session's owner may, which only the server knows. */
export const mayRunCode = may("cells") || role === "guest";
