package instrument

import (
	"bytes"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// text finds where nodes really start and end. The parser's own answer leaves
// out parentheses, and is wrong for a few kinds of node.
type text struct {
	// bare is the source with its comments and white space as spaces and its literals as quotes,
	// so that every parenthesis in it is a token.
	bare  []byte
	lines []int
}

func offset(idx file.Idx) int { return int(idx) - 1 - len(wrapper) }

func newText(source string, body *ast.FunctionLiteral) *text {
	bare := []byte(source)
	fill := func(from, to int, c byte) {
		for i := from; i < min(to, len(bare)); i++ {
			bare[i] = c
		}
	}
	var blank func(ast.Node)
	blank = func(n ast.Node) {
		switch n := n.(type) {
		case *ast.StringLiteral, *ast.RegExpLiteral:
			fill(offset(n.Idx0()), offset(n.Idx1()), '"')
		case *ast.TemplateLiteral:
			for _, element := range n.Elements {
				start, end := templateText(source, element)
				fill(start, end, '"')
			}
		}
		children(n, blank)
	}
	blank(body.Body)

	for i := 0; i < len(bare); {
		r, size := utf8.DecodeRune(bare[i:])
		switch rest := bare[i:]; {
		case bytes.HasPrefix(rest, []byte("//")), i == 0 && bytes.HasPrefix(rest, []byte("#!")):
			if size = bytes.IndexAny(rest, "\r\n\u2028\u2029"); size < 0 {
				size = len(rest)
			}
			fill(i, i+size, ' ')
		case bytes.HasPrefix(rest, []byte("/*")):
			size = bytes.Index(rest[2:], []byte("*/")) + 4
			fill(i, i+size, ' ')
		case unicode.IsSpace(r) || r == '\ufeff':
			fill(i, i+size, ' ')
		}
		i += size
	}
	return &text{bare, lineStarts(source)}
}

func templateText(source string, element *ast.TemplateElement) (start, end int) {
	// The parser's position is one character late.
	_, size := utf8.DecodeLastRuneInString(source[:offset(element.Idx)])
	start = offset(element.Idx) - size
	i := start
	for ; i < len(source) && source[i] != '`' && !strings.HasPrefix(source[i:], "${"); i++ {
		if source[i] == '\\' {
			i++
		}
	}
	return start, i
}

func (t *text) line(offset int) int { return sort.SearchInts(t.lines, offset+1) }

// first returns the offset of a node's first token that is no parenthesis.
func first(n ast.Node) int {
	switch n := n.(type) {
	case *ast.ExpressionStatement:
		return first(n.Expression)
	case *ast.AssignExpression:
		return first(n.Left)
	case *ast.BinaryExpression:
		return first(n.Left)
	case *ast.BracketExpression:
		return first(n.Left)
	case *ast.DotExpression:
		return first(n.Left)
	case *ast.PrivateDotExpression:
		return first(n.Left)
	case *ast.CallExpression:
		return first(n.Callee)
	case *ast.ConditionalExpression:
		return first(n.Test)
	case *ast.SequenceExpression:
		return first(n.Sequence[0])
	case *ast.Optional:
		return first(n.Expression)
	case *ast.OptionalChain:
		return first(n.Expression)
	case *ast.UnaryExpression:
		if n.Postfix {
			return first(n.Operand)
		}
	case *ast.TemplateLiteral:
		if n.Tag != nil {
			return first(n.Tag)
		}
	}
	return offset(n.Idx0())
}

// last returns the offset after an expression, which may be followed by parentheses of its own.
func (t *text) last(n ast.Node) int {
	switch n := n.(type) {
	case *ast.AssignExpression:
		return t.last(n.Right)
	case *ast.BinaryExpression:
		return t.last(n.Right)
	case *ast.ConditionalExpression:
		return t.last(n.Alternate)
	case *ast.SequenceExpression:
		return t.last(n.Sequence[len(n.Sequence)-1])
	case *ast.AwaitExpression:
		return t.last(n.Argument)
	case *ast.Optional:
		return t.last(n.Expression)
	case *ast.OptionalChain:
		return t.last(n.Expression)
	case *ast.YieldExpression:
		if n.Argument != nil {
			return t.last(n.Argument)
		}
	case *ast.ArrowFunctionLiteral:
		if body, ok := n.Body.(*ast.ExpressionBody); ok {
			return t.last(body.Expression)
		}
		return t.last(n.Body)
	case *ast.NewExpression:
		if n.RightParenthesis == 0 {
			return t.last(n.Callee)
		}
		return offset(n.RightParenthesis) + 1
	case *ast.UnaryExpression:
		end := t.last(n.Operand)
		if n.Postfix {
			end += bytes.IndexAny(t.bare[end:], "+-") + 2
		}
		return end
	case *ast.Identifier:
		return t.afterName(offset(n.Idx))
	case *ast.DotExpression:
		return t.afterName(offset(n.Identifier.Idx))
	case *ast.PrivateDotExpression:
		return t.afterName(offset(n.Identifier.Idx) + 1)
	case *ast.MetaProperty:
		return t.last(n.Property)
	}
	return offset(n.Idx1())
}

// afterName skips a name, whose length in the source differs from its own if it has escapes.
func (t *text) afterName(i int) int {
	for ; i < len(t.bare); i++ {
		switch c := t.bare[i]; {
		case bytes.HasPrefix(t.bare[i:], []byte(`\u{`)):
			i += bytes.IndexByte(t.bare[i:], '}')
		case c < utf8.RuneSelf && c != '_' && c != '$' && c != '\\' && !unicode.IsLetter(rune(c)) && !unicode.IsDigit(rune(c)):
			return i
		}
	}
	return i
}

// span returns the smallest stretch of source that holds an expression and balances its parentheses.
func (t *text) span(n ast.Node) (start, end int) {
	start, end = first(n), t.last(n)
	depth := 0
	for _, c := range t.bare[start:end] {
		switch {
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == ')':
			start = bytes.LastIndexByte(t.bare[:start], '(')
		}
	}
	for ; depth > 0; depth-- {
		end += bytes.IndexByte(t.bare[end:], ')') + 1
	}
	return start, end
}

// statementStart includes the parentheses that a statement may open with.
func (t *text) statementStart(s ast.Statement) int {
	start := first(s)
	for i := start - 1; i >= 0 && (t.bare[i] == ' ' || t.bare[i] == '('); i-- {
		if t.bare[i] == '(' {
			start = i
		}
	}
	return start
}
