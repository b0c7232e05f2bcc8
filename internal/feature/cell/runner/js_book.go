package runner

import (
	"fmt"

	"glassbox/internal/feature/cell/inspect"
	"glassbox/internal/feature/cell/qjs"
)

// table gives each distinct entry an index, and remembers which are yet to be sent.
type table[T any] struct {
	indexes map[string]int
	unsent  []T
}

func (t *table[T]) index(entry T) int {
	key := fmt.Sprintf("%#v", entry)
	i, ok := t.indexes[key]
	if !ok {
		if t.indexes == nil {
			t.indexes = map[string]int{}
		}
		i = len(t.indexes)
		t.indexes[key], t.unsent = i, append(t.unsent, entry)
	}
	return i
}

func (t *table[T]) take() (entries []T) {
	entries, t.unsent = t.unsent, nil
	return entries
}

// book is the child's side of a Trace.
type book struct {
	frames       table[TraceFrame]
	scopes       table[TraceScope]
	variables    table[TraceVariable]
	tasks        table[TraceTask]
	steps, bytes int
	// work counts the characters of all the values that were written, new or not.
	work    int
	numbers map[qjs.Value]int
	// briefs lasts for one step, in which a value can stand in many frames.
	briefs map[qjs.Value]string
}

// maxWork keeps recording to a small part of the time limit.
const maxWork = 3 << 20

func newBook() book { return book{numbers: map[qjs.Value]int{}, briefs: map[qjs.Value]string{}} }

func (b *book) full() bool { return b.steps == MaxSteps || b.bytes > maxTraceSize || b.work > maxWork }

func (b *book) brief(vm *qjs.VM, v qjs.Value) string {
	text, ok := b.briefs[v]
	if !ok {
		text = inspect.Brief(vm, v)
		b.briefs[v] = text
		b.work += len(text)
	}
	return text
}

func (b *book) number(object qjs.Value) int {
	if b.numbers[object] == 0 {
		b.numbers[object] = len(b.numbers) + 1
	}
	return b.numbers[object]
}

func (b *book) send(out *reporter, step TraceStep) {
	clear(b.briefs)
	b.steps++
	b.bytes += out.send(report{Step: &step, Frames: b.frames.take(), Scopes: b.scopes.take(), Variables: b.variables.take(), Tasks: b.tasks.take()})
}
