package builtin

import (
	"errors"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
)

// function is one of the calculator's, which takes from least to most arguments.
type function struct {
	least, most int
	example     string
	apply       func(args []number) (number, error)
}

var functions = map[string]function{
	"abs":       unary(func(n number) (number, error) { return number{new(big.Rat).Abs(n.value), n.doubt}, nil }),
	"floor":     unary(floor),
	"ceil":      unary(ceil),
	"round":     {1, 2, "3.14159, 2", round},
	"sqrt":      unary(sqrt),
	"cbrt":      unary(smooth(math.Cbrt)),
	"factorial": unary(factorial),
	"exp":       unary(exp),
	"ln":        unary(logarithm(math.Log)),
	"log2":      unary(logarithm(math.Log2)),
	"log10":     unary(logarithm(math.Log10)),
	"log":       {1, 2, "8, 2", logToBase},
	"sin":       unary(wave(math.Sin)),
	"cos":       unary(wave(math.Cos)),
	"tan":       unary(tan),
	"asin":      unary(smooth(math.Asin)),
	"acos":      unary(smooth(math.Acos)),
	"atan":      unary(smooth(math.Atan)),
	"radians":   unary(radians),
	"degrees":   unary(degrees),
	"pow":       folded(2, power),
	"mod":       folded(2, modulo),
	"min":       folded(maxArgument, pick(-1)),
	"max":       folded(maxArgument, pick(1)),
	"gcd":       folded(maxArgument, gcd),
	"lcm":       folded(maxArgument, lcm),
}

func functionNames() string { return strings.Join(slices.Sorted(maps.Keys(functions)), ", ") }

func unary(f func(number) (number, error)) function {
	return function{1, 1, "1", func(args []number) (number, error) { return f(args[0]) }}
}

func folded(most int, f func(a, b number) (number, error)) function {
	return function{2, most, "12, 8", func(args []number) (n number, err error) {
		n = args[0]
		for i := 1; i < len(args) && err == nil; i++ {
			n, err = f(n, args[i])
		}
		return n, err
	}}
}

// smooth applies f, and finds the result's doubt by moving the argument within its own.
func smooth(f func(float64) float64) func(number) (number, error) {
	return func(n number) (number, error) {
		if !n.fitsFloat() {
			return n, errOutOfRange
		}
		x, step := n.float(), n.floatDoubt()
		if step > 0 {
			step = max(step, math.Abs(x)*epsilon)
		}
		y, doubt := f(x), 0.0
		for _, near := range []float64{f(x - step), f(x + step)} {
			if !math.IsNaN(near) {
				doubt = max(doubt, math.Abs(near-y))
			}
		}
		return rounded(y, doubt)
	}
}

// wave is smooth for a function that repeats, where a wide doubt could land on the same value.
func wave(f func(float64) float64) func(number) (number, error) {
	return func(n number) (number, error) {
		if n.floatDoubt() > 1e-3 {
			return n, errUnsure
		}
		// math.Sin and math.Cos lose absolute accuracy as the argument grows.
		n.doubt += n.size() * epsilon
		return smooth(f)(n)
	}
}

// sqrt is exact for a perfect square.
func sqrt(n number) (number, error) {
	if n.exact() && n.value.Sign() >= 0 {
		guess := new(big.Rat).SetFrac(new(big.Int).Sqrt(n.value.Num()), new(big.Int).Sqrt(n.value.Denom()))
		if new(big.Rat).Mul(guess, guess).Cmp(n.value) == 0 {
			return number{value: guess}, nil
		}
	}
	return power(n, number{value: big.NewRat(1, 2)})
}

func exp(n number) (number, error) {
	if n.size() > 700 {
		return n, errOutOfRange
	}
	return smooth(math.Exp)(n)
}

func logarithm(f func(float64) float64) func(number) (number, error) {
	return func(n number) (number, error) {
		if n.mayBeZero() {
			return n, errUndefined
		}
		return smooth(f)(n)
	}
}

func logToBase(args []number) (number, error) {
	if len(args) == 1 {
		return number{}, errors.New("log needs a base. Write log10(100) for base 10, ln(100) for base e, or log(8, 2) for base 2")
	}
	ln := logarithm(math.Log)
	return quotient(ln, args[0], ln, args[1])
}

func tan(n number) (number, error) { return quotient(wave(math.Sin), n, wave(math.Cos), n) }

// quotient is f(a) / g(b), which is undefined where g(b) is zero.
func quotient(f func(number) (number, error), a number, g func(number) (number, error), b number) (number, error) {
	top, err := f(a)
	if err != nil {
		return top, err
	}
	bottom, err := g(b)
	if err != nil {
		return bottom, err
	}
	if bottom.mayBeZero() {
		return bottom, errUndefined
	}
	return divide(top, bottom)
}

func oneDegree() number {
	return number{new(big.Rat).SetFloat64(math.Pi / 180), math.Pi / 180 * epsilon}
}

func radians(n number) (number, error) { return multiply(n, oneDegree()) }

func degrees(n number) (number, error) { return divide(n, oneDegree()) }

func ceil(n number) (number, error) {
	n, err := floor(n.negated())
	return n.negated(), err
}

// round takes halves away from zero, as taught in school.
func round(args []number) (number, error) {
	n, places := args[0], whole(0)
	if len(args) == 2 {
		places = args[1]
	}
	if !places.isWhole() {
		return n, errors.New("the places to round to must be a whole number, as in round(3.14159, 2)")
	}
	if n.value.Sign() < 0 {
		n, err := round([]number{n.negated(), places})
		return n.negated(), err
	}
	scale, err := power(whole(10), places)
	if err != nil {
		return n, err
	}
	scaled, err := multiply(n, scale)
	if err == nil {
		scaled, err = floor(number{new(big.Rat).Add(scaled.value, big.NewRat(1, 2)), scaled.doubt})
	}
	if err != nil {
		return n, err
	}
	return divide(scaled, scale)
}

func factorial(n number) (number, error) {
	if !n.isWhole() || n.value.Sign() < 0 {
		return n, errors.New("a factorial needs a whole number, 0 or more")
	}
	if n.size() > 4000 {
		return n, errTooBig
	}
	return checked(new(big.Rat).SetInt(new(big.Int).MulRange(1, n.value.Num().Int64())), 0)
}

func pick(side int) func(a, b number) (number, error) {
	return func(a, b number) (number, error) {
		if b.value.Cmp(a.value) == side {
			return b, nil
		}
		return a, nil
	}
}

func gcd(a, b number) (number, error) {
	if !a.isWhole() || !b.isWhole() {
		return a, errors.New("gcd and lcm need whole numbers")
	}
	return number{value: new(big.Rat).SetInt(new(big.Int).GCD(nil, nil, a.value.Num(), b.value.Num()))}, nil
}

func lcm(a, b number) (number, error) {
	common, err := gcd(a, b)
	if err != nil || common.mayBeZero() {
		return common, err
	}
	product := new(big.Rat).Mul(a.value, b.value)
	return checked(product.Quo(product.Abs(product), common.value), 0)
}
