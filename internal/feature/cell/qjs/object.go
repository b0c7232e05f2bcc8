package qjs

import (
	"iter"
	"unsafe"

	lib "modernc.org/libquickjs"
)

// Nothing in this file runs a script's code: no getter, and no trap of a proxy.

// Class is the kind of built-in that an object is, whatever its prototype says.
type Class int

// ClassOther is every object with nothing to show but its properties.
const (
	ClassNone Class = iota
	ClassOther
	ClassArray
	ClassArguments
	ClassTypedArray
	ClassArrayBuffer
	ClassError
	ClassBoxed
	ClassDate
	ClassRegExp
	ClassFunction
	ClassMap
	ClassSet
	ClassWeak
	ClassMapIterator
	ClassSetIterator
	ClassPromise
	ClassProxy
)

func (v Value) object() *lib.TJSObject { return at[lib.TJSObject](v.address()) }

func (v Value) classID() int {
	if v.Type() != TypeObject {
		return 0
	}
	return int(v.object().Fclass_id)
}

// payload views the part of an object that depends on its class.
func payload[T any](v Value) *T { return (*T)(unsafe.Pointer(&v.object().Fu)) }

// opaque views a payload that is a pointer.
func opaque[T any](v Value) *T { return at[T](v.object().Fu.Fopaque) }

// Class returns v's class, or ClassNone for a primitive.
func (v Value) Class() Class {
	id := v.classID()
	if id >= lib.EJS_CLASS_UINT8C_ARRAY && id <= lib.EJS_CLASS_FLOAT64_ARRAY {
		return ClassTypedArray
	}
	switch id {
	case 0:
		return ClassNone
	case lib.EJS_CLASS_ARRAY:
		return ClassArray
	case lib.EJS_CLASS_ARGUMENTS, lib.EJS_CLASS_MAPPED_ARGUMENTS:
		return ClassArguments
	case lib.EJS_CLASS_ARRAY_BUFFER, lib.EJS_CLASS_SHARED_ARRAY_BUFFER:
		return ClassArrayBuffer
	case lib.EJS_CLASS_ERROR:
		return ClassError
	case lib.EJS_CLASS_NUMBER, lib.EJS_CLASS_STRING, lib.EJS_CLASS_BOOLEAN, lib.EJS_CLASS_SYMBOL, lib.EJS_CLASS_BIG_INT:
		return ClassBoxed
	case lib.EJS_CLASS_DATE:
		return ClassDate
	case lib.EJS_CLASS_REGEXP:
		return ClassRegExp
	case lib.EJS_CLASS_C_FUNCTION, lib.EJS_CLASS_C_FUNCTION_DATA, lib.EJS_CLASS_BOUND_FUNCTION,
		lib.EJS_CLASS_PROMISE_RESOLVE_FUNCTION, lib.EJS_CLASS_PROMISE_REJECT_FUNCTION,
		lib.EJS_CLASS_BYTECODE_FUNCTION, lib.EJS_CLASS_GENERATOR_FUNCTION, lib.EJS_CLASS_ASYNC_FUNCTION, lib.EJS_CLASS_ASYNC_GENERATOR_FUNCTION:
		return ClassFunction
	case lib.EJS_CLASS_MAP:
		return ClassMap
	case lib.EJS_CLASS_SET:
		return ClassSet
	case lib.EJS_CLASS_WEAKMAP, lib.EJS_CLASS_WEAKSET:
		return ClassWeak
	case lib.EJS_CLASS_MAP_ITERATOR:
		return ClassMapIterator
	case lib.EJS_CLASS_SET_ITERATOR:
		return ClassSetIterator
	case lib.EJS_CLASS_PROMISE:
		return ClassPromise
	case lib.EJS_CLASS_PROXY:
		return ClassProxy
	}
	return ClassOther
}

