import { useMemo, useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/field";
import { GrowingText } from "@/components/ui/growing-text";
import { Icon } from "@/components/ui/icon";
import { newId } from "@/lib/browser";
import { colourOf, isData, typeLabels } from "@/lib/card-text";
import { useDraft } from "@/lib/drafts";
import { announce } from "@/lib/notify";
import type { ContextKit, KitCard } from "@/lib/wire.gen";
import type { EditorProps } from "./entries";
import { EntryFields } from "./entry-fields";
import { ownTools, settingsOf } from "./kit-words";

type Row = KitCard & { key: string };

const addable = ["user", "assistant", "document"] as const;

/** What the editor changes of a kit. On names the tools that are ticked. */
const fieldsOf = (kit: ContextKit) => ({
  name: kit.name,
  description: kit.description,
  instructions: kit.instructions,
  rows: kit.cards.map((card, index): Row => ({ ...card, key: String(index) })),
  on: [...ownTools(kit).filter((name) => !kit.off?.includes(name)), ...kit.tools],
  customTools: kit.customTools,
  pretendTools: kit.pretendTools,
  tuning: kit.tuning,
  throughTools: kit.throughTools,
});

type Fields = ReturnType<typeof fieldsOf>;

const describe = ({ name, description, instructions, rows, on }: Fields) =>
  [name, description, instructions, ...rows.map((row) => `${typeLabels[row.type]}: ${row.content}`), on.join(", ")]
    .filter(Boolean)
    .join("\n");

export function KitEditor({
  draftKey,
  entry: kit,
  builtInTools,
  onSave,
}: EditorProps<ContextKit> & { builtInTools: string[] }) {
  const draft = useDraft(
    draftKey,
    useMemo(() => fieldsOf(kit), [kit]),
  );
  const { rows, on: ticked, customTools, pretendTools, ...texts } = draft.value;
  const change = (fields: Partial<Fields>) => draft.set({ ...draft.value, ...fields });
  const setRows = (rows: Row[]) => change({ rows });
  const [added, setAdded] = useState<string>();
  const own = ownTools(draft.value);
  const labTools = [...kit.tools, ...builtInTools.filter((name) => !ownTools(kit).includes(name))];
  const toolNames = [...new Set([...own, ...labTools, ...ticked])];
  const settings = settingsOf(draft.value);
  const on = (name: string) => ticked.includes(name);
  const byHand = (name: string) => customTools.some((tool) => tool.name === name);

  const submit = () =>
    onSave({
      ...kit,
      ...texts,
      cards: rows.map(({ key: _key, ...card }) => card),
      tools: toolNames.filter((name) => on(name) && !own.includes(name)),
      customTools,
      pretendTools,
      off: own.filter((name) => !on(name)),
    });
  const removeTool = (name: string) =>
    change({
      on: ticked.filter((other) => other !== name),
      customTools: customTools.filter((tool) => tool.name !== name),
      pretendTools: pretendTools?.filter((tool) => tool.name !== name),
    });
  const add = (type: KitCard["type"]) => {
    const key = newId();
    setAdded(key);
    setRows([...rows, { key, type, content: "", name: type === "document" ? "notes.txt" : undefined }]);
  };
  const move = (row: Row, to: number) => {
    if (to < 0 || to >= rows.length) return;
    setRows(rows.filter((other) => other !== row).toSpliced(to, 0, row));
    announce(`Moved to place ${to + 1} of ${rows.length}.`);
  };

  return (
    <FormDialog
      width="medium"
      title={kit.id ? "Edit the kit" : "Save a kit"}
      description="A session that starts from it gets these instructions, cards and tools."
      action="Save to the library"
      draft={draft}
      describe={describe}
      onSubmit={submit}
    >
      <EntryFields entry={texts} onChange={change} />
      <TextArea
        label="Instructions (optional)"
        rows={2}
        value={texts.instructions}
        onChange={(instructions) => change({ instructions })}
      />
      <fieldset className="flex min-w-0 flex-col gap-2">
        <legend className="mb-1 font-medium text-sm">Cards, in order</legend>
        {rows.map((row, index) => (
          <CardRow
            key={row.key}
            card={row}
            number={index + 1}
            last={index === rows.length - 1}
            fresh={row.key === added}
            onChange={(edit) => setRows(rows.with(index, { ...row, ...edit }))}
            onMove={(by) => move(row, index + by)}
            onRemove={() => setRows(rows.toSpliced(index, 1))}
          />
        ))}
        <div className="flex flex-wrap items-center gap-x-4 text-muted text-sm">
          Add a card:
          {addable.map((type) => (
            <LinkButton key={type} aria-label={`Add a card: ${typeLabels[type]}`} onClick={() => add(type)}>
              {typeLabels[type]}
            </LinkButton>
          ))}
        </div>
      </fieldset>
      <fieldset className="min-w-0">
        <legend className="font-medium text-sm">Tools</legend>
        <div className="flex flex-wrap gap-x-4">
          {toolNames.map((name) => (
            <div key={name} className="flex items-center gap-1">
              <label className="flex min-h-7 items-center gap-1.5 font-data text-xs">
                <input
                  type="checkbox"
                  className="size-4 accent-accent"
                  checked={on(name)}
                  onChange={() =>
                    change({ on: on(name) ? ticked.filter((other) => other !== name) : [...ticked, name] })
                  }
                />
                {name}{" "}
                {own.includes(name) && <span className="text-muted">{byHand(name) ? "by hand" : "pretend"}</span>}
              </label>
              {own.includes(name) && (
                <LinkButton aria-label={`Remove ${name}`} onClick={() => removeTool(name)}>
                  <Icon name="close" />
                </LinkButton>
              )}
            </div>
          ))}
        </div>
        <p className="text-muted text-xs">
          For other tools, tool calls or files, set them up in a session and save its context.
        </p>
      </fieldset>
      {settings && (
        <p className="text-sm">
          It starts with {settings}.{" "}
          <LinkButton onClick={() => change({ tuning: undefined, throughTools: undefined })}>
            Use the usual settings
          </LinkButton>
        </p>
      )}
    </FormDialog>
  );
}

interface CardRowProps {
  card: Row;
  number: number;
  last: boolean;
  /** It has just been added. */
  fresh: boolean;
  onChange: (change: Partial<KitCard>) => void;
  onMove: (by: number) => void;
  onRemove: () => void;
}

function CardRow({ card, number, last, fresh, onChange, onMove, onRemove }: CardRowProps) {
  return (
    <div className="rounded-lg border px-2.5 pt-1 pb-2">
      <div className="flex flex-wrap items-center gap-x-2">
        <span className="font-semibold text-xs" style={{ color: colourOf(card.type) }}>
          {typeLabels[card.type]}
        </span>
        {card.type === "document" ? (
          <input
            aria-label={`File name of card ${number}`}
            className="data min-h-6 w-0 min-w-12 flex-1 rounded px-1 hover:bg-well"
            required
            value={card.name}
            onChange={(event) => onChange({ name: event.target.value })}
          />
        ) : (
          <span className="data min-w-0 flex-1 truncate">{card.name}</span>
        )}
        <label className="flex min-h-6 items-center gap-1.5 text-muted text-xs">
          <input
            type="checkbox"
            aria-label={`Card ${number} starts offstage`}
            className="size-3.5 accent-accent"
            checked={card.offstage ?? false}
            onChange={() => onChange({ offstage: !card.offstage })}
          />
          offstage
        </label>
        <LinkButton aria-label={`Move card ${number} up`} aria-disabled={number === 1} onClick={() => onMove(-1)}>
          <Icon name="up" />
        </LinkButton>
        <LinkButton aria-label={`Move card ${number} down`} aria-disabled={last} onClick={() => onMove(1)}>
          <Icon name="down" />
        </LinkButton>
        <LinkButton aria-label={`Remove card ${number}`} onClick={onRemove}>
          <Icon name="close" />
        </LinkButton>
      </div>
      {card.picture ? (
        <img
          alt={card.name}
          className="max-h-24"
          src={`data:image/${card.picture.startsWith("/9j/") ? "jpeg" : "png"};base64,${card.picture}`}
        />
      ) : (
        <GrowingText
          aria-label={`Text of card ${number}`}
          autoFocus={fresh}
          spellCheck={!isData(card)}
          className={`field max-h-36 ${isData(card) ? "font-data text-xs" : "text-sm"}`}
          value={card.content}
          onChange={(event) => onChange({ content: event.target.value })}
        />
      )}
    </div>
  );
}
