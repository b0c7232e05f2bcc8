import { Link } from "@tanstack/react-router";

const ways = [
  ["/research", "Research a question", "Seven steps in which AI gives hints and you do the thinking."],
  ["/classes", "Teach a class", "Share one link or code, cap the spending, and see who is where."],
  ["/research/review", "Review a class", "Read their research, see who is stuck, and export it."],
] as const;

export function ResearchWays() {
  return (
    <nav aria-label="Research and classes" className="grid gap-3 md:grid-cols-3">
      {ways.map(([to, title, text]) => (
        <Link key={to} to={to} className="group panel px-4 py-3 hover:border-edge">
          <span className="block font-semibold text-accent group-hover:underline">{title}</span>{" "}
          <span className="text-muted">{text}</span>
        </Link>
      ))}
    </nav>
  );
}
