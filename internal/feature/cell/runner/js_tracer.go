package runner

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"math"
	"time"

	"glassbox/internal/feature/cell/inspect"
	"glassbox/internal/feature/cell/instrument"
	"glassbox/internal/feature/cell/qjs"
)

// tracer turns probes and turns of the event loop into steps. Its methods do nothing on a nil one.
type tracer struct {
	*script
	sites []instrument.Site
	// probe is the function that probes call, and probeVariable where they find it.
	probe         qjs.Value
	probeVariable qjs.Variable
	// globals is what the first probe captured.
	globals sight
	// provided is what the global object held before the program began.
	provided map[qjs.Atom]qjs.Value
	// calls holds the latest probe of each running call.
	calls map[uintptr]sight
	// awaits holds the line of each call that has paused. The engine knows only where it last called out.
	awaits map[uintptr]int
	book   book
	// cut is set once recording has stopped.
	cut bool
	// expired is set once time is up and the next probe is to say where.
	expired bool
	// ran is set if any of the program's code has run since the last idle step.
	ran bool
	// thrown is what the latest throw statement threw. It is only ever compared.
	thrown                qjs.Value
	thrownLine, awaitLine int
}

// sight is what a probe could see.
type sight struct {
	function qjs.Value
	site     instrument.Site
	capture  qjs.Value
}

// trace returns the program with probes in it, or as it was if that cannot be done.
func (s *script) trace(plain qjs.Value) qjs.Value {
	// No program can shadow or replace a name that it cannot know.
	secret := "$" + rand.Text()[:10]
	names := instrument.Names{Probe: secret + "p", Temp: secret + "t"}
	program, err := instrument.Instrument(s.source, names)
	var probed qjs.Value
	if err == nil {
		if probed = s.vm.Compile(program.Code, programFile); probed.Thrown() {
			s.vm.Catch()
			err = instrument.ErrSyntax
		}
	}
	if err != nil {
		s.out.send(report{Untraced: fmt.Sprintf("This program ran without a trace, because %v.", err)})
		return plain
	}
	s.vm.Restore(probed, program)

	t := &tracer{script: s, sites: program.Sites, awaits: map[uintptr]int{}, book: newBook()}
	t.probe = s.vm.NewFunc("", t.onProbe)
	// Declared with let, the two are no properties of globalThis.
	for _, variable := range s.vm.Eval(fmt.Sprintf("let %s, %s; () => %[1]s", names.Probe, names.Temp), "built-in").Captured() {
		t.probeVariable = variable
	}
	s.vm.Write(t.probeVariable, t.probe)
	t.provided = map[qjs.Atom]qjs.Value{}
	for key, property := range t.globalProperties(math.MaxInt) {
		t.provided[key] = s.vm.Hold(property.Value)
	}
	s.tracer = t
	return probed
}

func (t *tracer) recording() bool { return t != nil && !t.cut && t.globals.site.Scope != nil }

func (t *tracer) onProbe(args qjs.Args) qjs.Value {
	site := t.sites[int(args[0].Number())]
	switch {
	case t.expired:
		t.outOfTime(site.Line)
	case site.Kind == instrument.Start:
		t.globals = sight{site: site, capture: t.vm.Hold(args[1])}
	case t.recording():
		t.ran = true
		t.record(func(step *TraceStep) {
			seen := t.follow(site, args[1])
			step.Line = site.Line
			step.Event, step.Note = t.describe(seen, args.From(2))
			step.Scopes = t.scopes(seen)
		})
	}
	return qjs.Undefined
}

// follow notes a probe against the call that it is in, and forgets the calls that have left the stack.
func (t *tracer) follow(site instrument.Site, capture qjs.Value) (seen sight) {
	running := make(map[uintptr]sight, len(t.calls)+1)
	for frame := range t.vm.Stack() {
		if len(running) == 0 && frame.Function != t.probe {
			seen = sight{frame.Function, site, t.vm.Hold(capture)}
			running[frame.ID] = seen
			if delete(t.awaits, frame.ID); site.Kind == instrument.Await {
				t.awaits[frame.ID] = site.Line
			}
		} else if old, ok := t.calls[frame.ID]; ok && old.function == frame.Function {
			running[frame.ID] = old
			delete(t.calls, frame.ID)
		}
	}
	t.forget()
	t.calls = running
	return seen
}

