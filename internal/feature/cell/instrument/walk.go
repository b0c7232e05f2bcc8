package instrument

import (
	"cmp"

	"github.com/dop251/goja/ast"
)

// walker decides where probes go. It must insert what opens before it visits
// a node's children, and what closes after.
type walker struct {
	*text
	names   Names
	scope   *Scope
	sites   []Site
	inserts []insert
	err     error
}

func (w *walker) insert(offset int, parts ...part) {
	w.inserts = append(w.inserts, insert{offset: offset, parts: parts})
}

func plain(text string) part { return part{text: text} }

// probe reports the line of an offset, and passes the named variable if there is one.
func (w *walker) probe(kind Kind, offset int, value string) part {
	w.sites = append(w.sites, Site{kind, w.line(offset), w.scope})
	if value != "" {
		value = "," + value
	}
	return part{text: value, probe: true, site: len(w.sites) - 1}
}

// between puts a probe between two statements of a list.
func (w *walker) between(offset int, probe part) { w.insert(offset, plain(";"), probe, plain(";")) }

// before puts a probe before a statement that stands alone, as after an if.
// The two remain one statement, and a later else finds no new if to attach to.
func (w *walker) before(offset int, probe part) {
	w.insert(offset, plain(" if("), probe, plain(",0);else "))
}

// after evaluates an expression, reports, and gives its value. The comma keeps an
// anonymous function from being named after the variable.
func (w *walker) after(e ast.Expression, kind Kind, at int, opening []part, visit func()) {
	start, end := w.span(e)
	temp := w.names.Temp
	w.insert(start, append(append([]part{plain("(")}, opening...), plain(temp+"=(0,"))...)
	visit()
	w.insert(end, plain("),"), w.probe(kind, at, temp), plain(","+temp+")"))
}

func (w *walker) valueOf(e ast.Expression, kind Kind, at int) {
	w.after(e, kind, at, nil, func() { w.node(e) })
}

func (w *walker) enter() (leave func()) {
	outer := w.scope
	w.scope = &Scope{Parent: outer, Function: outer.Function}
	return func() { w.scope = outer }
}

func (w *walker) program(f *ast.FunctionLiteral) {
	list := withoutDirectives(w.text, f.Body.List)
	if len(list) == 0 {
		return
	}
	start := w.statementStart(list[0])
	w.between(start, w.probe(Start, start, ""))
	w.statements(list)
}

// withoutDirectives skips "use strict" and its like, which must stay first.
func withoutDirectives(t *text, list []ast.Statement) []ast.Statement {
	for len(list) > 0 {
		s, ok := list[0].(*ast.ExpressionStatement)
		if !ok {
			break
		}
		if _, ok := s.Expression.(*ast.StringLiteral); !ok || t.statementStart(s) != first(s) {
			break
		}
		list = list[1:]
	}
	return list
}

// silent reports whether a statement needs no probe of its own, since it does nothing or its parts have theirs.
func silent(s ast.Statement) bool {
	switch s := s.(type) {
	case *ast.BlockStatement, *ast.EmptyStatement, *ast.FunctionDeclaration, *ast.WhileStatement, *ast.DoWhileStatement, *ast.TryStatement:
		return true
	case *ast.LabelledStatement:
		return silent(s.Statement)
	}
	return false
}

func (w *walker) statements(list []ast.Statement) {
	for _, s := range list {
		if !silent(s) {
			start := w.statementStart(s)
			w.between(start, w.probe(Line, start, ""))
		}
		w.node(s)
	}
}

// body visits the statement that an if or a loop governs.
func (w *walker) body(s ast.Statement) {
	if s == nil {
		return
	}
	if !silent(s) {
		start := w.statementStart(s)
		w.before(start, w.probe(Line, start, ""))
	}
	w.node(s)
}

// test reports each time that a loop checks its condition.
func (w *walker) test(e ast.Expression) {
	start, _ := w.span(e)
	w.insert(start, w.probe(Line, start, ""), plain(","))
	w.node(e)
}

