// Package instrument inserts probes into a JavaScript program, for tracing.
//
// It only ever inserts, and never a line break. A probe is the expression
//
//	probe?.(site, () => [variables in sight], value)
//
// whose arrow is never called: the tracer reads what it captured. Setting the
// probe's variable to undefined turns every probe off.
package instrument

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// Why a program is not instrumented.
var (
	ErrSyntax = errors.New("it uses syntax that the tracer does not know")
	ErrWith   = errors.New("it uses a with statement, which could see the tracer")
	ErrSize   = errors.New("it has too many lines and variables to follow")
)

const maxInserted = 2 << 20

// Kind says what a probe reports.
type Kind int

// Return, Throw, Catch, Await and Yield may pass a value.
const (
	// Start is the program's first probe. It captures the global variables.
	Start Kind = iota
	Line
	Call
	Return
	// End is the closing brace of a function.
	End
	Throw
	Catch
	Await
	Yield
	Resume
)

// Site is the place of one probe.
type Site struct {
	Kind  Kind
	Line  int
	Scope *Scope
}

// Scope is a set of variables in the source. The global one has no Parent.
type Scope struct {
	Parent *Scope
	// Function is the scope of the enclosing function, which may be this one. It is nil at the top level.
	Function *Scope
	// Name is the function's, in a function's own scope.
	Name  string
	Names []string

	arrow bool
}

func (s *Scope) declare(name string) {
	// Some places may not mention these, and a probe can stand anywhere.
	reserved := []string{"arguments", "await", "yield", "let", "static", "implements", "interface", "package", "private", "protected", "public", "eval"}
	if !slices.Contains(s.Names, name) && !slices.Contains(reserved, name) {
		s.Names = append(s.Names, name)
	}
}

// Program is an instrumented program.
type Program struct {
	Code  string
	Sites []Site

	source  string
	ascii   bool
	inserts []insert
	// lines and sourceLines hold where each line starts in Code and in source.
	lines, sourceLines []int
}

// Names are the two global variables that the inserted code uses. The program must not mention them.
type Names struct{ Probe, Temp string }

// The parser knows no top-level await, so it reads the program as a function's body.
const wrapper = "async function f(){"

// Instrument returns source with its probes. The source must be valid, with every line ending in \n or \r\n.
func Instrument(source string, names Names) (*Program, error) {
	body, err := parse(source)
	if err != nil {
		return nil, err
	}
	w := &walker{text: newText(source, body), names: names, scope: &Scope{}}
	w.program(body)
	if w.err != nil {
		return nil, w.err
	}

	p := &Program{Sites: w.sites, source: source, inserts: w.inserts, sourceLines: w.lines}
	// At one offset, the order of the walk is the order of nesting.
	slices.SortStableFunc(p.inserts, func(a, b insert) int { return a.offset - b.offset })
	var code strings.Builder
	copied := 0
	for i := range p.inserts {
		in := &p.inserts[i]
		code.WriteString(source[copied:in.offset])
		in.start, copied = code.Len(), in.offset
		for _, part := range in.parts {
			code.WriteString(w.render(part))
		}
		if in.end = code.Len(); in.end-copied > maxInserted {
			return nil, ErrSize
		}
	}
	p.Code = code.String() + source[copied:]
	p.lines, p.ascii = lineStarts(p.Code), utf8.RuneCountInString(p.Code) == len(p.Code)
	return p, nil
}

func parse(source string) (body *ast.FunctionLiteral, err error) {
	// The parser has panicked on odd input before, and the program can still run untraced.
	defer func() {
		if recover() != nil {
			body, err = nil, ErrSyntax
		}
	}()
	if strings.HasPrefix(source, "#!") {
		source = "//" + source[2:]
	}
	tree, err := parser.ParseFile(nil, "", wrapper+source+"\n}", parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps)
	if err != nil || len(tree.Body) != 1 {
		return nil, ErrSyntax
	}
	return tree.Body[0].(*ast.FunctionDeclaration).Function, nil
}

// insert is text to put before an offset of the source. It fills Code[start:end].
type insert struct {
	offset     int
	parts      []part
	start, end int
}

// part is plain text, or a probe. A probe is written last, when its scopes are complete.
type part struct {
	text  string
	probe bool
	site  int
}

func (w *walker) render(p part) string {
	if !p.probe {
		return p.text
	}
	site := w.sites[p.site]
	var names []string
	for s := site.Scope; s != nil && (s.Parent != nil || site.Kind == Start); s = s.Parent {
		for _, name := range s.Names {
			if name != "this" || s == site.Scope.thisScope() {
				names = append(names, name)
			}
		}
	}
	capture := "0"
	if len(names) > 0 {
		capture = "()=>[" + strings.Join(names, ",") + "]"
	}
	return fmt.Sprintf("%s?.(%d,%s%s)", w.names.Probe, p.site, capture, p.text)
}

// thisScope returns the scope of the function whose this is in sight, if any.
func (s *Scope) thisScope() *Scope {
	f := s.Function
	for f != nil && f.arrow {
		f = f.Parent.Function
	}
	return f
}

// children calls visit with each node directly below n.
func children(n any, visit func(ast.Node)) {
	var search func(v reflect.Value)
	search = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Interface:
			search(v.Elem())
		case reflect.Pointer:
			if v.IsNil() {
				return
			}
			if node, ok := reflect.TypeAssert[ast.Node](v); ok {
				visit(node)
			} else {
				search(v.Elem())
			}
		case reflect.Slice:
			// These lists repeat declarations that stand elsewhere in the tree.
			if v.Type() != reflect.TypeFor[[]*ast.VariableDeclaration]() {
				for i := range v.Len() {
					search(v.Index(i))
				}
			}
		case reflect.Struct:
			for i := range v.NumField() {
				if v.Field(i).CanInterface() {
					search(v.Field(i))
				}
			}
		}
	}
	// A number's value may be a big.Int, which is no part of the tree.
	if _, ok := n.(*ast.NumberLiteral); !ok {
		search(reflect.ValueOf(n).Elem())
	}
}
