package inspect

import (
	"strings"

	"glassbox/internal/feature/cell/qjs"
)

// Formatter joins the arguments of console.log.
type Formatter struct {
	vm *qjs.VM
	// convert holds the built-ins behind the % directives, from before a program could replace them.
	convert map[byte]qjs.Value
}

// NewFormatter must be called before the program runs.
func NewFormatter(vm *qjs.VM) *Formatter {
	global := func(name string) qjs.Value { return vm.Hold(vm.Peek(vm.Global(), vm.Atom(name))) }
	return &Formatter{vm, map[byte]qjs.Value{
		's': global("String"), 'd': global("Number"), 'i': global("parseInt"), 'f': global("parseFloat"),
		'j': vm.Hold(vm.Peek(global("JSON"), vm.Atom("stringify"))),
	}}
}

// Format returns the line to print. It reports false if a conversion threw, and leaves that pending.
func (f *Formatter) Format(args qjs.Args) (string, bool) {
	var parts []string
	if len(args) > 1 && args[0].Type() == qjs.TypeString {
		var b strings.Builder
		pattern := args[0].Text(maxText)
		args = args[1:]
		for i := 0; i < len(pattern) && b.Len() < 2*maxText; i++ {
			switch {
			case pattern[i] != '%' || i+1 == len(pattern):
				b.WriteByte(pattern[i])
			case pattern[i+1] == '%':
				b.WriteByte('%')
				i++
			case len(args) == 0 || !strings.ContainsAny(pattern[i+1:i+2], "sdifjoOc"):
				b.WriteByte('%')
			default:
				i++
				text, ok := f.directive(pattern[i], args[0])
				if !ok {
					return "", false
				}
				b.WriteString(text)
				args = args[1:]
			}
		}
		parts = append(parts, b.String())
	}
	size := 0
	for _, arg := range args {
		text := arg.Text(maxText)
		if arg.Type() != qjs.TypeString {
			text = Full(f.vm, arg, DefaultDepth)
		}
		if parts, size = append(parts, text), size+len(text); size > maxText {
			break
		}
	}
	return strings.Join(parts, " "), true
}

func (f *Formatter) directive(letter byte, v qjs.Value) (string, bool) {
	vm, kind := f.vm, v.Type()
	switch {
	case letter == 'c':
		return "", true
	case letter == 'o':
		return Full(vm, v, 2*DefaultDepth), true
	case letter == 'O':
		return Full(vm, v, DefaultDepth), true
	case letter == 's' && kind != qjs.TypeString && !vm.IsFunction(v) && vm.Peek(vm.Target(v), vm.Atom("toString")).IsBuiltIn():
		return Full(vm, v, 0), true
	case (letter == 'd' || letter == 'i') && kind == qjs.TypeBigInt:
		return Full(vm, v, 0), true
	case letter != 'j' && kind == qjs.TypeSymbol:
		return "NaN", true
	}
	result := vm.Call(f.convert[letter], v)
	switch result.Type() {
	case qjs.TypeException:
		return "", false
	case qjs.TypeString:
		return result.Text(maxText), true
	}
	return Full(vm, result, 0), true
}
