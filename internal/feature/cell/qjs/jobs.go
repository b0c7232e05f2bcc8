package qjs

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// JobKind says why a microtask was queued.
type JobKind int

// The kinds of microtask.
const (
	// JobOther is the engine's own bookkeeping.
	JobOther JobKind = iota
	// JobCallback came from Enqueue.
	JobCallback
	// JobThen and JobCatch react to a promise. Function is no object if nothing handles that outcome.
	JobThen
	JobCatch
	// JobAwait resumes the call in Paused.
	JobAwait
	// JobAdopt makes a promise follow the promise or thenable it was resolved with.
	JobAdopt
)

// Job is an entry of the microtask queue. It is valid until it runs.
type Job struct {
	// Number counts the run's jobs from 1, in the order they run.
	Number   int
	Kind     JobKind
	Function Value
	Paused   Frame
}

// jobQueue mirrors the front of the engine's list, so that a long queue is walked once.
type jobQueue struct {
	done int
	seen []uintptr
}

// Jobs returns the first microtasks in the queue, and counts the rest.
func (vm *VM) Jobs(limit int) (jobs []Job, more int) {
	q := &vm.jobs
	head := vm.rt + unsafe.Offsetof(lib.TJSRuntime{}.Fjob_list)
	last := head
	if len(q.seen) > 0 {
		last = q.seen[len(q.seen)-1]
	}
	for p := at[lib.Tlist_head](last).Fnext; p != head; p = at[lib.Tlist_head](p).Fnext {
		q.seen = append(q.seen, p)
	}
	for i, p := range q.seen[:min(limit, len(q.seen))] {
		job := readJob(p)
		job.Number = q.done + i + 1
		jobs = append(jobs, job)
	}
	return jobs, len(q.seen) - len(jobs)
}

// readJob tells the engine's jobs apart by their arguments, since it does not export their functions.
func readJob(p uintptr) Job {
	entry := at[lib.TJSJobEntry](p)
	args := sliceAt[Value](p+unsafe.Sizeof(*entry), int(entry.Fargc))
	switch {
	case entry.Fjob_func == pointerTo(onJob):
		return Job{Kind: JobCallback, Function: args[0]}
	case len(args) == 3:
		return Job{Kind: JobAdopt, Function: args[2]}
	case len(args) != 5 || args[3].Type() != TypeBoolean:
		return Job{Function: Undefined}
	}
	handler, rejected := args[2], int32(args[3].bits) != 0
	switch id := handler.classID(); {
	case id == lib.EJS_CLASS_ASYNC_FUNCTION_RESOLVE || id == lib.EJS_CLASS_ASYNC_FUNCTION_REJECT:
		frame := &opaque[lib.TJSAsyncFunctionState](handler).Fframe
		paused := frameOf(uintptr(unsafe.Pointer(frame)), frame)
		return Job{Kind: JobAwait, Function: paused.Function, Paused: paused}
	case rejected:
		return Job{Kind: JobCatch, Function: handler}
	}
	return Job{Kind: JobThen, Function: handler}
}

// Bound returns the values that a built-in closure carries, such as the
// callback inside the handler that Promise.prototype.finally makes.
func (f Value) Bound() []Value {
	if f.classID() != lib.EJS_CLASS_C_FUNCTION_DATA {
		return nil
	}
	record := opaque[lib.TJSCFunctionDataRecord](f)
	return sliceAt[Value](f.object().Fu.Fopaque+unsafe.Sizeof(*record), int(record.Fdata_len))
}

// IsGenerator reports whether v is the object that an async generator function returned.
func (v Value) IsGenerator() bool { return v.classID() == lib.EJS_CLASS_ASYNC_GENERATOR }

func onJob(tls *libc.TLS, ctx uintptr, _ int32, argv uintptr) lib.TJSValue {
	return lib.XJS_Call(tls, ctx, *at[lib.TJSValue](argv), Undefined.raw(), 0, 0)
}

// Enqueue adds a microtask that calls f.
func (vm *VM) Enqueue(f Value) {
	vm.withArgs([]Value{f}, func(argc int32, argv uintptr) {
		lib.XJS_EnqueueJob(vm.tls, vm.ctx, pointerTo(onJob), argc, argv)
	})
}

// HasJob reports whether a microtask is waiting.
func (vm *VM) HasJob() bool { return lib.XJS_IsJobPending(vm.tls, vm.rt) != 0 }

// RunJob runs the first microtask, and returns Undefined or Exception.
func (vm *VM) RunJob() Value {
	if vm.jobs.done++; len(vm.jobs.seen) > 0 {
		vm.jobs.seen = vm.jobs.seen[1:]
	}
	if lib.XJS_ExecutePendingJob(vm.tls, vm.rt, 0) < 0 {
		return Exception
	}
	return Undefined
}
