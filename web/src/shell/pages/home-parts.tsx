import { Link, type LinkProps } from "@tanstack/react-router";

import { Button } from "@/components/ui/button";
import { useStartSession } from "@/lib/go-to-session";

/** Quiet gives way to the guided visit. */
export function StartButton({ quiet }: { quiet: boolean }) {
  const { start, starting } = useStartSession();
  return (
    <Button
      variant={quiet ? "plain" : "primary"}
      className="min-h-10! px-4 text-base!"
      aria-disabled={starting}
      onClick={start}
    >
      Start a session
    </Button>
  );
}

export const LinkTile = ({ title, text, ...link }: LinkProps & { title: string; text: string }) => (
  <Link {...link} className="group panel px-4 py-3 hover:border-edge">
    <span className="block font-semibold text-accent group-hover:underline">{title}</span>{" "}
    <span className="text-muted">{text}</span>
  </Link>
);

const tiles = [
  ["/research", "Research a question", "Seven steps in which AI gives hints and you do the thinking."],
  ["/classes", "Teach a class", "Share one link or code, cap the spending, and see who is where."],
  ["/research/review", "Review a class", "Read their research, see who is stuck, and export it."],
] as const;

export function ResearchTiles() {
  return (
    <nav aria-label="Research and classes" className="grid gap-3 md:grid-cols-3">
      {tiles.map(([to, title, text]) => (
        <LinkTile key={to} to={to} title={title} text={text} />
      ))}
    </nav>
  );
}
