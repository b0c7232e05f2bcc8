package qjs

import (
	"strings"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

const (
	// stackLines is how many calls an error's stack names, as in Node.
	stackLines = 10
	maxMessage = 1 << 16
)

// watchErrors has the engine ask us before it gives an error object a new
// property, which is the only moment at which its own errors can be reworded.
func (vm *VM) watchErrors() {
	vm.protos = map[string]Value{}
	for _, class := range []string{"RangeError", "TypeError"} {
		vm.protos[class] = vm.Peek(vm.Peek(vm.Global(), vm.Atom(class)), vm.Atom("prototype"))
	}
	methods := libc.Xcalloc(vm.tls, 1, libc.Tsize_t(unsafe.Sizeof(lib.TJSClassExoticMethods{})))
	at[lib.TJSClassExoticMethods](methods).Fdefine_own_property = pointerTo(onErrorProperty)
	sliceAt[lib.TJSClass](vm.runtime().Fclass_array, lib.EJS_CLASS_ERROR+1)[lib.EJS_CLASS_ERROR].Fexotic = methods
}

func onErrorProperty(tls *libc.TLS, ctx uintptr, object lib.TJSValue, key lib.TJSAtom, raw, getter, setter lib.TJSValue, flags int32) (result int32) {
	vm, value := current, wrap(raw)
	vm.Scope(func() {
		// What a script assigns is enumerable, and stays as it is.
		if value.Type() == TypeString && flags&lib.MJS_PROP_ENUMERABLE == 0 {
			switch key {
			case lib.EJS_ATOM_message:
				value = vm.reword(wrap(object), value)
			case lib.EJS_ATOM_stack:
				value = vm.headStack(wrap(object), value)
			}
		}
		result = lib.XJS_DefineProperty(tls, ctx, object, key, value.raw(), getter, setter, flags|lib.MJS_PROP_NO_EXOTIC)
	})
	return result
}

func (vm *VM) reword(object, message Value) Value {
	for frame := range vm.Stack() {
		// A script that constructs an error chose its words.
		if name := vm.Name(frame.Function); frame.Function.IsBuiltIn() && (strings.HasSuffix(name, "Error") || name == "defineProperty") {
			return message
		}
		break
	}
	text := message.Text(maxMessage)
	class, reworded := vm.hooks.Reword(text)
	if proto, ok := vm.protos[class]; ok {
		lib.XJS_SetPrototype(vm.tls, vm.ctx, object.raw(), proto.raw())
	}
	if reworded == text {
		return message
	}
	return vm.NewString(reworded)
}

// headStack starts a stack with the error's name and message, as Node does.
func (vm *VM) headStack(object, stack Value) Value {
	calls := stack.Text(maxMessage)
	if calls != "" && !strings.HasPrefix(calls, "    at ") {
		return stack
	}
	head := vm.Name(object)
	if message := vm.Peek(object, lib.EJS_ATOM_message).Text(maxMessage); message != "" {
		head += ": " + message
	}
	lines := []string{head}
	for line := range strings.Lines(calls) {
		if len(lines) > stackLines {
			break
		}
		lines = append(lines, strings.Replace(strings.TrimSuffix(line, "\n"), "at <eval> (", "at <program> (", 1))
	}
	return vm.NewString(strings.Join(lines, "\n"))
}
