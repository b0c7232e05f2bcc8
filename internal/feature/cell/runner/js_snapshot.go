package runner

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"glassbox/internal/feature/cell/instrument"
	"glassbox/internal/feature/cell/qjs"
)

const (
	programName   = "(program)"
	anonymousName = "(anonymous)"
)

func (s *script) nameOf(function qjs.Value) string {
	switch name := s.vm.Name(function); name {
	case "<eval>":
		return programName
	case "":
		return anonymousName
	default:
		return name
	}
}

// subject names a function at the start of a sentence.
func (s *script) subject(function qjs.Value) string {
	switch name := s.nameOf(function); name {
	case programName:
		return "The program"
	case anonymousName:
		return fmt.Sprintf("The function on line %d", function.Start().Line)
	default:
		return name
	}
}

// object names a function inside a label.
func (s *script) object(function qjs.Value) string {
	switch name := s.nameOf(function); {
	case name == programName:
		return "the program"
	case name != anonymousName:
		return name
	case s.lineOf(function) > 0:
		return fmt.Sprintf("function on line %d", s.lineOf(function))
	}
	return "settle a promise"
}

// captured returns a probe's variables by name.
func captured(seen sight) map[qjs.Atom]qjs.Variable {
	variables := map[qjs.Atom]qjs.Variable{}
	for name, variable := range seen.capture.Captured() {
		variables[name] = variable
	}
	return variables
}

// variables reads the names of one scope. It takes them from unread, so that an
// outer scope does not show the inner variable that hides its own.
func (t *tracer) variables(scope *instrument.Scope, unread map[qjs.Atom]qjs.Variable) (indexes []int) {
	for i, name := range scope.Names {
		if len(indexes) == maxVariables {
			return append(indexes, t.book.variables.index(TraceVariable{Name: "…", Value: fmt.Sprintf("%d more", len(scope.Names)-i)}))
		}
		variable, ok := unread[t.vm.Atom(name)]
		if !ok {
			continue
		}
		delete(unread, t.vm.Atom(name))
		indexes = append(indexes, t.variable(name, t.vm.Read(variable)))
	}
	return indexes
}

func (t *tracer) variable(name string, value qjs.Value) int {
	entry := TraceVariable{Name: name, Unset: value.Type() == qjs.TypeUnset}
	if !entry.Unset {
		entry.Value = t.book.brief(t.vm, value)
	}
	if value.Type() == qjs.TypeObject && !t.vm.IsFunction(value) {
		entry.Object = t.book.number(value)
	}
	return t.book.variables.index(entry)
}

// globalProperties gives the global object's properties that hold a value, oldest first.
func (t *tracer) globalProperties(limit int) iter.Seq2[qjs.Atom, qjs.Property] {
	return func(yield func(qjs.Atom, qjs.Property) bool) {
		keys, _ := t.vm.Keys(t.vm.Global(), limit)
		for _, key := range keys {
			property, ok := t.vm.Own(t.vm.Global(), key)
			if ok && !property.Get && !property.Set && t.vm.Key(key).Type() == qjs.TypeString && !yield(key, property) {
				return
			}
		}
	}
}

// undeclared reads the globals that the program made by assigning to them, as y = 7 does with no let.
func (t *tracer) undeclared(declared *instrument.Scope) (indexes []int) {
	if len(declared.Names) > maxVariables {
		return nil
	}
	for key, property := range t.globalProperties(len(t.provided) + maxVariables + 1) {
		name := t.vm.Key(key).Text(maxMessage)
		if before, ok := t.provided[key]; ok && before == property.Value || slices.Contains(declared.Names, name) {
			continue
		}
		if len(declared.Names)+len(indexes) == maxVariables {
			return append(indexes, t.book.variables.index(TraceVariable{Name: "…", Value: "more"}))
		}
		indexes = append(indexes, t.variable(name, property.Value))
	}
	return indexes
}

// scopes returns what a probe can see, innermost first.
func (t *tracer) scopes(seen sight) (indexes []int) {
	unread, own := captured(seen), seen.site.Scope.Function
	for scope := seen.site.Scope; scope != nil; scope = scope.Parent {
		entry := TraceScope{Kind: ScopeClosure}
		switch {
		case scope.Parent == nil:
			entry.Kind, unread = ScopeGlobal, captured(t.globals)
		case scope == own:
			entry.Kind = ScopeLocal
		case scope.Function == own:
			entry.Kind = ScopeBlock
		}
		if scope.Function != nil {
			entry.Name = scope.Function.Name
		}
		if entry.Variables = t.variables(scope, unread); scope.Parent == nil {
			entry.Variables = append(entry.Variables, t.undeclared(scope)...)
		}
		if len(entry.Variables) > 0 {
			indexes = append(indexes, t.book.scopes.index(entry))
		}
	}
	return indexes
}