// round reports each round of a loop that has no condition.
func (w *walker) round(loop, body ast.Statement) {
	w.before(w.statementStart(body), w.probe(Line, first(loop), ""))
	w.body(body)
}

func (w *walker) node(n ast.Node) {
	switch n := n.(type) {
	case nil:
	case *ast.BlockStatement:
		defer w.enter()()
		w.statements(n.List)
	case *ast.IfStatement:
		w.node(n.Test)
		w.body(n.Consequent)
		w.body(n.Alternate)
	case *ast.WhileStatement:
		w.test(n.Test)
		w.body(n.Body)
	case *ast.DoWhileStatement:
		w.body(n.Body)
		w.test(n.Test)
	case *ast.ForStatement:
		defer w.enter()()
		w.node(n.Initializer)
		w.node(n.Update)
		if n.Test == nil {
			w.round(n, n.Body)
			return
		}
		w.test(n.Test)
		w.body(n.Body)
	case *ast.ForInStatement:
		w.each(n, n.Into, n.Source, n.Body)
	case *ast.ForOfStatement:
		w.each(n, n.Into, n.Source, n.Body)
	case *ast.SwitchStatement:
		w.node(n.Discriminant)
		defer w.enter()()
		for _, c := range n.Body {
			w.node(c.Test)
			w.statements(c.Consequent)
		}
	case *ast.CatchStatement:
		w.catch(n)
	case *ast.WithStatement:
		w.err = ErrWith
	case *ast.ReturnStatement:
		w.leave(n)
	case *ast.ThrowStatement:
		w.valueOf(n.Argument, Throw, first(n))
	case *ast.AwaitExpression:
		w.after(n, Resume, first(n), nil, func() { w.valueOf(n.Argument, Await, first(n)) })
	case *ast.YieldExpression:
		if n.Argument == nil {
			w.after(n, Resume, first(n), []part{w.probe(Yield, first(n), ""), plain(",")}, func() {})
			return
		}
		w.after(n, Resume, first(n), nil, func() { w.valueOf(n.Argument, Yield, first(n)) })
	default:
		w.declaration(n)
	}
}

func (w *walker) each(loop ast.Statement, into ast.ForInto, source ast.Expression, body ast.Statement) {
	w.node(source)
	defer w.enter()()
	w.node(into)
	w.round(loop, body)
}

func (w *walker) catch(n *ast.CatchStatement) {
	defer w.enter()()
	caught := ""
	if n.Parameter != nil {
		w.bind(w.scope, n.Parameter)
		w.node(n.Parameter)
		if _, ok := n.Parameter.(*ast.Identifier); ok && len(w.scope.Names) == 1 {
			caught = w.scope.Names[0]
		}
	}
	w.between(offset(n.Body.LeftBrace)+1, w.probe(Catch, first(n), caught))
	w.statements(n.Body.List)
}

func (w *walker) leave(n *ast.ReturnStatement) {
	if n.Argument == nil {
		w.before(first(n), w.probe(Return, first(n), ""))
		return
	}
	w.valueOf(n.Argument, Return, first(n))
}

// function visits anything that is called.
func (w *walker) function(n ast.Node, name string, parameters *ast.ParameterList, body ast.Node) {
	defer w.enter()()
	_, arrow := n.(*ast.ArrowFunctionLiteral)
	w.scope.Function, w.scope.Name, w.scope.arrow = w.scope, cmp.Or(name, "(anonymous)"), arrow
	if parameters != nil {
		for _, binding := range parameters.List {
			w.bind(w.scope, binding.Target)
		}
		w.bind(w.scope, parameters.Rest)
		w.node(parameters)
	}

	switch body := body.(type) {
	case *ast.ExpressionBody:
		e := body.Expression
		w.after(e, Return, first(e), []part{w.probe(Call, first(n), ""), plain(",")}, func() { w.node(e) })
	case *ast.BlockStatement:
		list, end := withoutDirectives(w.text, body.List), offset(body.RightBrace)
		start := end
		if len(list) > 0 {
			start = w.statementStart(list[0])
		}
		w.between(start, w.probe(Call, first(n), ""))
		w.statements(list)
		w.between(end, w.probe(End, end, ""))
	}
}
