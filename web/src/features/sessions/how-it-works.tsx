const ideas = [
  ["Take one step", "Write a message. The model answers or asks for a tool, and then everything waits for you."],
  ["Move a card", "All that the model knows of your talk is a stack of cards, its context. Drag one offstage."],
  ["Retry and compare", "Take the same step again. The two answers stand side by side, with what changed."],
];

export function HowItWorks() {
  return (
    <section aria-label="How it works" className="border-t pt-8">
      <ol className="grid gap-6 sm:grid-cols-3">
        {ideas.map(([title, text], index) => (
          <li key={title} className="flex gap-3">
            <span aria-hidden className="data grid size-6 shrink-0 place-items-center rounded-full border bg-paper">
              {index + 1}
            </span>
            <div>
              <h2 className="font-semibold">{title}</h2>
              <p className="text-muted">{text}</p>
            </div>
          </li>
        ))}
      </ol>
    </section>
  );
}
