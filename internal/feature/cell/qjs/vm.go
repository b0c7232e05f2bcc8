// Package qjs is QuickJS with its insides showing: the call stack, the
// microtask queue, and values that can be read without running any code.
//
// It reads the engine's own structures, so it is tied to one version of
// libquickjs on 64-bit machines. The cell package's tests fail if those move.
// A process holds one VM, uses it on one goroutine, and exits to free it.
package qjs

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// maxDepth is about as many nested calls as Node allows.
const maxDepth = 11000

// Hooks are how a VM reports to its host. All are required.
type Hooks struct {
	// Poll is called every few thousand operations, also inside a regular expression.
	Poll func()
	// OutOfMemory must not return: the engine is in the middle of an operation.
	OutOfMemory func()
	// Rejection reports a promise that was rejected with no handler, and again if it gains one.
	Rejection func(promise Value, handled bool)
	// Reword may change an error that the engine is about to throw. An empty
	// class keeps the error's own; another names a standard error constructor.
	Reword func(message string) (class, reworded string)
}

// Func is a function that scripts can call. It may return Exception.
type Func func(args Args) Value

// Args are a call's arguments.
type Args []Value

// At returns an argument, or Undefined past the last.
func (a Args) At(i int) Value {
	if i < len(a) {
		return a[i]
	}
	return Undefined
}

// From returns the arguments from the ith on.
func (a Args) From(i int) Args { return a[min(i, len(a)):] }

// VM is a JavaScript engine with the standard objects and no way out.
//
// A Value that it returns stays valid until the enclosing Func or Scope ends,
// or for longer through Hold.
type VM struct {
	tls     *libc.TLS
	rt, ctx uintptr
	hooks   Hooks
	funcs   []Func
	temps   []Value
	atoms   map[string]Atom
	alloc   lib.TJSMallocFunctions
	protos  map[string]Value
	jobs    jobQueue
}

// current is how callbacks from the engine find the VM.
var current *VM

// New starts the process's VM, with at most heap bytes.
func New(heap int, hooks Hooks) *VM {
	vm := &VM{tls: libc.NewTLS(), hooks: hooks, atoms: map[string]Atom{}}
	current = vm
	vm.rt = lib.XJS_NewRuntime(vm.tls)
	vm.ctx = lib.XJS_NewContext(vm.tls, vm.rt)
	lib.XJS_SetMaxStackSize(vm.tls, vm.rt, maxDepth)
	lib.XJS_SetMemoryLimit(vm.tls, vm.rt, lib.Tsize_t(heap))
	lib.XJS_SetInterruptHandler(vm.tls, vm.rt, pointerTo(onPoll), 0)
	lib.XJS_SetHostPromiseRejectionTracker(vm.tls, vm.rt, pointerTo(onRejection), 0)
	// The engine's own report of a full heap can be caught, or be a bare null.
	allocator := &vm.runtime().Fmalloc_ctx.Fmf
	vm.alloc = *allocator
	allocator.Fjs_malloc, allocator.Fjs_realloc = pointerTo(onMalloc), pointerTo(onRealloc)
	vm.watchErrors()
	return vm
}

// Seed makes Math.random give the same numbers as it does for that seed in any other VM.
func (vm *VM) Seed(seed uint32) {
	// The multiplier is odd, so the state is never 0, and it spreads a small seed over all the bits.
	at[lib.TJSContext](vm.ctx).Frandom_state = (uint64(seed) + 1) * 0x9e3779b97f4a7c15
}

// at views the engine's memory, which the Go collector neither moves nor frees.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

func sliceAt[T any](address uintptr, n int) []T {
	if n <= 0 {
		return nil
	}
	return unsafe.Slice(at[T](address), n)
}

// pointerTo gives a top-level function as the transpiled C expects a function pointer.
func pointerTo[F any](f F) uintptr { return *(*uintptr)(unsafe.Pointer(&f)) }

func funcAt[F any](pointer uintptr) F { return *(*F)(unsafe.Pointer(&pointer)) }

func (vm *VM) runtime() *lib.TJSRuntime { return at[lib.TJSRuntime](vm.rt) }

func onPoll(*libc.TLS, uintptr, uintptr) int32 {
	current.hooks.Poll()
	return 0
}

func onRejection(_ *libc.TLS, _ uintptr, promise, _ lib.TJSValue, handled int32, _ uintptr) {
	current.hooks.Rejection(wrap(promise), handled != 0)
}

func onMalloc(tls *libc.TLS, state uintptr, size lib.Tsize_t) uintptr {
	p := funcAt[func(*libc.TLS, uintptr, lib.Tsize_t) uintptr](current.alloc.Fjs_malloc)(tls, state, size)
	if p == 0 {
		current.hooks.OutOfMemory()
	}
	return p
}

func onRealloc(tls *libc.TLS, state, old uintptr, size lib.Tsize_t) uintptr {
	p := funcAt[func(*libc.TLS, uintptr, uintptr, lib.Tsize_t) uintptr](current.alloc.Fjs_realloc)(tls, state, old, size)
	if p == 0 && size > 0 {
		current.hooks.OutOfMemory()
	}
	return p
}

func onCall(_ *libc.TLS, _ uintptr, _ lib.TJSValue, argc int32, argv uintptr, magic int32) lib.TJSValue {
	vm := current
	mark := len(vm.temps)
	result := vm.Hold(vm.funcs[magic](sliceAt[Value](argv, int(argc))))
	vm.freeFrom(mark)
	return result.raw()
}

