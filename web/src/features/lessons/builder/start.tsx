import { Button } from "@/components/ui/button";
import { TextArea, TextField } from "@/components/ui/field";
import { colourOf, isData, typeLabels } from "@/lib/card-text";
import type { LessonCard, LessonForm } from "@/lib/wire.gen";
import { code, type Editing, grows, Ordered, Section, Tick, textOf } from "./parts";

const newCards: [string, LessonCard][] = [
  ["A message", { type: "user", content: "" }],
  ["A document", { type: "document", name: "note.txt", content: "" }],
  ["An agent’s answer", { type: "assistant", content: "" }],
];

function Place({ value: { type, name, offstage }, change }: Editing<LessonCard>) {
  return (
    <>
      <span className="font-semibold text-sm" style={{ color: colourOf(type) }}>
        {typeLabels[type]} <span translate="no">{type !== "document" && name}</span>
      </span>
      <Tick label="Offstage" on={offstage === true} onChange={(offstage) => change({ offstage })} />
    </>
  );
}

const Card = (card: Editing<LessonCard>) => (
  <>
    {card.value.type === "document" && <TextField label="Name" required {...textOf(card, "name")} />}
    <TextArea label="Text" {...grows} {...textOf(card, "content")} {...(isData(card.value) && code)} />
  </>
);

/** What each learner's session begins with. */
export function Start({ labTools, ...form }: Editing<LessonForm> & { labTools: string[] }) {
  const { value, change } = form;
  const { tools, cards } = value;
  return (
    <Section title="What the learner starts with" about="A lesson of questions or cells alone needs none of this.">
      <TextArea label="Instructions for the model" {...grows} {...textOf(form, "instructions")} />
      <fieldset className="flex min-w-0 flex-wrap gap-x-5">
        <legend className="font-medium text-sm">Tools</legend>
        {[...new Set([...labTools, ...tools])].map((name) => (
          <Tick
            key={name}
            label={<span translate="no">{name}</span>}
            on={tools.includes(name)}
            onChange={(on) => change({ tools: on ? [...tools, name] : tools.filter((other) => other !== name) })}
          />
        ))}
      </fieldset>
      <Ordered noun="Card" items={cards} onChange={(cards) => change({ cards })} beside={(card) => <Place {...card} />}>
        {(card) => <Card {...card} />}
      </Ordered>
      <fieldset className="flex min-w-0 flex-wrap gap-2">
        <legend className="mb-1 font-medium text-sm">Add a card</legend>
        {newCards.map(([label, card]) => (
          <Button key={label} onClick={() => change({ cards: [...cards, card] })}>
            {label}
          </Button>
        ))}
      </fieldset>
    </Section>
  );
}
