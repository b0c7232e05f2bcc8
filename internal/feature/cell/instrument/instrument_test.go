package instrument

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

var names = Names{Probe: "$probe", Temp: "$temp"}

func named(n ast.Node, name string) bool {
	id, ok := n.(*ast.Identifier)
	return ok && id.Name.String() == name
}

func isProbe(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.ExpressionStatement:
		return isProbe(n.Expression)
	case *ast.OptionalChain:
		return isProbe(n.Expression)
	case *ast.CallExpression:
		return isProbe(n.Callee)
	case *ast.Optional:
		return named(n.Expression, names.Probe)
	}
	return false
}

// withoutProbes returns what a node stands for, if it is one that Instrument makes.
func withoutProbes(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.IfStatement:
		if test, ok := n.Test.(*ast.SequenceExpression); ok && isProbe(test.Sequence[0]) && len(test.Sequence) == 2 {
			return withoutProbes(n.Alternate)
		}
	case *ast.SequenceExpression:
		rest := n.Sequence
		if isProbe(rest[0]) {
			rest = rest[1:]
		}
		if saved, ok := rest[0].(*ast.AssignExpression); ok && named(saved.Left, names.Temp) && len(rest) == 3 && named(rest[2], names.Temp) {
			rest = saved.Right.(*ast.SequenceExpression).Sequence[1:]
		}
		if len(rest) == 1 {
			return withoutProbes(rest[0])
		}
		if len(rest) < len(n.Sequence) || &rest[0] != &n.Sequence[0] {
			return &ast.SequenceExpression{Sequence: rest}
		}
	}
	return n
}

// shape writes a tree without its probes, empty statements and positions.
func shape(b *strings.Builder, v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() {
			b.WriteString("nil")
			return
		}
		if n, ok := reflect.TypeAssert[ast.Node](v); ok {
			n = withoutProbes(n)
			if number, ok := n.(*ast.NumberLiteral); ok {
				b.WriteString(number.Literal)
				return
			}
			v = reflect.ValueOf(n)
		}
		shape(b, v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			n, _ := reflect.TypeAssert[ast.Node](v.Index(i))
			if _, empty := n.(*ast.EmptyStatement); !empty && !isProbe(n) {
				shape(b, v.Index(i))
				b.WriteByte(',')
			}
		}
	case reflect.Struct:
		b.WriteString(v.Type().Name() + "{")
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.Type != reflect.TypeFor[file.Idx]() && field.Name != "DeclarationList" && (field.Name != "Source" || field.Type.Kind() != reflect.String) {
				shape(b, v.Field(i))
				b.WriteByte(' ')
			}
		}
		b.WriteByte('}')
	default:
		fmt.Fprint(b, v)
	}
}

// FuzzOnlyProbesAreAdded holds that a program means the same with its probes taken out again.
func FuzzOnlyProbesAreAdded(f *testing.F) {
	files, _ := filepath.Glob("../runner/testdata/programs/*.txt")
	if len(files) == 0 {
		f.Fatal("the sample programs are missing")
	}
	for _, name := range files {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, program := range regexp.MustCompile(`(?m)^-- .* --\n`).Split(string(text), -1) {
			f.Add(program)
		}
	}
	for _, program := range []string{
		"#!/usr/bin/env node (\nf()", "(a)`b`", "x = () => (a) ++", "x = () => new A", "x = () => new A()", "x = () => new (A)",
		"class A { #b; m = () => this.#b }", "function f() { return new.target }", "x = async () => await (a), b", "a: b: while (c) continue a",
		"class A { f = () => i++\n['k'] = 1 }", "x = () => a++\n(b)", "if (a) function f() {}", "for (;;) {}", "x = `${() => `${a}`}`",
		"x = () => `\r\n\r\n${a}\r\n\\`((`, y",
	} {
		f.Add(program)
	}
	f.Fuzz(func(t *testing.T, source string) {
		before, err := parse(source)
		if err != nil || !utf8.ValidString(source) || strings.Contains(source, names.Probe) || strings.Contains(source, names.Temp) {
			t.Skip()
		}
		p, err := Instrument(source, names)
		if errors.Is(err, ErrWith) {
			t.Skip()
		}
		if err != nil {
			t.Fatal(err)
		}
		after, err := parse(p.Code)
		if err != nil {
			t.Fatalf("%q became\n%s", source, p.Code)
		}
		var want, got strings.Builder
		shape(&want, reflect.ValueOf(before))
		shape(&got, reflect.ValueOf(after))
		if want.String() != got.String() || strings.Count(source, "\n") != strings.Count(p.Code, "\n") {
			t.Fatalf("%q changed its meaning as\n%s", source, p.Code)
		}
	})
}

func TestPositionsMapBack(t *testing.T) {
	for _, source := range []string{"a();\nif (b) MARK()", "'é';\nif (名) MARK()"} {
		p, err := Instrument(source, names)
		if err != nil {
			t.Fatal(err)
		}
		before := p.Code[strings.Index(p.Code, "\n")+1 : strings.Index(p.Code, "MARK")]
		column := utf8.RuneCountInString(before) + 1
		if line, column, ok := p.Position(2, column); line != 2 || column != 8 || !ok {
			t.Errorf("the call in %q maps to %d:%d, %v", p.Code, line, column, ok)
		}
		if _, _, ok := p.Position(2, column-1); ok {
			t.Errorf("the probe before the call in %q passes for source", p.Code)
		}
	}
}
