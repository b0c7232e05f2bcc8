package qjs

import (
	"math"
	"unicode/utf16"
	"unsafe"

	lib "modernc.org/libquickjs"
)

// Value is any JavaScript value. Equal objects are the same object.
type Value struct {
	bits uint64
	tag  int64
}

// This fails to compile where the engine packs a value differently.
var _ = [1]int{}[unsafe.Sizeof(Value{})-unsafe.Sizeof(lib.TJSValue{})]

var (
	// Undefined is undefined.
	Undefined = Value{tag: lib.EJS_TAG_UNDEFINED}
	// Exception stands in for a result when something was thrown. See VM.Catch.
	Exception = Value{tag: lib.EJS_TAG_EXCEPTION}
)

func wrap(raw lib.TJSValue) Value { return *(*Value)(unsafe.Pointer(&raw)) }

func (v Value) raw() lib.TJSValue { return *(*lib.TJSValue)(unsafe.Pointer(&v)) }

func (v Value) address() uintptr { return uintptr(v.bits) }

// NewNumber returns n as a value.
func NewNumber(n float64) Value { return Value{math.Float64bits(n), lib.EJS_TAG_FLOAT64} }

// Type is what typeof tells apart, except that a function is an object and null is not.
type Type int

// TypeUnset is a variable before its declaration. TypeException is Exception.
const (
	TypeUndefined Type = iota
	TypeNull
	TypeBoolean
	TypeNumber
	TypeBigInt
	TypeString
	TypeSymbol
	TypeObject
	TypeUnset
	TypeException
)

// Type returns v's type.
func (v Value) Type() Type {
	switch int32(v.tag) {
	case lib.EJS_TAG_NULL:
		return TypeNull
	case lib.EJS_TAG_BOOL:
		return TypeBoolean
	case lib.EJS_TAG_INT, lib.EJS_TAG_FLOAT64:
		return TypeNumber
	case lib.EJS_TAG_BIG_INT, lib.EJS_TAG_SHORT_BIG_INT:
		return TypeBigInt
	case lib.EJS_TAG_STRING, lib.EJS_TAG_STRING_ROPE:
		return TypeString
	case lib.EJS_TAG_SYMBOL:
		return TypeSymbol
	case lib.EJS_TAG_OBJECT:
		return TypeObject
	case lib.EJS_TAG_UNINITIALIZED:
		return TypeUnset
	case lib.EJS_TAG_EXCEPTION:
		return TypeException
	}
	return TypeUndefined
}

// Thrown reports whether v is Exception.
func (v Value) Thrown() bool { return v.Type() == TypeException }

// Number returns a number's value, and NaN for anything else.
func (v Value) Number() float64 {
	switch int32(v.tag) {
	case lib.EJS_TAG_INT:
		return float64(int32(v.bits))
	case lib.EJS_TAG_FLOAT64:
		return math.Float64frombits(v.bits)
	}
	return math.NaN()
}

// BigIntWords returns the size of a BigInt in machine words.
func (v Value) BigIntWords() int {
	if v.tag != lib.EJS_TAG_BIG_INT {
		return 1
	}
	return int(at[lib.TJSBigInt](v.address()).Flen1)
}

// A string's first word is its length, and whether it has two bytes a unit.
const wideString = 1 << 31

// Len returns a string's length in UTF-16 units.
func (v Value) Len() int {
	if v.Type() != TypeString {
		return 0
	}
	return int(*at[uint32](v.address()) &^ wideString)
}

// Units returns the first limit units of a string or a symbol's description. It
// takes none of the engine's heap, which flattening a long string would.
func (v Value) Units(limit int) []uint16 { return v.appendUnits(nil, limit) }

func (v Value) appendUnits(units []uint16, limit int) []uint16 {
	if len(units) >= limit {
		return units
	}
	switch v.tag {
	case lib.EJS_TAG_STRING_ROPE:
		rope := at[lib.TJSStringRope](v.address())
		return wrap(rope.Fright).appendUnits(wrap(rope.Fleft).appendUnits(units, limit), limit)
	case lib.EJS_TAG_STRING, lib.EJS_TAG_SYMBOL:
		head, data := *at[uint32](v.address()), v.address()+unsafe.Sizeof(lib.TJSString{})
		n := min(int(head&^wideString), limit-len(units))
		if head&wideString != 0 {
			return append(units, sliceAt[uint16](data, n)...)
		}
		for _, b := range sliceAt[byte](data, n) {
			units = append(units, uint16(b))
		}
	}
	return units
}

// Text is Units as UTF-8. It is empty for a value of another type.
func (v Value) Text(limit int) string { return string(utf16.Decode(v.Units(limit))) }

// Atom is a property's key.
type Atom uint32

// ToStringTag is Symbol.toStringTag.
const ToStringTag Atom = lib.EJS_ATOM_Symbol_toStringTag

const indexAtom = 1 << 31

// Atom returns the key with that name. It is never freed.
func (vm *VM) Atom(name string) Atom {
	atom, ok := vm.atoms[name]
	if !ok {
		text := vm.cString(name)
		defer vm.free(text)
		atom = Atom(lib.XJS_NewAtomLen(vm.tls, vm.ctx, text, lib.Tsize_t(len(name))))
		vm.atoms[name] = atom
	}
	return atom
}

// IndexAtom returns the key of an array's element.
func IndexAtom(i int) Atom { return Atom(i) | indexAtom }

// Index returns the element that the key names, if it names one.
func (a Atom) Index() (int, bool) { return int(a &^ indexAtom), a&indexAtom != 0 }

// Key returns a key as a string or a symbol.
func (vm *VM) Key(a Atom) Value { return vm.own(lib.XJS_AtomToValue(vm.tls, vm.ctx, lib.TJSAtom(a))) }

// IsPrivate reports whether v is the key of a #private member.
func (v Value) IsPrivate() bool {
	return v.Type() == TypeSymbol && at[lib.TJSString](v.address()).F__ccgo4&lib.MJS_ATOM_HASH_MASK == lib.MJS_ATOM_HASH_PRIVATE
}
