package builtin

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"

	"golang.org/x/text/width"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/session"
)

var (
	spellings = strings.NewReplacer(
		"**", "^", "×", "*", "·", "*", "⋅", "*", "÷", "/", "−", "-", "–", "-",
		"π", " pi ", "²", "^2 ", "³", "^3 ", "°", " deg ", "math.", "",
	)
	tokenPattern = lazy.Regexp(`(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?|log\d+|[a-wyz][a-z_]*|[^\s\pZ]`)
)

// calculate parses and evaluates in one pass. The grammar is its own because
// expression libraries compute in int64 and float64, where 2^64 overflows and
// 0.1 + 0.2 is not 0.3.
func calculate(ctx context.Context, expression string, _ []session.Card) (string, error) {
	plain := spellings.Replace(strings.ToLower(width.Fold.String(expression)))
	p := parser{ctx: ctx, tokens: tokenPattern().FindAllString(strings.TrimRight(plain, "=? "), -1)}
	result, err := p.sum()
	if err != nil {
		return "", err
	}
	if len(p.tokens) > 0 {
		return "", p.unexpected()
	}
	return result.format()
}

// parser has one method for each level of precedence. Its recursion is
// bounded by the length of the expression.
type parser struct {
	ctx    context.Context
	tokens []string
	// last is the token before tokens.
	last string
}

func (p *parser) peek(ahead int) string {
	if ahead < len(p.tokens) {
		return p.tokens[ahead]
	}
	return ""
}

func (p *parser) take(anyOf ...string) bool {
	for _, token := range anyOf {
		if p.peek(0) == token {
			p.last, p.tokens = token, p.tokens[1:]
			return true
		}
	}
	return false
}

func (p *parser) sum() (number, error) {
	left, err := p.product()
	for err == nil && p.take("+", "-") {
		operator := p.last
		var right number
		if right, err = p.product(); err != nil {
			break
		}
		if p.last == "%" {
			return left, errors.New("adding a percentage can mean two things. To add 10% to 80, write 80 * 1.10")
		}
		if operator == "-" {
			right = right.negated()
		}
		left, err = add(left, right)
	}
	return left, err
}

var products = map[string]func(a, b number) (number, error){
	"*": multiply, "x": multiply, "of": multiply, "/": divide, "%": modulo, "mod": modulo,
}

func (p *parser) product() (number, error) {
	left, err := p.signed()
	for err == nil && products[p.peek(0)] != nil {
		p.take(p.peek(0))
		operation := products[p.last]
		var right number
		if right, err = p.signed(); err == nil {
			left, err = operation(left, right)
		}
	}
	return left, err
}

// signed binds more loosely than ^, so -2^2 is -4, and 2^3^2 is 2^9.
func (p *parser) signed() (number, error) {
	if p.take("+") {
		return p.signed()
	}
	if p.take("-") {
		n, err := p.signed()
		if err != nil {
			return n, err
		}
		return n.negated(), nil
	}
	base, err := p.suffixed()
	if err != nil || !p.take("^") {
		return base, err
	}
	exponent, err := p.signed()
	if err != nil {
		return base, err
	}
	return power(base, exponent)
}

func (p *parser) suffixed() (number, error) {
	n, err := p.operand()
	switch {
	case err != nil:
		return n, err
	case p.take("!"):
		return factorial(n)
	case p.take("deg", "degrees"):
		return radians(n)
	case !startsOperand(p.peek(1)) && p.take("%"):
		return divide(n, whole(100))
	}
	return n, nil
}

func (p *parser) operand() (number, error) {
	if err := p.ctx.Err(); err != nil {
		return number{}, err
	}
	token := p.peek(0)
	switch {
	case p.take("("):
		n, err := p.sum()
		if err == nil && !p.take(")") {
			err = p.unexpected()
		}
		return n, err
	case p.take("pi"):
		return rounded(math.Pi, 0)
	case p.take("e"):
		return rounded(math.E, 0)
	case p.take("√"):
		n, err := p.operand()
		if err != nil {
			return n, err
		}
		return sqrt(n)
	case isNumber(token):
		p.take(token)
		return literal(token)
	case isName(token):
		p.take(token)
		return p.call(token)
	}
	return number{}, p.unexpected()
}

func (p *parser) call(name string) (number, error) {
	f, ok := functions[name]
	if !ok {
		return number{}, fmt.Errorf("%.40q is not a number or a known function. Use only numbers, + - * / ^ %% ( ), pi, e and %s", name, functionNames())
	}
	usage := fmt.Errorf("write %s like this: %s(%s)", name, name, f.example)
	if !p.take("(") {
		return number{}, usage
	}
	var args []number
	for more := p.peek(0) != ")"; more; more = p.take(",") {
		n, err := p.sum()
		if err != nil {
			return n, err
		}
		args = append(args, n)
	}
	if !p.take(")") {
		return number{}, p.unexpected()
	}
	if len(args) < f.least || len(args) > f.most {
		return number{}, usage
	}
	return f.apply(args)
}

func (p *parser) unexpected() error {
	switch token := p.peek(0); {
	case token == "":
		return errors.New("the expression stops too early. Add the missing number or closing bracket")
	case token == ",":
		return errors.New("write numbers without commas and with a point for decimals, such as 1234.5")
	case startsOperand(token) && (!isName(token) || token == "pi" || functions[token].apply != nil):
		return fmt.Errorf("an operator is missing between %.40q and %.40q. Write * to multiply", p.last, token)
	default:
		return fmt.Errorf("%.40q cannot be used here. Write arithmetic only, without words or units, such as (2 + 3) * 4", token)
	}
}

func isNumber(token string) bool {
	digits := strings.TrimPrefix(token, ".")
	return digits != "" && '0' <= digits[0] && digits[0] <= '9'
}

func isName(token string) bool { return token != "" && 'a' <= token[0] && token[0] <= 'z' }

func startsOperand(token string) bool {
	return token == "(" || token == "√" || isNumber(token) || isName(token) && products[token] == nil
}

func literal(token string) (number, error) {
	// The exponent is checked first, since parsing 1e999999 is itself the cost.
	_, exponent, _ := strings.Cut(token, "e")
	if len(strings.TrimLeft(exponent, "+-0")) > 4 {
		return number{}, errTooBig
	}
	value, ok := new(big.Rat).SetString(token)
	if !ok {
		return number{}, errTooBig
	}
	return checked(value, 0)
}