// Target returns what is behind any proxies.
func (vm *VM) Target(v Value) Value {
	for v.Class() == ClassProxy {
		v = vm.borrow(wrap(opaque[lib.TJSProxyData](v).Ftarget))
	}
	return v
}

// Prototype returns an object's prototype, which is no object at the end of the chain.
func (vm *VM) Prototype(v Value) Value {
	if proto := at[lib.TJSShape](v.object().Fshape).Fproto; proto != 0 {
		return vm.borrow(Value{uint64(proto), lib.EJS_TAG_OBJECT})
	}
	return Undefined
}

// Keys returns up to limit of an object's enumerable keys, oldest first, and
// counts the rest. They include private members, and omit a dense array's elements.
func (vm *VM) Keys(v Value, limit int) (keys []Atom, more int) {
	const flagsShift = 26
	address := v.object().Fshape
	shape := at[lib.TJSShape](address)
	first := address + unsafe.Sizeof(*shape) + uintptr(shape.Fprop_hash_mask+1)*4
	for _, p := range sliceAt[lib.TJSShapeProperty](first, int(shape.Fprop_count)) {
		switch {
		case p.Fatom == 0 || p.F__ccgo0>>flagsShift&lib.MJS_PROP_ENUMERABLE == 0:
		case len(keys) == limit:
			more++
		default:
			// Holding the key's value keeps the atom alive.
			vm.Key(Atom(p.Fatom))
			keys = append(keys, Atom(p.Fatom))
		}
	}
	return keys, more
}

// Property is an object's own property.
type Property struct {
	Value      Value
	Get, Set   bool
	Enumerable bool
}

// Own returns an object's own property. A proxy has none.
func (vm *VM) Own(v Value, key Atom) (Property, bool) {
	if v.Type() != TypeObject || v.Class() == ClassProxy {
		return Property{Value: Undefined}, false
	}
	const size = int(unsafe.Sizeof(lib.TJSPropertyDescriptor{}))
	p := vm.tls.Alloc(size)
	defer vm.tls.Free(size)
	found := lib.XJS_GetOwnProperty(vm.tls, vm.ctx, p, v.raw(), lib.TJSAtom(key))
	if found < 0 {
		vm.Catch()
	}
	if found <= 0 {
		return Property{Value: Undefined}, false
	}
	d := at[lib.TJSPropertyDescriptor](p)
	return Property{
		Value:      vm.own(d.Fvalue),
		Get:        vm.own(d.Fgetter).Type() == TypeObject,
		Set:        vm.own(d.Fsetter).Type() == TypeObject,
		Enumerable: d.Fflags&lib.MJS_PROP_ENUMERABLE != 0,
	}, true
}

// Peek reads a property through the prototype chain. One with a getter is undefined.
func (vm *VM) Peek(v Value, key Atom) Value {
	for ; v.Type() == TypeObject; v = vm.Prototype(v) {
		if p, ok := vm.Own(v, key); ok {
			return p.Value
		}
	}
	return Undefined
}

const maxName = 200

// Name returns a function's name, or an error's.
func (vm *VM) Name(v Value) string { return vm.Peek(v, vm.Atom("name")).Text(maxName) }

// Length returns the length of an array, a typed array or an arguments object.
func (vm *VM) Length(v Value) int {
	if v.Class() == ClassTypedArray {
		return int(payload[struct {
			_, _  uintptr
			count uint32
		}](v).count)
	}
	if n := vm.Peek(v, vm.Atom("length")).Number(); n > 0 {
		return int(min(n, 1<<32))
	}
	return 0
}

// Unboxed returns the primitive inside a boxed value, or a date's milliseconds.
func (vm *VM) Unboxed(v Value) Value { return vm.borrow(*payload[Value](v)) }

// Bytes views an ArrayBuffer's contents until a script next runs.
func (v Value) Bytes() []byte {
	buffer := opaque[lib.TJSArrayBuffer](v)
	return sliceAt[byte](buffer.Fdata, int(buffer.Fbyte_length))
}

