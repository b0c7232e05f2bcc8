import { isolateHistory } from "@codemirror/commands";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import { useEffectEvent, useLayoutEffect, useRef } from "react";
import { type Marks, reading, setMarks, syntaxOf, writing } from "./editor-setup";

interface EditorProps {
  label: string;
  language: string;
  code: string;
  marks: Marks;
  /** Without it the code can only be read. */
  onChange?: (code: string) => void;
  onLineClick?: (line: number) => void;
  describedBy?: string;
  className: string;
}

const syntax = new Compartment();

export function Editor({ label, language, code, marks, onChange, onLineClick, describedBy, className }: EditorProps) {
  const box = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const { current, previous, error } = marks;

  const typed = useEffectEvent((text: string) => text !== code && onChange?.(text));
  const clicked = useEffectEvent((event: MouseEvent, editor: EditorView) => {
    const at = editor.posAtCoords(event);
    if (at !== null) onLineClick?.(editor.state.doc.lineAt(at).number);
  });
  const start = useEffectEvent(() => {
    const hint = placeholder("Write some code, then run it.");
    return EditorState.create({
      doc: code,
      extensions: [
        reading,
        syntax.of([]),
        onChange ? [writing, hint] : [EditorView.editable.of(false), EditorState.readOnly.of(true)],
        EditorView.contentAttributes.of({
          "aria-label": label,
          tabindex: "0",
          ...(describedBy && { "aria-describedby": describedBy }),
        }),
        EditorView.updateListener.of((update) => update.docChanged && typed(update.state.doc.toString())),
        EditorView.domEventHandlers({ click: (event, editor) => void clicked(event, editor) }),
      ],
    });
  });

  useLayoutEffect(() => {
    const editor = new EditorView({ state: start(), parent: box.current ?? undefined });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => view.current?.dispatch({ effects: syntax.reconfigure(syntaxOf(language)) }), [language]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const { doc } = editor.state;
    if (!doc.eq(editor.state.toText(code))) {
      editor.dispatch({ changes: { from: 0, to: doc.length, insert: code }, annotations: isolateHistory.of("full") });
    }
    editor.dispatch({ effects: setMarks.of({ current, previous, error }) });
    if (current) keepInView(editor, current);
  }, [code, current, previous, error]);

  return (
    <div
      ref={box}
      translate="no"
      className={`overflow-hidden rounded-lg border bg-paper focus-within:border-accent focus-within:shadow-[0_0_0_1px_var(--accent)] ${className}`}
    />
  );
}

/** CodeMirror's own scrollIntoView would move the page too, and with it the slider under a finger. */
function keepInView(editor: EditorView, line: number): void {
  editor.requestMeasure({
    read: ({ state: { doc } }) => editor.lineBlockAt(doc.line(Math.min(line, doc.lines)).from),
    write: ({ top, bottom }, { scrollDOM: box }) => {
      const margin = 20;
      if (top - margin < box.scrollTop || bottom + margin > box.scrollTop + box.clientHeight) {
        box.scrollTop = (top + bottom - box.clientHeight) / 2;
      }
    },
  });
}