// locals returns a call's own variables, outermost first.
func (t *tracer) locals(seen sight) (indexes []int) {
	unread, own := captured(seen), seen.site.Scope.Function
	for scope := seen.site.Scope; scope.Parent != nil && scope.Function == own; scope = scope.Parent {
		indexes = append(t.variables(scope, unread), indexes...)
	}
	return indexes
}

// addStack reads the engine's own stack, so it shows built-ins such as map between the program's calls.
func (t *tracer) addStack(step *TraceStep) {
	for frame := range t.vm.Stack() {
		// A step that is recorded inside prompt stands at the program's call of it.
		if frame.Function == t.probe || len(step.Stack) == 0 && !t.vm.In(frame.Function, programFile) {
			continue
		}
		if len(step.Stack) == maxFrames {
			step.MoreFrames++
			continue
		}
		entry := TraceFrame{Name: t.nameOf(frame.Function)}
		if t.vm.In(frame.Function, programFile) {
			if entry.Line = frame.Position().Line; len(step.Stack) == 0 && step.Line > 0 {
				entry.Line = step.Line
			}
			if seen, ok := t.calls[frame.ID]; ok {
				entry.Variables = t.locals(seen)
			}
		} else if entry.Name == anonymousName {
			continue
		}
		step.Stack = append(step.Stack, t.book.frames.index(entry))
	}
}

func (t *tracer) addQueues(step *TraceStep) {
	// The microtask that is about to run has left its queue.
	taken := 0
	if step.Event == EventMicrotask {
		taken = 1
	}
	jobs, more := t.vm.Jobs(maxTasks + taken)
	for _, job := range jobs[taken:] {
		step.Microtasks = append(step.Microtasks, t.book.tasks.index(t.microtask(job)))
	}
	for _, entry := range t.timers.waiting[:min(maxTasks, len(t.timers.waiting))] {
		step.Timers = append(step.Timers, t.book.tasks.index(t.timerTask(entry)))
	}
	step.MoreMicrotasks, step.MoreTimers = more, len(t.timers.waiting)-len(step.Timers)
}

func (t *tracer) microtask(job qjs.Job) TraceTask {
	f := job.Function
	task := TraceTask{ID: job.Number, Line: t.lineOf(f)}
	carried := f.Bound()
	switch {
	case job.Kind == qjs.JobAwait:
		task.Label, task.Line = "await: resume "+t.object(f), cmp.Or(t.awaits[job.Paused.ID], job.Paused.Position().Line)
	case job.Kind == qjs.JobCallback:
		task.Label = "queueMicrotask: " + t.object(f)
	case job.Kind == qjs.JobAdopt:
		task.Label = "link a promise to the one it was resolved with"
	case job.Kind == qjs.JobOther:
		task.Label = "the engine's own work"
	case !t.vm.IsFunction(f) && job.Kind == qjs.JobCatch:
		task.Label = "pass an error down the chain"
	case !t.vm.IsFunction(f):
		task.Label = "pass a value down the chain"
	case slices.ContainsFunc(carried, qjs.Value.IsGenerator):
		task.Label = "await: resume an async generator"
	// Promise.prototype.finally wraps its callback with the constructor. Promise.all and its kin carry five values.
	case len(carried) == 2 && t.lineOf(carried[1]) > 0:
		task.Label, task.Line = "finally: "+t.object(carried[1]), t.lineOf(carried[1])
	case len(carried) == 5:
		task.Label = "collect one of several promises' results"
	case job.Kind == qjs.JobCatch:
		task.Label = "catch: " + t.object(f)
	default:
		task.Label = "then: " + t.object(f)
	}
	return task
}

func (t *tracer) timerTask(entry *timer) TraceTask {
	kind := "setTimeout: "
	if entry.every > 0 {
		kind = "setInterval: "
	}
	return TraceTask{ID: entry.id, Label: kind + t.object(entry.call[0]), Line: t.lineOf(entry.call[0]), DueMs: entry.due}
}
