package qjs

import (
	"encoding/binary"
	"iter"

	lib "modernc.org/libquickjs"
)

type closure struct{ bytecode, variables uintptr }

// bytecode is nil unless v is a function written in JavaScript.
func (v Value) bytecode() *lib.TJSFunctionBytecode {
	switch v.classID() {
	case lib.EJS_CLASS_BYTECODE_FUNCTION, lib.EJS_CLASS_GENERATOR_FUNCTION, lib.EJS_CLASS_ASYNC_FUNCTION, lib.EJS_CLASS_ASYNC_GENERATOR_FUNCTION:
		return at[lib.TJSFunctionBytecode](payload[closure](v).bytecode)
	}
	return nil
}

// debugged reports whether b has the fields that hold its source and positions.
func debugged(b *lib.TJSFunctionBytecode) bool {
	const hasDebug = 4
	return b != nil && b.F__ccgo18&hasDebug != 0 && b.Fdebug.Fpc2line_buf != 0
}

func source(b *lib.TJSFunctionBytecode) []byte {
	if !debugged(b) || b.Fdebug.Fsource == 0 {
		return nil
	}
	return sliceAt[byte](b.Fdebug.Fsource, int(b.Fdebug.Fsource_len))
}

// Source views a function's text. A built-in has none.
func (v Value) Source() []byte { return source(v.bytecode()) }

// IsBuiltIn reports whether a function has no JavaScript of its own.
func (v Value) IsBuiltIn() bool { return v.bytecode() == nil }

// Variable is a variable that a function has captured.
type Variable struct{ address uintptr }

// Captured yields the outer variables that a function mentions, without calling it.
// They are valid for as long as the function is.
func (f Value) Captured() iter.Seq2[Atom, Variable] {
	return func(yield func(Atom, Variable) bool) {
		b := f.bytecode()
		if b == nil {
			return
		}
		refs := sliceAt[uintptr](payload[closure](f).variables, int(b.Fclosure_var_count))
		for i, v := range sliceAt[lib.TJSClosureVar](b.Fclosure_var, len(refs)) {
			if !yield(Atom(v.Fvar_name), Variable{refs[i]}) {
				return
			}
		}
	}
}

func (v Variable) slot() *Value { return at[Value](at[lib.TJSVarRef](v.address).Fpvalue) }

// Read returns the variable's value, which is of TypeUnset before its declaration has run.
func (vm *VM) Read(v Variable) Value { return vm.borrow(*v.slot()) }

// Write assigns the variable.
func (vm *VM) Write(v Variable, value Value) {
	old := *v.slot()
	*v.slot() = vm.Hold(value)
	vm.Release(old)
}

// Position is a place in a script. Both count from 1, and Column counts characters.
type Position struct{ Line, Column int }

// mark says that the bytecode from pc on came from a position.
type mark struct {
	pc int
	Position
}

// marks yields where a function starts, and then its table of positions.
func marks(b *lib.TJSFunctionBytecode) iter.Seq[mark] {
	return func(yield func(mark) bool) {
		table := sliceAt[byte](b.Fdebug.Fpc2line_buf, int(b.Fdebug.Fpc2line_len))
		unsigned := func() int {
			n, size := binary.Uvarint(table)
			table = table[size:]
			return int(n)
		}
		signed := func() int {
			n, size := binary.Varint(table)
			table = table[size:]
			return int(n)
		}
		m := mark{Position: Position{unsigned() + 1, unsigned() + 1}}
		for yield(m) && len(table) > 0 {
			short := int(table[0]) - lib.MPC2LINE_OP_FIRST
			if table = table[1:]; short < 0 {
				m.pc += unsigned()
				m.Line += signed()
			} else {
				m.pc += short / lib.MPC2LINE_RANGE
				m.Line += short%lib.MPC2LINE_RANGE + lib.MPC2LINE_BASE
			}
			m.Column += signed()
		}
	}
}

// Frame is a call that is running or paused.
type Frame struct {
	// ID is unique among the frames that exist at one moment.
	ID       uintptr
	Function Value
	pc       uintptr
}

func frameOf(id uintptr, f *lib.TJSStackFrame) Frame { return Frame{id, wrap(f.Fcur_func), f.Fcur_pc} }

// Stack yields the running calls, innermost first, built-in ones too.
func (vm *VM) Stack() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for p := vm.runtime().Fcurrent_stack_frame; p != 0; p = at[lib.TJSStackFrame](p).Fprev_frame {
			if !yield(frameOf(p, at[lib.TJSStackFrame](p))) {
				return
			}
		}
	}
}

// In reports whether a function was written in the named file.
func (vm *VM) In(f Value, file string) bool {
	b := f.bytecode()
	return debugged(b) && Atom(b.Fdebug.Ffilename) == vm.Atom(file)
}

// Start returns where a function begins. It is zero for a built-in.
func (f Value) Start() Position { return Frame{Function: f}.Position() }

// Position returns the frame's latest call, await or error. It is zero for a built-in.
func (f Frame) Position() (p Position) {
	b := f.Function.bytecode()
	if !debugged(b) {
		return p
	}
	pc := int(f.pc) - int(b.Fbyte_code_buf) - 1
	for m := range marks(b) {
		if p.Line != 0 && m.pc > pc {
			break
		}
		p = m.Position
	}
	return p
}

// SourceMap relates a script with text inserted into it to the script as it was written.
type SourceMap interface {
	// Position maps a position back. It reports false for one inside inserted text.
	Position(line, column int) (originalLine, originalColumn int, ok bool)
	// Text maps a function's text back.
	Text(text []byte) string
}

// Restore makes a compiled script describe itself as it was written, so that
// toString and the positions in errors show nothing that was inserted.
func (vm *VM) Restore(script Value, original SourceMap) {
	b := at[lib.TJSFunctionBytecode](script.address())
	if debugged(b) {
		var table []byte
		var last mark
		for m := range marks(b) {
			line, column, ok := original.Position(m.Line, m.Column)
			switch {
			case table == nil:
				table = binary.AppendUvarint(binary.AppendUvarint(nil, uint64(line-1)), uint64(column-1))
				if text := source(b); ok && text != nil {
					b.Fdebug.Fsource_len = int32(copy(text, original.Text(text)))
				}
			case !ok:
				continue
			default:
				table = binary.AppendUvarint(append(table, 0), uint64(m.pc-last.pc))
				table = binary.AppendVarint(binary.AppendVarint(table, int64(line-last.Line)), int64(column-last.Column))
			}
			last = mark{m.pc, Position{line, column}}
		}
		b.Fdebug.Fpc2line_buf = lib.Xjs_realloc(vm.tls, vm.ctx, b.Fdebug.Fpc2line_buf, lib.Tsize_t(len(table)))
		b.Fdebug.Fpc2line_len = int32(copy(sliceAt[byte](b.Fdebug.Fpc2line_buf, len(table)), table))
	}
	for _, constant := range sliceAt[Value](b.Fcpool, int(b.Fcpool_count)) {
		if constant.tag == lib.EJS_TAG_FUNCTION_BYTECODE {
			vm.Restore(constant, original)
		}
	}
}
