// A turtle's drawing as it was at one step of the trace.
import { plural } from "@/lib/format";
import type { Drawing, DrawingMark, TurtlePose } from "@/lib/wire.gen";

export const showsAt = ({ from, until }: DrawingMark, at: number) => from <= at && !(until && until <= at);

/** Each turtle's latest pose. */
export const posesAt = ({ poses }: Drawing, at: number): TurtlePose[] => [
  ...new Map(poses.filter((pose) => pose.step <= at).map((pose) => [pose.turtle, pose])).values(),
];

const directions: Record<number, string> = { 0: " (right)", 90: " (up)", 180: " (left)", 270: " (down)" };
const mostTold = 3;

/** Says where the turtles are, in words. */
export function whereabouts(poses: TurtlePose[]): string {
  const told = poses.slice(0, mostTold).map(({ turtle, x, y, heading, penUp }) => {
    const who = poses.length > 1 ? `Turtle ${turtle}` : "The turtle";
    return `${who} is at (${x}, ${y}), heading ${heading}°${directions[heading] ?? ""}${penUp ? ", pen up" : ""}.`;
  });
  if (poses.length > mostTold) told.push(`And ${plural(poses.length - mostTold, "other")}.`);
  return told.join(" ") || "No turtle has come yet.";
}