// own takes over a reference that the engine handed out.
func (vm *VM) own(raw lib.TJSValue) Value {
	v := wrap(raw)
	if v.tag < 0 {
		vm.temps = append(vm.temps, v)
	}
	return v
}

func (vm *VM) borrow(v Value) Value { return vm.own(vm.Hold(v).raw()) }

func (vm *VM) freeFrom(mark int) {
	for _, v := range vm.temps[mark:] {
		vm.Release(v)
	}
	vm.temps = vm.temps[:mark]
}

// Scope runs f, and then lets go of the values that f obtained.
func (vm *VM) Scope(f func()) {
	mark := len(vm.temps)
	f()
	vm.freeFrom(mark)
}

// Hold keeps v valid until Release.
func (vm *VM) Hold(v Value) Value { return wrap(lib.XDupValue(vm.tls, vm.ctx, v.raw())) }

// Release undoes one Hold.
func (vm *VM) Release(v Value) { lib.XFreeValue(vm.tls, vm.ctx, v.raw()) }

// cString copies s into memory that the caller passes to vm.free.
func (vm *VM) cString(s string) uintptr {
	p := libc.Xcalloc(vm.tls, 1, libc.Tsize_t(len(s)+1))
	copy(sliceAt[byte](p, len(s)), s)
	return p
}

func (vm *VM) free(p uintptr) { libc.Xfree(vm.tls, p) }

func (vm *VM) withArgs(args []Value, f func(argc int32, argv uintptr)) {
	size := (len(args) + 1) * int(unsafe.Sizeof(Value{}))
	argv := vm.tls.Alloc(size)
	defer vm.tls.Free(size)
	copy(sliceAt[Value](argv, len(args)), args)
	f(int32(len(args)), argv)
}

func (vm *VM) eval(source, file string, flags int32) Value {
	text, name := vm.cString(source), vm.cString(file)
	defer vm.free(text)
	defer vm.free(name)
	return vm.own(lib.XJS_Eval(vm.tls, vm.ctx, text, lib.Tsize_t(len(source)), name, flags))
}

// Eval runs a script and returns its last value, or Exception.
func (vm *VM) Eval(source, file string) Value { return vm.eval(source, file, 0) }

// Compile returns a script for Run, or Exception. The script may use await at its top level.
func (vm *VM) Compile(source, file string) Value {
	return vm.eval(source, file, lib.MJS_EVAL_FLAG_ASYNC|lib.MJS_EVAL_FLAG_COMPILE_ONLY)
}

// Run starts a compiled script and returns the promise of its end, or Exception.
func (vm *VM) Run(script Value) Value {
	return vm.own(lib.XJS_EvalFunction(vm.tls, vm.ctx, vm.Hold(script).raw()))
}

// Call returns what f returns, or Exception.
func (vm *VM) Call(f Value, args ...Value) (result Value) {
	vm.withArgs(args, func(argc int32, argv uintptr) {
		result = vm.own(lib.XJS_Call(vm.tls, vm.ctx, f.raw(), Undefined.raw(), argc, argv))
	})
	return result
}

// Catch takes what was thrown, after a result of Exception.
func (vm *VM) Catch() Value { return vm.own(lib.XJS_GetException(vm.tls, vm.ctx)) }

// ThrowTypeError returns Exception, for a Func to return. The message must hold no percent sign.
func (vm *VM) ThrowTypeError(message string) Value {
	text := vm.cString(message)
	defer vm.free(text)
	return wrap(lib.XJS_ThrowTypeError(vm.tls, vm.ctx, text, 0))
}

// Global returns globalThis.
func (vm *VM) Global() Value { return vm.own(lib.XJS_GetGlobalObject(vm.tls, vm.ctx)) }

// NewObject returns {}.
func (vm *VM) NewObject() Value { return vm.own(lib.XJS_NewObject(vm.tls, vm.ctx)) }

// NewString returns s as a value.
func (vm *VM) NewString(s string) Value {
	text := vm.cString(s)
	defer vm.free(text)
	return vm.own(lib.XJS_NewStringLen(vm.tls, vm.ctx, text, lib.Tsize_t(len(s))))
}

// NewFunc returns f as a value.
func (vm *VM) NewFunc(name string, f Func) Value {
	text := vm.cString(name)
	defer vm.free(text)
	vm.funcs = append(vm.funcs, f)
	return vm.own(lib.XJS_NewCFunction2(vm.tls, vm.ctx, pointerTo(onCall), text, 0, lib.EJS_CFUNC_generic_magic, int32(len(vm.funcs)-1)))
}

// Set assigns a property.
func (vm *VM) Set(object Value, name string, v Value) {
	lib.XSetProperty(vm.tls, vm.ctx, object.raw(), lib.TJSAtom(vm.Atom(name)), vm.Hold(v).raw())
}

// Get reads a property as a script would, so it may run code and return Exception.
func (vm *VM) Get(object Value, key Atom) Value {
	return vm.own(lib.XGetProperty(vm.tls, vm.ctx, object.raw(), lib.TJSAtom(key)))
}

// ToString converts as a script would, so it may run code and return Exception.
func (vm *VM) ToString(v Value) Value { return vm.own(lib.XJS_ToString(vm.tls, vm.ctx, v.raw())) }

// Truthy reports whether v passes an if.
func (vm *VM) Truthy(v Value) bool { return lib.XJS_ToBool(vm.tls, vm.ctx, v.raw()) > 0 }

// IsFunction reports whether v can be called.
func (vm *VM) IsFunction(v Value) bool { return lib.XJS_IsFunction(vm.tls, vm.ctx, v.raw()) != 0 }
