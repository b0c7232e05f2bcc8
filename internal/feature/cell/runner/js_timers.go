package runner

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"time"

	"glassbox/internal/feature/cell/qjs"
)

// MaxTimers is how many timers may fire in one run, and how many may wait at once.
const MaxTimers = 10000

// clock is virtual: it jumps to each timer, so that waiting takes no time and every run is alike.
type clock struct {
	start time.Time
	// epoch is the date at which the program first began, in Unix milliseconds.
	epoch, ms int64
	// reads counts the looks at the date since the clock last jumped.
	reads int
	// recording is the real time that has gone into the trace.
	recording time.Duration
	// tape holds the readings of real work, if they are taped. ahead is how far those are ahead of this process's.
	tape  tape
	taped bool
	ahead int64
}

// now is Date.now. A program that keeps asking is waiting for time to pass, so then it does.
func (c *clock) now() int64 {
	const patientReads = 100
	if c.reads++; c.reads > patientReads {
		c.ms++
	}
	return c.epoch + c.ms
}

// elapsed is performance.now. It includes real work, since timing code is what it is for.
func (c *clock) elapsed() float64 {
	work := c.work()
	if c.taped {
		work = c.tape.read(work)
	}
	return float64(c.ms) + float64(work)/1000
}

func (c *clock) work() int64 { return (time.Since(c.start) - c.recording).Microseconds() + c.ahead }

// settle is called at a question. It has the work go on from where it stood when that was first asked.
func (c *clock) settle() {
	work := c.work()
	c.ahead += c.tape.read(work) - work
}

type timer struct {
	id, turn int
	due      int64
	// every is the period of an interval, and 0 for a timeout.
	every int64
	// call is the function and its arguments.
	call []qjs.Value
}

type timers struct {
	// waiting is in the order of firing.
	waiting []*timer
	// running is cleared if its own callback cancels it.
	running           *timer
	ids, turns, fired int
}

func (t *timers) schedule(entry *timer) {
	t.turns++
	entry.turn = t.turns
	i, _ := slices.BinarySearchFunc(t.waiting, entry, func(a, b *timer) int {
		return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.turn, b.turn))
	})
	t.waiting = slices.Insert(t.waiting, i, entry)
}

const needsFunction = `The "callback" argument must be of type function. Pass the function itself, without calling it.`

func (s *script) installTimers() {
	vm, t := s.vm, &s.timers
	toNumber := vm.Peek(vm.Global(), vm.Atom("Number"))
	set := func(repeats bool) qjs.Func {
		return func(args qjs.Args) qjs.Value {
			if !vm.IsFunction(args.At(0)) {
				return vm.ThrowTypeError(needsFunction)
			}
			asked := vm.Call(toNumber, args.At(1))
			if asked.Thrown() {
				return asked
			}
			if len(t.waiting) == MaxTimers {
				s.end(&Failure{Kind: FailTimers, Line: s.position().Line})
			}
			// As in Node, no delay is shorter than 1 ms, and one out of range is that too.
			delay := int64(1)
			if ms := asked.Number(); ms >= 1 && ms <= math.MaxInt32 {
				delay = int64(ms)
			}
			t.ids++
			entry := &timer{id: t.ids, due: s.clock.ms + delay, call: append([]qjs.Value{args[0]}, args.From(2)...)}
			for _, v := range entry.call {
				vm.Hold(v)
			}
			if repeats {
				entry.every = delay
			}
			t.schedule(entry)
			return qjs.NewNumber(float64(entry.id))
		}
	}
	cancel := func(args qjs.Args) qjs.Value {
		named := func(entry *timer) bool { return entry != nil && float64(entry.id) == args.At(0).Number() }
		if named(t.running) {
			t.running = nil
		} else if i := slices.IndexFunc(t.waiting, named); i >= 0 {
			s.drop(t.waiting[i])
			t.waiting = slices.Delete(t.waiting, i, i+1)
		}
		return qjs.Undefined
	}
	s.define(vm.Global(), "setTimeout", set(false))
	s.define(vm.Global(), "setInterval", set(true))
	s.define(vm.Global(), "clearTimeout", cancel)
	s.define(vm.Global(), "clearInterval", cancel)
	s.define(vm.Global(), "queueMicrotask", func(args qjs.Args) qjs.Value {
		if !vm.IsFunction(args.At(0)) {
			return vm.ThrowTypeError(needsFunction)
		}
		vm.Enqueue(args[0])
		return qjs.Undefined
	})
}

func (s *script) define(object qjs.Value, name string, f qjs.Func) {
	s.vm.Set(object, name, s.vm.NewFunc(name, f))
}

func (s *script) drop(entry *timer) {
	for _, v := range entry.call {
		s.vm.Release(v)
	}
}

func (s *script) runTimer() {
	t := &s.timers
	entry := t.waiting[0]
	if t.fired++; t.fired > MaxTimers {
		s.end(&Failure{Kind: FailTimers, Line: s.lineOf(entry.call[0])})
	}
	s.tracer.idle()
	t.waiting, t.running = t.waiting[1:], entry
	s.clock.ms, s.clock.reads = max(s.clock.ms, entry.due), 0
	started := s.clock.ms
	s.tracer.beforeTimer(entry)
	s.vm.Scope(func() { s.check(s.vm.Call(entry.call[0], entry.call[1:]...)) })
	if entry.every > 0 && t.running != nil {
		entry.due = started + entry.every
		t.schedule(entry)
	} else {
		s.drop(entry)
	}
	t.running = nil
}

// lineOf returns where a function of the program's starts, and 0 for any other.
func (s *script) lineOf(f qjs.Value) int {
	if !s.vm.In(f, programFile) {
		return 0
	}
	return f.Start().Line
}

//go:embed js_globals.js
var globalsSource string

func (s *script) installGlobals() {
	vm := s.vm
	performance := vm.NewObject()
	s.define(performance, "now", func(qjs.Args) qjs.Value { return qjs.NewNumber(s.clock.elapsed()) })
	vm.Set(vm.Global(), "performance", performance)
	now := vm.NewFunc("now", func(qjs.Args) qjs.Value { return qjs.NewNumber(float64(s.clock.now())) })
	if vm.Call(vm.Eval(globalsSource, "built-in"), now).Thrown() {
		s.fail(FailCrash, vm.Catch())
	}
}
