package turtle

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
)

// Who a Call is to, other than a turtle that the program has made.
const (
	// Plain is the turtle of a program that makes none.
	Plain  = 0
	Screen = -1
)

// Call is a program's call of a turtle's or the screen's method, by its name in Python.
type Call struct {
	To   int    `json:"to"`
	Name string `json:"name"`
	// Args and Named hold what JSON does. A program sends any other value as an object.
	Args  []any          `json:"args"`
	Named map[string]any `json:"named,omitempty"`
}

// Vocabulary is what a language needs to know to offer the turtle.
type Vocabulary struct {
	// Turtle and Screen name their methods, those that only say that they are unsupported too.
	Turtle []string `json:"turtle"`
	Screen []string `json:"screen"`
	// Moves give nothing back and take any numbers, so a program need not wait for them.
	Moves []string `json:"moves"`
}

// Words gives the Vocabulary.
var Words = sync.OnceValue(func() Vocabulary {
	return Vocabulary{
		Turtle: slices.Sorted(maps.Keys(turtleMethods())), Screen: slices.Sorted(maps.Keys(screenMethods())),
		Moves: strings.Fields("forward fd back bk backward left lt right rt goto setpos setposition setx sety setheading seth penup pu up pendown pd down circle"),
	}
})

// method is one of a turtle's. One of the screen's is called on the canvas's paper.
type method struct {
	// names holds its aliases, and params the names of its arguments, or "*" for any number that have none.
	names, params string
	do            func(*turtle, *args) (any, error)
}

func byName(methods []method) map[string]method {
	all := map[string]method{}
	for _, m := range methods {
		for name := range strings.FieldsSeq(m.names) {
			all[name] = m
		}
	}
	return all
}

// mistake is an error for the learner to read.
type mistake string

func (m mistake) Error() string { return string(m) }

func errorf(format string, values ...any) error { return mistake(fmt.Sprintf(format, values...) + ".") }

// Do makes a call, whose marks show from that step of the trace on. Any error but ErrFull is the program's mistake.
// The name "Turtle" makes one, and gives its number.
func (c *Canvas) Do(call Call, step int) (result any, err error) {
	c.step, c.paper.Canvas = step, c
	t, methods := &c.paper, turtleMethods()
	switch {
	case call.Name == "Turtle":
		result = c.hatch(fresh).number
	case call.To == Screen:
		result, err = t.call(screenMethods(), call)
	case call.To < 0 || call.To > len(c.turtles):
		err = errorf("there is no such turtle")
	default:
		if call.To == Plain && c.plain == nil {
			c.plain = c.hatch(fresh)
		}
		if t = c.plain; call.To != Plain {
			t = c.turtles[call.To-1]
		}
		result, err = t.call(methods, call)
		t.pose()
	}
	if c.full() {
		return nil, ErrFull
	}
	return result, err
}

func (t *turtle) call(methods map[string]method, call Call) (any, error) {
	m, ok := methods[call.Name]
	if !ok {
		return nil, errorf("there is no %.40s()", call.Name)
	}
	a := &args{method: call.Name, values: call.Args, params: strings.Fields(m.params)}
	if m.params != "*" && len(a.values) > len(a.params) {
		return nil, errorf("%s(%s) was given too many values", call.Name, strings.Join(a.params, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(call.Named)) {
		i := slices.Index(a.params, name)
		if i < 0 && m.params == "*" {
			continue
		} else if i < 0 || a.has(i) {
			return nil, errorf("%s(%s) has no room for %.40s=", call.Name, strings.Join(a.params, ", "), name)
		}
		a.values = append(a.values, make([]any, max(0, i+1-len(a.values)))...)
		a.values[i] = call.Named[name]
	}
	return m.do(t, a)
}

// args reads a call's values. After the first that is wrong, err is set.
type args struct {
	method string
	params []string
	values []any
	err    error
}

func (a *args) has(i int) bool { return i < len(a.values) && a.values[i] != nil }

func (a *args) at(i int) any {
	if a.has(i) {
		return a.values[i]
	}
	return nil
}

func (a *args) number(i int) float64 {
	n, ok := a.at(i).(float64)
	switch text, isText := a.at(i).(string); {
	case a.err != nil || ok && math.Abs(n) < 1e15:
		return n
	case ok:
		a.err = errorf("%s() cannot use a number as large as %g", a.method, n)
	case isText:
		a.err = errorf("%s() needs a number for %s, and %.40q is text. Turn it into a number first", a.method, a.params[i], text)
	default:
		a.err = errorf("%s() needs a number for %s", a.method, a.params[i])
	}
	return 0
}

func (a *args) numberOr(i int, otherwise float64) float64 {
	if !a.has(i) {
		return otherwise
	}
	return a.number(i)
}

// size is a number that says how large something is drawn.
func (a *args) size(i int, otherwise float64) float64 {
	const largest = 10_000
	n := a.numberOr(i, otherwise)
	if a.err == nil && (n < 0 || n > largest) {
		a.err = errorf("%s() needs a size from 0 to %d", a.method, largest)
	}
	return n
}

// point reads x and y, or a pair of them.
func (a *args) point() (x, y float64) {
	if pair, ok := a.at(0).([]any); ok && len(pair) == 2 && !a.has(1) {
		a.values = pair
	}
	return a.number(0), a.number(1)
}

// then acts unless a value was wrong.
func (a *args) then(act func()) (any, error) {
	if a.err == nil {
		act()
	}
	return nil, a.err
}
