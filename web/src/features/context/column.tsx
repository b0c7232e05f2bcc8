import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, useCallback, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Icon } from "@/components/ui/icon";
import { useDrag, type Zone } from "@/lab/drag";
import { useTokens } from "@/lab/forecast/forecast";
import { select, useView } from "@/lab/view";
import { count, estimate, plural } from "@/lib/format";
import type { Card } from "@/lib/wire.gen";
import { CacheLine } from "./cache-line";
import type { CacheMark } from "./cache-text";
import { CardView, Tick } from "./card-view";
import { groupAt, indexAfter, type Row, toRows } from "./rows";
import { addToSelection, onCardKey, useSelectUpTo } from "./selection";
import { useKeepEnd } from "./use-keep-end";

interface ColumnProps {
  zone: Zone;
  title: string;
  caption: string;
  empty: string;
  cards: Card[];
  marks?: CacheMark[];
  action?: ReactNode;
}

/** Only the rows in view are drawn, so a column of thousands costs no more than one of twenty. */
export function Column({ zone, title, caption, empty, cards, marks = [], action }: ColumnProps) {
  const landing = useDrag((drag) =>
    zone === "context" && drag.landing?.zone === zone ? drag.landing.index : undefined,
  );
  const [open, setOpen] = useState<ReadonlySet<number>>(new Set());
  const [lastFocused, setLastFocused] = useState<string>();
  const rows = useMemo(() => toRows(cards, open), [cards, open]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (rows[index]?.kind === "group" ? 40 : 60),
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    overscan: 6,
    useFlushSync: false,
  });
  const items = list.getVirtualItems();
  const drawn = items.flatMap((item) => rows[item.index] ?? []);
  const tabStop = (drawn.find((row) => row.key === lastFocused) ?? drawn.findLast((row) => row.kind === "card"))?.key;

  const height = list.getTotalSize();
  const endListeners = useKeepEnd(scroller, cards.at(-1)?.id, drawn, height);

  // Revealing a card takes up to three renders: unfold its group, scroll to its row, and focus it once it is drawn.
  const request = useView((view) => view.reveal);
  useLayoutEffect(() => {
    const index = request ? cards.findIndex((card) => card.id === request.cardId) : -1;
    if (!request || index < 0) return;
    const row = rows.findIndex(({ key }) => key === request.cardId);
    if (row < 0) return setOpen(new Set(open).add(groupAt(index)));
    list.scrollToIndex(row);
    const face = scroller.current?.querySelector<HTMLElement>(`[data-card-face="${CSS.escape(request.cardId)}"]`);
    if (!face) return;
    if (request.focus) face.focus({ preventScroll: true });
    useView.setState({ reveal: undefined });
  });

  const selectUpTo = useSelectUpTo(cards);

  const toggleGroup = useCallback((index: number) => {
    setOpen((open) => {
      const next = new Set(open);
      return next.delete(index) ? next : next.add(index);
    });
  }, []);

  /** The cache's marks from one place up to another. A closed group shows those that it hides. */
  const lines = (from: number, to: number) =>
    marks
      .filter(({ index }) => from <= index && index < to)
      .map((mark) => (
        <CacheLine key={mark.kind} mark={mark} note={mark.index > from ? `before card ${mark.index + 1}` : undefined} />
      ));

  // A phone draws no scroll bar, so a column that ends between two cards would look whole.
  const overflows = height > (list.scrollRect?.height || height);

  const marker = landing === undefined ? undefined : (drawn.find((row) => row.index >= landing) ?? "end");
  return (
    <DropZone zone={zone} title={title}>
      <div className="flex h-9 shrink-0 items-center gap-2 px-2.5 pt-1">
        <h2 className="shrink-0 font-semibold text-sm">{title}</h2>
        {overflows && <p className="data shrink-0">{plural(cards.length, "card")} ↕</p>}
        <p className="min-w-0 flex-1 truncate text-muted max-sm:invisible">{caption}</p>
        {action}
      </div>
      <div
        ref={scroller}
        data-scroller
        {...endListeners}
        className="min-h-0 flex-1 overflow-y-auto overflow-x-hidden px-1.5 pb-1.5 [overflow-anchor:none] sm:px-2.5"
      >
        {cards.length === 0 && <p className="px-1 pt-1 text-muted text-sm sm:px-0">{empty}</p>}
        <ul
          className="relative"
          style={{ height }}
          onKeyDown={(event) => onCardKey(event, zone, cards)}
          onFocus={(event) => event.target.dataset.cardFace && setLastFocused(event.target.dataset.cardFace)}
        >
          {items.map(({ index, start }) => {
            const row = rows[index];
            if (!row) return null;
            return (
              <li
                key={row.key}
                ref={list.measureElement}
                aria-posinset={index + 1}
                aria-setsize={rows.length}
                data-index={index}
                data-before={row.index}
                data-after={indexAfter(row)}
                className="absolute inset-x-0 top-0 py-[3px]"
                style={{ transform: `translateY(${start}px)` }}
              >
                {marker === row && <DropLine className="-top-px" />}
                {marker === "end" && row === drawn.at(-1) && <DropLine className="-bottom-px" />}
                {lines(row.index, indexAfter(row))}
                {row.kind === "card" ? (
                  <CardView card={row.card} zone={zone} tabbable={row.key === tabStop} onSelectUpTo={selectUpTo} />
                ) : (
                  <Group row={row} onToggle={toggleGroup} />
                )}
                {index === rows.length - 1 && lines(cards.length, cards.length + 1)}
              </li>
            );
          })}
        </ul>
      </div>
    </DropZone>
  );
}

/** A drag draws this again, and not the column inside it. */
function DropZone({ zone, title, children }: { zone: Zone; title: string; children: ReactNode }) {
  const over = useDrag((drag) => drag.landing?.zone === zone);
  return (
    <section
      aria-label={title}
      data-zone={zone}
      className={`flex min-w-0 flex-col rounded-[10px] border ${zone === "context" ? "bg-ground-mid" : "border-dashed"} ${
        over ? "border-accent" : zone === "offstage" ? "border-edge/70" : ""
      }`}
    >
      {children}
    </section>
  );
}

const DropLine = ({ className }: { className: string }) => (
  <div className={`absolute inset-x-0 z-10 h-0.5 rounded bg-accent ${className}`} />
);

interface GroupProps {
  row: Row & { kind: "group" };
  onToggle: (index: number) => void;
}

const Group = memo(function Group({ row, onToggle }: GroupProps) {
  const ids = row.cards.map((card) => card.id);
  const selected = useView((view) => ids.every((id) => view.selection.includes(id)));
  const tokens = useTokens(row.cards);
  const name = `Cards ${count(row.index + 1)}–${count(row.index + ids.length)}`;
  const toggleAll = () =>
    selected ? select(useView.getState().selection.filter((id) => !ids.includes(id))) : addToSelection(ids);
  return (
    <div className={`group relative rounded-lg border bg-ground text-sm ${selected ? "border-accent" : ""}`}>
      <button
        type="button"
        aria-expanded={row.open}
        className="flex min-h-8 w-full items-center gap-1 rounded-lg pr-2.5 pl-7"
        onClick={() => onToggle(row.index)}
      >
        <span className="truncate font-medium">{name}</span>
        <Icon name={row.open ? "up" : "down"} className="size-3.5 text-muted" />
        <span className="data ml-auto">{estimate(tokens)}</span>
      </button>
      <Tick label={`Select ${name}`} colour="var(--edge)" checked={selected} tabbable onToggle={toggleAll} />
    </div>
  );
});
