package runner

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/lazy"
	"glassbox/internal/feature/cell/inspect"
	"glassbox/internal/feature/cell/qjs"
)

// programFile is the program's name in an error's stack.
const programFile = "cell.js"

// script is a run of JavaScript, inside the child.
type script struct {
	vm       *qjs.VM
	out      *reporter
	source   string
	deadline time.Time
	clock    clock
	timers   timers
	// tracer is nil in a run without a trace.
	tracer *tracer
	// main is the promise of the top level's end.
	main qjs.Value
	// unhandled numbers the rejected promises that have no handler yet, in order.
	unhandled  map[qjs.Value]int
	rejections int
}

// runJavaScript ends the process.
func runJavaScript(j job, out *reporter, replies <-chan []byte) {
	// An editor starts a line at a lone carriage return, and the engine does not.
	source := strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(j.Code)
	s := &script{out: out, source: source, unhandled: map[qjs.Value]int{}}
	s.clock = clock{start: time.Now(), epoch: j.StartMs, tape: tape{readings: j.Clock}, taped: j.MayAsk}
	s.deadline = s.clock.start.Add(time.Duration(j.TimeMs) * time.Millisecond)
	s.vm = qjs.New(MaxHeap, qjs.Hooks{Poll: s.poll, OutOfMemory: s.outOfMemory, Rejection: s.rejection, Reword: s.reword})
	s.installConsole()
	s.installTimers()
	s.installGlobals()
	s.installWorld(j, replies)
	s.vm.Seed(j.Seed)

	program := s.vm.Compile(source, programFile)
	if program.Thrown() {
		s.failSyntax(s.vm.Catch())
	}
	if j.Trace {
		program = s.trace(program)
	}
	s.main = s.vm.Run(program)
	s.check(s.main)
	s.loop()
}

// loop is the event loop: all microtasks, then one timer, and again.
func (s *script) loop() {
	for {
		switch {
		case s.vm.HasJob():
			s.tracer.beforeMicrotask()
			s.check(s.vm.RunJob())
		case len(s.unhandled) > 0:
			s.failRejection()
		case len(s.timers.waiting) > 0:
			s.runTimer()
		default:
			if state, _ := s.vm.Promise(s.main); state == qjs.Pending {
				s.end(&Failure{Kind: FailStuck, Line: s.tracer.awaitingLine()})
			}
			s.end(nil)
		}
	}
}

// check ends the run if the task that gave this result threw, or if the top level has.
func (s *script) check(result qjs.Value) {
	if result.Thrown() {
		s.fail(FailException, s.vm.Catch())
	}
	s.vm.Scope(func() {
		if state, reason := s.vm.Promise(s.main); state == qjs.Rejected {
			s.fail(FailException, reason)
		}
	})
}

func (s *script) end(failure *Failure) {
	s.tracer.end()
	s.out.exit(report{Error: failure})
}

func (s *script) rejection(promise qjs.Value, handled bool) {
	if _, known := s.unhandled[promise]; known && handled {
		delete(s.unhandled, promise)
		s.vm.Release(promise)
	} else if !known && !handled {
		s.rejections++
		s.unhandled[s.vm.Hold(promise)] = s.rejections
	}
}

func (s *script) failRejection() {
	var first qjs.Value
	earliest := s.rejections
	for promise, n := range s.unhandled {
		if n <= earliest {
			first, earliest = promise, n
		}
	}
	_, reason := s.vm.Promise(first)
	s.fail(FailRejection, reason)
}

var stackLine = lazy.Regexp(`(?m)^    at .*\b` + regexp.QuoteMeta(programFile) + `:(\d+)`)

// fail ends the run with what was thrown.
func (s *script) fail(kind FailureKind, thrown qjs.Value) {
	failure := &Failure{Kind: kind}
	if thrown.Class() == qjs.ClassError {
		failure.Message = inspect.Heading(s.vm, thrown)
		if m := stackLine().FindStringSubmatch(s.vm.Peek(thrown, s.vm.Atom("stack")).Text(2 * MaxOutput)); m != nil {
			failure.Line, _ = strconv.Atoi(m[1])
		}
	} else {
		failure.Message, failure.Line = "Uncaught "+inspect.Brief(s.vm, thrown), s.tracer.thrownAt(thrown)
	}
	switch failure.Message {
	case "RangeError: " + tooDeep:
		failure.Kind = FailRecursion
	case "RangeError: " + tooLong:
		failure.Kind = FailMemory
	}
	failure.Message = clip.Bytes(failure.Message, maxMessage)
	s.end(failure)
}

func (s *script) failSyntax(thrown qjs.Value) {
	failure := &Failure{Kind: FailSyntax, Message: inspect.Heading(s.vm, thrown)}
	if line := s.vm.Peek(thrown, s.vm.Atom("lineNumber")).Number(); line > 0 {
		// What is missing at the end is missing from the last line that has anything on it.
		failure.Line = min(int(line), strings.Count(strings.TrimRight(s.source, " \t\r\n"), "\n")+1)
	}
	s.end(failure)
}

// position returns where the program's innermost call last called out, or threw.
func (s *script) position() qjs.Position {
	for frame := range s.vm.Stack() {
		if s.vm.In(frame.Function, programFile) {
			return frame.Position()
		}
	}
	return qjs.Position{}
}

// outOfMemory records no last step, since reading values can take memory.
func (s *script) outOfMemory() {
	s.out.exit(report{Error: &Failure{Kind: FailMemory, Line: s.position().Line}})
}

func (s *script) poll() {
	if time.Now().Before(s.deadline) {
		return
	}
	for frame := range s.vm.Stack() {
		if frame.Function.IsBuiltIn() && slices.Contains(matchers, s.vm.Name(frame.Function)) {
			s.out.exit(report{Error: &Failure{Kind: FailTime, Line: s.position().Line}, Doing: matching})
		}
		break
	}
	// The engine does not know its line inside a loop, but the next probe will.
	if !s.tracer.stopAtNextLine() {
		s.outOfTime(0)
	}
}

func (s *script) outOfTime(line int) {
	last, running := report{Error: &Failure{Kind: FailTime, Line: line}}, map[qjs.Value]bool{}
	for frame := range s.vm.Stack() {
		if running[frame.Function] {
			last.Doing = recursing
		}
		running[frame.Function] = s.vm.In(frame.Function, programFile)
	}
	s.out.exit(last)
}

// matchers are the built-ins in which a regular expression runs.
var matchers = []string{"exec", "test", "[Symbol.replace]", "[Symbol.match]", "[Symbol.search]", "[Symbol.split]"}
