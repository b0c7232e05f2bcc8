package regression

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// mistake is something wrong in a test's file, at a line or else at a dotted key.
type mistake struct {
	line      int
	key, text string
}

func (m *mistake) Error() string { return m.text }

func at(key, format string, args ...any) error {
	return &mistake{key: key, text: fmt.Sprintf(format, args...)}
}

// lineIn gives the first line that sets the most of the key, or 1 if none sets any of it.
func (m *mistake) lineIn(source string) int {
	if m.line > 0 {
		return m.line
	}
	var p unstable.Parser
	var table []string
	sought, line, best := strings.Split(m.key, "."), 1, 0
	for p.Reset([]byte(source)); p.NextExpression(); {
		node, key, here := p.Expression(), []string(nil), 0
		for parts := node.Key(); parts.Next(); {
			key, here = append(key, string(parts.Node().Data)), p.Shape(parts.Node().Raw).Start.Line
		}
		if node.Kind == unstable.KeyValue {
			key = slices.Concat(table, key)
		} else {
			table = key
		}
		shared := 0
		for shared < min(len(key), len(sought)) && strings.EqualFold(key[shared], sought[shared]) {
			shared++
		}
		if shared > best {
			line, best = here, shared
		}
	}
	return line
}

var (
	testFields  = []string{"request", "instructions", "model", "betas", "pass_rate", "max_runs"}
	checkFields = []string{"calls", "args", "argsNot", "argsSay", "avoids", "says", "omits", "matches", "matchesNot"}
)

func unknownField(e *toml.DecodeError) error {
	line, _ := e.Position()
	key := e.Key()
	m, name := &mistake{line: line}, key[0]
	inCheck := len(key) > 1 && strings.EqualFold(name, "check")
	if inCheck {
		name = key[1]
	}
	switch {
	case inCheck && slices.Contains(testFields, name):
		m.text = name + " belongs above the line [check]."
	case inCheck:
		m.text = fmt.Sprintf("A check has no field %.60q. It has %s.", name, strings.Join(checkFields, ", "))
	case slices.Contains(checkFields, name):
		m.text = name + " belongs under a line [check]."
	default:
		m.text = fmt.Sprintf("A test has no field %.60q. It has %s and [check].", name, strings.Join(testFields, ", "))
	}
	return m
}

func unreadable(e *toml.DecodeError, source string) error {
	line, _ := e.Position()
	why := strings.TrimPrefix(e.Error(), "toml: ")
	if lines := strings.Split(source, "\n"); line <= len(lines) && strings.Contains(lines[line-1], "\u00a0") {
		why = "the line has a no-break space, as text copied from a web page may; type a plain one"
	} else if strings.HasPrefix(why, "cannot ") {
		return &mistake{line: line, text: `This is the wrong kind of value. says, omits, avoids and argsSay take a list, as ["sorry"]; pass_rate takes a number, as 0.9; ` +
			`an argument is written as args.amount = 49.99; the rest take one text in quotes.`}
	}
	return &mistake{line: line, text: fmt.Sprintf(`This is not TOML: %s. Write text in straight quotes, a pattern or a path with \ in 'single' ones, and a number as 49.99.`, why)}
}
