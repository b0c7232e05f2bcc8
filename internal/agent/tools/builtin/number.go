package builtin

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

const (
	// maxBits allows about 10,000 digits, which bounds time, memory and the answer's length.
	maxBits = 33_220
	// shownDigits is the most significant digits that a rounded answer has.
	shownDigits = 15
	// epsilon is the relative error of one float64 operation.
	epsilon = 0x1p-52
)

var (
	errTooBig     = errors.New("a number here would have more than 10,000 digits. Use smaller numbers")
	errOutOfRange = errors.New("a number here is too large or too small to round. Use numbers between 1e-300 and 1e300")
	errByZero     = errors.New("division by zero has no answer")
	errUndefined  = errors.New("this has no answer among the real numbers. Check what is inside each function and power")
	errUnsure     = errors.New("this is undefined, or rounding leaves no reliable digit. Try a simpler expression")
)

// number is an exact fraction until a root, a logarithm or the like rounds it.
// From then on doubt estimates its absolute error, so that no digit is shown
// that rounding may have spoiled, and sin(pi) is 0 rather than 1.2e-16.
type number struct {
	value *big.Rat
	doubt float64
}

func whole(n int64) number { return number{value: big.NewRat(n, 1)} }

func (n number) exact() bool { return n.doubt == 0 }

func (n number) isWhole() bool { return n.exact() && n.value.IsInt() }

func (n number) negated() number { return number{new(big.Rat).Neg(n.value), n.doubt} }

func (n number) float() float64 {
	f, _ := n.value.Float64()
	return f
}

func (n number) size() float64 { return math.Abs(n.float()) }

func (n number) bits() int { return max(n.value.Num().BitLen(), n.value.Denom().BitLen()) }

func (n number) mayBeZero() bool { return n.value.Sign() == 0 || !n.exact() && n.size() <= n.doubt }

func (n number) fitsFloat() bool {
	return n.value.Sign() == 0 || n.size() > 1e-305 && n.size() < 1e305
}

func checked(value *big.Rat, doubt float64) (number, error) {
	n := number{value, doubt}
	switch {
	case n.bits() > maxBits:
		return n, errTooBig
	case !n.exact() && (!n.fitsFloat() || math.IsNaN(doubt) || math.IsInf(doubt, 0)):
		return n, errOutOfRange
	}
	return n, nil
}

// rounded wraps the result of a float64 operation, whose inputs contribute doubt.
func rounded(f, doubt float64) (number, error) {
	switch {
	case math.IsNaN(f):
		return number{}, errUndefined
	case math.IsInf(f, 0):
		return number{}, errOutOfRange
	}
	return checked(new(big.Rat).SetFloat64(f), atLeastSome(doubt+math.Abs(f)*epsilon))
}

// atLeastSome keeps a doubt that underflowed from passing for exactness.
func atLeastSome(doubt float64) float64 { return max(doubt, math.SmallestNonzeroFloat64) }

func add(a, b number) (number, error) {
	return checked(new(big.Rat).Add(a.value, b.value), a.doubt+b.doubt)
}

func multiply(a, b number) (number, error) {
	doubt := 0.0
	if !a.exact() || !b.exact() {
		doubt = atLeastSome(a.size()*b.doubt + b.size()*a.doubt + a.doubt*b.doubt)
	}
	return checked(new(big.Rat).Mul(a.value, b.value), doubt)
}

func divide(a, b number) (number, error) {
	if b.mayBeZero() {
		return a, errByZero
	}
	inverse := number{value: new(big.Rat).Inv(b.value)}
	if !b.exact() {
		inverse.doubt = atLeastSome(b.doubt / b.size() / b.size())
	}
	return multiply(a, inverse)
}

// modulo takes the sign of b, as in school and in Python.
func modulo(a, b number) (number, error) {
	n, err := divide(a, b)
	if err == nil {
		n, err = floor(n)
	}
	if err == nil {
		n, err = multiply(n, b)
	}
	if err != nil {
		return n, err
	}
	return add(a, n.negated())
}

// floor takes a value within doubt of a whole number to be that number.
func floor(n number) (number, error) {
	if n.doubt > 1e-3 {
		return n, errUnsure
	}
	top := new(big.Rat).Add(n.value, new(big.Rat).SetFloat64(n.doubt))
	return number{value: new(big.Rat).SetInt(new(big.Int).Div(top.Num(), top.Denom()))}, nil
}

func power(base, exponent number) (number, error) {
	if base.mayBeZero() && exponent.value.Sign() < 0 {
		return base, errByZero
	}
	if base.exact() && exponent.isWhole() {
		times := new(big.Int).Abs(exponent.value.Num())
		if float64(base.bits()-1)*min(exponent.size(), 2*maxBits) <= maxBits {
			top := new(big.Int).Exp(base.value.Num(), times, nil)
			bottom := new(big.Int).Exp(base.value.Denom(), times, nil)
			if exponent.value.Sign() < 0 {
				top, bottom = bottom, top
			}
			if n, err := checked(new(big.Rat).SetFrac(top, bottom), 0); err == nil {
				return n, nil
			}
		}
		// A fraction such as 1.0001^10000 is long, yet small enough to round.
		if base.value.IsInt() {
			return base, errTooBig
		}
	}
	if !base.fitsFloat() || !exponent.fitsFloat() {
		return base, errOutOfRange
	}
	if base.value.Sign() < 0 && exponent.exact() && exponent.value.Denom().Bit(0) == 1 {
		n, err := power(base.negated(), exponent)
		if err == nil && exponent.value.Num().Bit(0) == 1 {
			n = n.negated()
		}
		return n, err
	}
	x, y := base.float(), exponent.float()
	f := math.Pow(x, y)
	if x == 0 {
		return rounded(f, math.Pow(base.doubt, y))
	}
	if f == 0 {
		return base, errOutOfRange
	}
	relative := math.Abs(y)*base.floatDoubt()/math.Abs(x) + math.Abs(math.Log(math.Abs(x)))*exponent.floatDoubt()
	return rounded(f, math.Abs(f)*relative)
}

// floatDoubt is the doubt that n has once it is a float64.
func (n number) floatDoubt() float64 {
	if f, exact := n.value.Float64(); !exact {
		return n.doubt + math.Abs(f)*epsilon/2
	}
	return n.doubt
}

func (n number) format() (string, error) {
	if n.exact() {
		if places, ends := n.value.FloatPrec(); ends && places <= 40 {
			return n.value.FloatString(places), nil
		}
		if fraction := n.value.String(); len(fraction) <= 24 {
			return fmt.Sprintf("%s (rounded; exactly %s)", n.significant(shownDigits), fraction), nil
		}
		return n.significant(shownDigits) + " (rounded)", nil
	}
	if n.mayBeZero() {
		if n.doubt > 1e-9 {
			return "", errUnsure
		}
		return "0 (rounded)", nil
	}
	digits := int(min(math.Log10(n.size()/n.doubt), shownDigits))
	if digits < 2 {
		return "", errUnsure
	}
	return n.significant(digits) + " (rounded)", nil
}

func (n number) significant(digits int) string {
	text := new(big.Float).SetPrec(128).SetRat(n.value).Text('g', digits)
	mantissa, exponent, scientific := strings.Cut(text, "e")
	if e, err := strconv.Atoi(exponent); scientific && err == nil {
		return mantissa + "e" + strconv.Itoa(e)
	}
	return text
}