// RegExp returns a regular expression's pattern, as a string value, and its flags.
func (v Value) RegExp() (pattern Value, flags string) {
	re := payload[lib.TJSRegExp](v)
	if re.Fpattern == 0 || re.Fbytecode == 0 {
		return Undefined, ""
	}
	set := *at[uint16](re.Fbytecode + unsafe.Sizeof(lib.TJSString{}))
	for i, bit := range []uint16{
		lib.MLRE_FLAG_INDICES, lib.MLRE_FLAG_GLOBAL, lib.MLRE_FLAG_IGNORECASE, lib.MLRE_FLAG_MULTILINE,
		lib.MLRE_FLAG_DOTALL, lib.MLRE_FLAG_UNICODE, lib.MLRE_FLAG_UNICODE_SETS, lib.MLRE_FLAG_STICKY,
	} {
		if set&bit != 0 {
			flags += "dgimsuvy"[i : i+1]
		}
	}
	return Value{uint64(re.Fpattern), lib.EJS_TAG_STRING}, flags
}

// Entry is a pair of a Map. In a Set, both are the member.
type Entry struct{ Key, Value Value }

// Entries returns the first entries of a Map or a Set, or those that its iterator has
// yet to give, and counts the rest.
func (vm *VM) Entries(v Value, limit int) (entries []Entry, more int) {
	var after uintptr
	if class := v.Class(); class == ClassMapIterator || class == ClassSetIterator {
		iterator := opaque[lib.TJSMapIteratorData](v)
		if v, after = wrap(iterator.Fobj), iterator.Fcur_record; v.Type() != TypeObject {
			return nil, 0
		}
	}
	for record := range mapRecords(v, after) {
		if len(entries) == limit {
			if after == 0 {
				return entries, int(opaque[lib.TJSMapState](v).Frecord_count) - limit
			}
			more++
			continue
		}
		entry := Entry{vm.borrow(wrap(record.Fkey)), vm.borrow(wrap(record.Fvalue))}
		if v.Class() == ClassSet {
			entry.Value = entry.Key
		}
		entries = append(entries, entry)
	}
	return entries, more
}

func mapRecords(v Value, after uintptr) iter.Seq[*lib.TJSMapRecord] {
	const link = unsafe.Offsetof(lib.TJSMapRecord{}.Flink)
	head := v.object().Fu.Fopaque + unsafe.Offsetof(lib.TJSMapState{}.Frecords)
	from := head
	if after != 0 {
		from = after + link
	}
	return func(yield func(*lib.TJSMapRecord) bool) {
		for p := at[lib.Tlist_head](from).Fnext; p != head; p = at[lib.Tlist_head](p).Fnext {
			record := at[lib.TJSMapRecord](p - link)
			if deleted := record.F__ccgo4 != 0; !deleted && !yield(record) {
				return
			}
		}
	}
}

// Yields reports which halves of an entry a Map's or Set's iterator gives.
func (v Value) Yields() (keys, values bool) {
	kind := int(opaque[lib.TJSMapIteratorData](v).Fkind)
	return kind != lib.EJS_ITERATOR_KIND_VALUE, kind != lib.EJS_ITERATOR_KIND_KEY
}

// PromiseState is how far a promise has come.
type PromiseState int

// The states of a promise.
const (
	Pending   PromiseState = lib.EJS_PROMISE_PENDING
	Fulfilled PromiseState = lib.EJS_PROMISE_FULFILLED
	Rejected  PromiseState = lib.EJS_PROMISE_REJECTED
)

// Promise returns a promise's state and what it was settled with.
func (vm *VM) Promise(v Value) (PromiseState, Value) {
	return PromiseState(lib.XJS_PromiseState(vm.tls, vm.ctx, v.raw())), vm.own(lib.XJS_PromiseResult(vm.tls, vm.ctx, v.raw()))
}
