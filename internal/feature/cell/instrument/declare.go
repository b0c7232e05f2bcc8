package instrument

import (
	"bytes"

	"github.com/dop251/goja/ast"
)

// declaration visits the nodes that bring names into being, and passes through all others.
func (w *walker) declaration(n ast.Node) {
	switch n := n.(type) {
	case *ast.VariableStatement:
		w.bindings(w.varScope(), n.List)
	case *ast.ForLoopInitializerVarDeclList:
		w.bindings(w.varScope(), n.List)
	case *ast.ForIntoVar:
		w.bindings(w.varScope(), []*ast.Binding{n.Binding})
	case *ast.LexicalDeclaration:
		w.bindings(w.scope, n.List)
	case *ast.ForLoopInitializerLexicalDecl:
		w.bindings(w.scope, n.LexicalDeclaration.List)
	case *ast.ForDeclaration:
		w.bind(w.scope, n.Target)
		w.node(n.Target)
	case *ast.FunctionDeclaration:
		w.bind(w.scope, n.Function.Name)
		w.function(n.Function, n.Function.Name.Name.String(), n.Function.ParameterList, n.Function.Body)
	case *ast.ClassDeclaration:
		w.bind(w.scope, n.Class.Name)
		w.node(n.Class)
	case *ast.ThisExpression:
		if s := w.scope.thisScope(); s != nil {
			s.declare("this")
		}
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		w.named(nil, n)
	case *ast.ClassStaticBlock:
		w.function(n, "static", nil, n.Block)
	case *ast.MethodDefinition:
		w.node(n.Key)
		w.named(n.Key, n.Body)
	case *ast.PropertyKeyed:
		w.node(n.Key)
		w.named(n.Key, n.Value)
	case *ast.AssignExpression:
		w.node(n.Left)
		w.named(n.Left, n.Right)
	case *ast.FieldDefinition:
		w.node(n.Key)
		// An initializer is a method without braces: it has its own this.
		defer w.enter()()
		w.scope.Function, w.scope.Name = w.scope, "class field"
		w.named(n.Key, n.Initializer)
		// The next member may start with a bracket, which would continue a parenthesis of ours.
		if n.Initializer != nil {
			if _, end := w.span(n.Initializer); !bytes.HasPrefix(bytes.TrimLeft(w.bare[end:], " "), []byte(")")) {
				w.insert(end, plain(";"))
			}
		}
	default:
		children(n, w.node)
	}
}

// named visits a value, which if it is an anonymous function goes by the name of its holder.
func (w *walker) named(holder, value ast.Node) {
	name := ""
	switch holder := holder.(type) {
	case *ast.Identifier:
		name = holder.Name.String()
	case *ast.StringLiteral:
		name = holder.Value.String()
	case *ast.DotExpression:
		name = holder.Identifier.Name.String()
	}
	switch f := value.(type) {
	case *ast.FunctionLiteral:
		if f.Name != nil {
			name = f.Name.Name.String()
			defer w.enter()()
			w.scope.declare(name)
		}
		w.function(f, name, f.ParameterList, f.Body)
	case *ast.ArrowFunctionLiteral:
		w.function(f, name, f.ParameterList, f.Body)
	default:
		w.node(value)
	}
}

func (w *walker) varScope() *Scope {
	s := w.scope
	for s.Parent != nil && s != s.Function {
		s = s.Parent
	}
	return s
}

func (w *walker) bindings(s *Scope, list []*ast.Binding) {
	for _, binding := range list {
		w.bind(s, binding.Target)
		w.node(binding.Target)
		w.named(binding.Target, binding.Initializer)
	}
}

// bind declares each name in a pattern.
func (w *walker) bind(s *Scope, target ast.Node) {
	switch t := target.(type) {
	case *ast.Identifier:
		if t != nil {
			s.declare(t.Name.String())
		}
	case *ast.AssignExpression:
		w.bind(s, t.Left)
	case *ast.PropertyShort:
		w.bind(s, &t.Name)
	case *ast.PropertyKeyed:
		w.bind(s, t.Value)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			w.bind(s, element)
		}
		w.bind(s, t.Rest)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			w.bind(s, property)
		}
		w.bind(s, t.Rest)
	}
}