func (t *tracer) forget() {
	for _, gone := range t.calls {
		t.vm.Release(gone.capture)
	}
	t.calls = nil
}

func (t *tracer) describe(seen sight, passed qjs.Args) (TraceEvent, string) {
	name, value := t.subject(seen.function), ""
	if len(passed) > 0 && seen.site.Kind != instrument.Resume {
		value = " " + inspect.Brief(t.vm, passed[0])
	}
	switch seen.site.Kind {
	case instrument.Call:
		return EventCall, name + " starts"
	case instrument.Return:
		return EventReturn, name + " returns" + value
	case instrument.End:
		return EventReturn, name + " ends"
	case instrument.Throw:
		t.thrown, t.thrownLine = passed[0], seen.site.Line
		return EventThrow, name + " throws" + value
	case instrument.Catch:
		return EventThrow, name + " catches" + cmp.Or(value, " an error")
	case instrument.Await:
		if seen.site.Scope.Function == nil {
			t.awaitLine = seen.site.Line
		}
		return EventPause, name + " pauses to await" + value
	case instrument.Yield:
		return EventPause, name + " pauses and yields" + value
	case instrument.Resume:
		if passed[0].Type() == qjs.TypeUndefined {
			return EventResume, name + " resumes"
		}
		return EventResume, name + " resumes with " + inspect.Brief(t.vm, passed[0])
	}
	return EventLine, ""
}

// record adds a step, to which fill gives what only its caller knows.
func (t *tracer) record(fill func(*TraceStep)) {
	if t.book.full() {
		t.cut = true
		t.vm.Write(t.probeVariable, qjs.Undefined)
		t.forget()
		t.out.send(report{Cut: true})
		return
	}
	began := time.Now()
	t.vm.Scope(func() {
		step := TraceStep{ClockMs: t.clock.ms}
		fill(&step)
		t.addStack(&step)
		t.addQueues(&step)
		t.book.send(t.out, step)
	})
	t.clock.recording += time.Since(began)
}

// between records a step of the event loop's own, when only the globals are in sight.
func (t *tracer) between(event TraceEvent, describe func() (note string, line int)) {
	if !t.recording() {
		return
	}
	t.record(func(step *TraceStep) {
		step.Event, step.Scopes = event, t.scopes(t.globals)
		step.Note, step.Line = describe()
	})
}

// idle shows the queues as the program's code has left them.
func (t *tracer) idle() {
	if !t.recording() || !t.ran {
		return
	}
	t.ran = false
	t.forget()
	t.between(EventIdle, func() (string, int) {
		if t.vm.HasJob() {
			return "The stack is empty, so the first microtask is next", 0
		}
		return "The stack is empty and no microtask waits, so the first timer is next", 0
	})
}

func (t *tracer) beforeMicrotask() {
	t.idle()
	t.between(EventMicrotask, func() (string, int) {
		jobs, _ := t.vm.Jobs(1)
		task := t.microtask(jobs[0])
		return "A microtask runs (" + task.Label + ")", task.Line
	})
}

func (t *tracer) beforeTimer(entry *timer) {
	t.between(EventTimer, func() (string, int) {
		task := t.timerTask(entry)
		return "A timer fires (" + task.Label + ")", task.Line
	})
}

func (t *tracer) end() {
	t.between(EventEnd, func() (string, int) { return "", 0 })
}

// stopAtNextLine has the next probe end the run. It reports false if none can be expected.
func (t *tracer) stopAtNextLine() bool {
	if t == nil || t.expired {
		return false
	}
	t.expired = true
	t.vm.Write(t.probeVariable, t.probe)
	return true
}

// thrownAt returns the line that threw v, for a value that is no Error and so does not know.
func (t *tracer) thrownAt(v qjs.Value) int {
	if !t.recording() || t.thrown != v {
		return 0
	}
	return t.thrownLine
}

// awaitingLine returns the top level's latest await.
func (t *tracer) awaitingLine() int {
	if !t.recording() {
		return 0
	}
	return t.awaitLine
}
