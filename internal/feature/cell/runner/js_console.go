package runner

import (
	"fmt"
	"strconv"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/feature/cell/inspect"
	"glassbox/internal/feature/cell/qjs"
)

// console has one stream: warnings and errors stand among the other lines, as in a terminal.
type console struct {
	*script
	format  *inspect.Formatter
	indent  string
	printed int
	counts  map[string]int
	started map[string]float64
}

func (s *script) installConsole() {
	c := &console{script: s, format: inspect.NewFormatter(s.vm), counts: map[string]int{}, started: map[string]float64{}}
	object := s.vm.NewObject()
	for _, name := range []string{"log", "info", "debug", "warn", "error"} {
		s.define(object, name, c.log)
	}
	for _, method := range []struct {
		name string
		call qjs.Func
	}{
		{"dir", c.dir}, {"table", c.table}, {"assert", c.assert}, {"trace", c.stack},
		{"group", c.group}, {"groupCollapsed", c.group}, {"groupEnd", c.groupEnd},
		{"count", c.count}, {"countReset", c.countReset},
		{"time", c.time}, {"timeLog", c.timeLog}, {"timeEnd", c.timeEnd},
		// Node's does nothing either, when its output is no terminal.
		{"clear", func(qjs.Args) qjs.Value { return qjs.Undefined }},
	} {
		s.define(object, method.name, method.call)
	}
	s.vm.Set(s.vm.Global(), "console", object)
}

func (c *console) print(text string) qjs.Value {
	room := MaxOutput - c.printed
	var lines strings.Builder
	for line := range strings.Lines(text + "\n") {
		if lines.WriteString(c.indent + line); lines.Len() > room {
			c.out.send(report{Output: clip.Head(lines.String(), room)})
			c.end(&Failure{Kind: FailOutput, Line: c.position().Line})
		}
	}
	c.printed += lines.Len()
	c.out.send(report{Output: lines.String()})
	return qjs.Undefined
}

// printArgs prints the arguments between two pieces of text.
func (c *console) printArgs(before string, args qjs.Args, after string) qjs.Value {
	text, ok := c.format.Format(args)
	if !ok {
		return qjs.Exception
	}
	return c.print(before + text + after)
}

// lead returns text with a separator, if any arguments are to follow it.
func lead(text, separator string, args qjs.Args) string {
	if len(args) == 0 {
		return text
	}
	return text + separator
}

func (c *console) log(args qjs.Args) qjs.Value { return c.printArgs("", args, "") }

func (c *console) dir(args qjs.Args) qjs.Value {
	const deepest = 1000
	depth := inspect.DefaultDepth
	switch asked := c.vm.Peek(args.At(1), c.vm.Atom("depth")); {
	case asked.Type() == qjs.TypeNull:
		depth = deepest
	case asked.Number() >= 0:
		depth = int(min(asked.Number(), deepest))
	}
	return c.print(inspect.Full(c.vm, args.At(0), depth))
}

func (c *console) table(args qjs.Args) qjs.Value {
	if args.At(0).Type() != qjs.TypeObject {
		return c.log(args[:min(1, len(args))])
	}
	return c.print(inspect.Table(c.vm, args[0], args.At(1)))
}

func (c *console) assert(args qjs.Args) qjs.Value {
	if c.vm.Truthy(args.At(0)) {
		return qjs.Undefined
	}
	return c.printArgs(lead("Assertion failed", ": ", args.From(1)), args.From(1), "")
}

func (c *console) stack(args qjs.Args) qjs.Value {
	var calls []string
	for frame := range c.vm.Stack() {
		if at := frame.Position(); c.vm.In(frame.Function, programFile) && len(calls) < 10 {
			calls = append(calls, fmt.Sprintf("\n    at %s (%s:%d:%d)", c.nameOf(frame.Function), programFile, at.Line, at.Column))
		}
	}
	return c.printArgs(lead("Trace", ": ", args), args, strings.Join(calls, ""))
}

func (c *console) group(args qjs.Args) qjs.Value {
	result := qjs.Undefined
	if len(args) > 0 {
		result = c.log(args)
	}
	if len(c.indent) < MaxOutput {
		c.indent += "  "
	}
	return result
}

func (c *console) groupEnd(qjs.Args) qjs.Value {
	c.indent = strings.TrimPrefix(c.indent, "  ")
	return qjs.Undefined
}

func (c *console) label(args qjs.Args) string {
	switch args.At(0).Type() {
	case qjs.TypeUndefined:
		return "default"
	case qjs.TypeString:
		return args[0].Text(maxMessage)
	}
	return inspect.Brief(c.vm, args[0])
}

func (c *console) count(args qjs.Args) qjs.Value {
	label := c.label(args)
	c.counts[label]++
	return c.print(label + ": " + strconv.Itoa(c.counts[label]))
}

func (c *console) countReset(args qjs.Args) qjs.Value {
	delete(c.counts, c.label(args))
	return qjs.Undefined
}

func (c *console) time(args qjs.Args) qjs.Value {
	// These live outside the engine's heap, so its limit would not stop them.
	if len(c.started) == MaxTimers {
		c.end(&Failure{Kind: FailTimers, Line: c.position().Line})
	}
	c.started[c.label(args)] = c.clock.elapsed()
	return qjs.Undefined
}

func (c *console) timeLog(args qjs.Args) qjs.Value {
	label := c.label(args)
	started, ok := c.started[label]
	if !ok {
		return c.print(fmt.Sprintf("Warning: No such label '%s': call console.time with it first", label))
	}
	ms := c.clock.elapsed() - started
	took := fmt.Sprintf("%.3fms", ms)
	if ms >= 1000 {
		took = fmt.Sprintf("%.3fs", ms/1000)
	}
	return c.printArgs(lead(label+": "+took, " ", args.From(1)), args.From(1), "")
}

func (c *console) timeEnd(args qjs.Args) qjs.Value {
	defer delete(c.started, c.label(args))
	return c.timeLog(args[:min(1, len(args))])
}
