import { type ReactNode, useEffect, useRef } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { TextArea } from "@/components/ui/field";
import { Icon } from "@/components/ui/icon";
import { announce, notify } from "@/lib/notify";

/** A part of the form, and the way to change some of its fields. */
export interface Editing<T> {
  value: T;
  change: (fields: Partial<T>) => void;
}

type KeysOf<T, Value> = { [Key in keyof T]-?: NonNullable<T[Key]> extends Value ? Key : never }[keyof T];

/** The props of a box that shows one field. */
export const textOf = <T,>({ value, change }: Editing<T>, name: KeysOf<T, string>) => ({
  dir: "auto",
  value: (value[name] ?? "") as string,
  onChange: (text: string) => change({ [name]: text } as Partial<T>),
});

/** The same for a list, with one item to a line. */
export const linesOf = <T,>({ value, change }: Editing<T>, name: KeysOf<T, string[]>) => ({
  dir: "auto",
  grows: true,
  className: "max-h-72",
  value: ((value[name] ?? []) as string[]).join("\n"),
  onChange: (text: string) => change({ [name]: text ? text.split("\n") : [] } as Partial<T>),
});

export const grows = { grows: true, className: "max-h-72 min-h-14" };
export const code = {
  dir: "ltr",
  translate: "no",
  spellCheck: false,
  grows: true,
  className: `${grows.className} font-data text-sm`,
} as const;

export function Section({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-3">
      <div>
        <h2 className="font-semibold text-[1.125rem]">{title}</h2>
        {about && <p className="text-muted">{about}</p>}
      </div>
      {children}
    </section>
  );
}

export function Tick({ label, on, onChange }: { label: ReactNode; on: boolean; onChange: (on: boolean) => void }) {
  return (
    <label className="flex min-h-7 w-fit items-center gap-2 text-sm pointer-coarse:min-h-9">
      <input
        type="checkbox"
        className="size-4 shrink-0 accent-accent"
        checked={on}
        onChange={({ target }) => onChange(target.checked)}
      />
      {label}
    </label>
  );
}

/** The fields of the file that have no box of their own. */
export function More({ value, change, example }: Editing<{ more: string }> & { example: string }) {
  const hadAny = useRef(value.more !== "").current;
  return (
    <Disclosure title={value.more ? "Other settings (in use)" : "Other settings"} open={hadAny}>
      <TextArea
        label="Other settings, as in a lesson file"
        hint={`For example: ${example}`}
        {...code}
        value={value.more}
        onChange={(more) => change({ more })}
      />
    </Disclosure>
  );
}

interface OrderedProps<T> {
  /** Such as "Task". */
  noun: string;
  items: T[];
  onChange: (items: T[]) => void;
  beside: (item: Editing<T>) => ReactNode;
  children: (item: Editing<T>) => ReactNode;
}

export const itemId = (noun: string, number: number | string) => `${noun}-${number}`;

/** Panels that can be moved and deleted. The focus follows one that is moved or added, and a deletion can be undone. */
export function Ordered<T>({ noun, items, onChange, beside, children }: OrderedProps<T>) {
  const latest = useRef({ items, onChange });
  useEffect(() => {
    if (items.length > latest.current.items.length) document.getElementById(itemId(noun, items.length))?.focus();
    latest.current = { items, onChange };
  });
  const move = (item: T, from: number, way: "up" | "down") => {
    const to = way === "up" ? from - 1 : from + 1;
    if (to < 0 || to >= items.length) return;
    onChange(items.toSpliced(from, 1).toSpliced(to, 0, item));
    document.getElementById(`${itemId(noun, to + 1)}-${way}`)?.focus();
    announce(`Now number ${to + 1}.`);
  };
  const remove = (item: T, place: number) => {
    onChange(items.toSpliced(place, 1));
    const undo = async () => latest.current.onChange(latest.current.items.toSpliced(place, 0, item));
    notify(`${noun} ${place + 1} is deleted.`, "info", undo);
  };
  return [...items.entries()].map(([place, value]) => {
    const name = `${noun} ${place + 1}`;
    const id = itemId(noun, place + 1);
    const editing: Editing<T> = { value, change: (fields) => onChange(items.with(place, { ...value, ...fields })) };
    return (
      <section key={place} aria-label={name} className="panel flex flex-col gap-3 p-3 sm:p-4">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
          <h3 id={id} tabIndex={-1} className="scroll-mt-4 scroll-mb-80 font-semibold">
            {name}
          </h3>
          <div className="flex min-w-0 flex-wrap items-center gap-x-3 max-sm:order-last max-sm:w-full">
            {beside(editing)}
          </div>
          <div className="ml-auto flex gap-1">
            {(["up", "down"] as const).map((way) => (
              <Button
                key={way}
                id={`${id}-${way}`}
                className="px-2!"
                aria-label={`Move ${way}: ${name}`}
                aria-disabled={place === (way === "up" ? 0 : items.length - 1)}
                onClick={() => move(value, place, way)}
              >
                <Icon name={way} />
              </Button>
            ))}
          </div>
          <LinkButton aria-label={`Delete ${name}`} onClick={() => remove(value, place)}>
            Delete
          </LinkButton>
        </div>
        {children(editing)}
      </section>
    );
  });
}

interface RowsProps<T> {
  /** Such as "hint". */
  noun: string;
  items: T[];
  blank: T;
  most: number;
  onChange: (items: T[], removed?: number) => void;
  children: (item: T, set: (item: T) => void, place: number) => ReactNode;
}

/** A short list within a task. */
export function Rows<T>({ noun, items, blank, most, onChange, children }: RowsProps<T>) {
  return (
    <div className="flex flex-col gap-1.5">
      {[...items.entries()].map(([place, item]) => (
        <div key={place} className="flex items-end gap-2">
          <div className="min-w-0 flex-1">{children(item, (next) => onChange(items.with(place, next)), place)}</div>
          <Button
            className="px-2!"
            aria-label={`Remove ${noun} ${place + 1}`}
            onClick={() => onChange(items.toSpliced(place, 1), place)}
          >
            <Icon name="close" />
          </Button>
        </div>
      ))}
      {items.length < most && (
        <LinkButton className="self-start" onClick={() => onChange([...items, blank])}>
          Add a {noun}
        </LinkButton>
      )}
    </div>
  );
}
