package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Equations are written in LaTeX, which models read well. Its commands give the
// structure, and letters and signs stay as the Unicode characters that they are.

// mathNode is an element of an equation, in Word's markup or in MathML.
type mathNode struct {
	name       string
	attributes map[string]string
	text       string
	children   []*mathNode
}

// These bound one equation, which is held whole and copied at each level.
const (
	maxMathNodes = 100_000
	maxMathBytes = 256 << 10
)

var errVastEquation = unreadable("An equation in this file is too large to read: the limit is 100,000 elements and 256 KiB of text. Split it, or save the file as PDF.")

// child follows a path of names. It gives an empty node where there is none.
func (n *mathNode) child(path ...string) *mathNode {
	for _, name := range path {
		i := slices.IndexFunc(n.children, func(c *mathNode) bool { return c.name == name })
		if i < 0 {
			return &mathNode{}
		}
		n = n.children[i]
	}
	return n
}

// each converts the children of that name, or all of them for "".
func (n *mathNode) each(name string, convert func(*mathNode) string) (parts []string) {
	for _, c := range n.children {
		if name == "" || c.name == name {
			parts = append(parts, convert(c))
		}
	}
	return parts
}

// equation sets LaTeX apart from the words around it.
func equation(latex string, display bool) string {
	latex, edge := strings.Join(strings.Fields(latex), " "), "$"+when(display, "$")
	return when(latex != "", edge+latex+edge)
}

var mathEscapes = strings.NewReplacer(
	`\`, `\backslash `, "{", `\{`, "}", `\}`, "$", `\$`, "%", `\%`, "#", `\#`, "_", `\_`, "^", `\^{}`, "&", `\&`,
	// Invisible operators and a placeholder.
	"\u2061", "", "\u2062", "", "\u2063", "", "\u2064", "", "\u200b", "",
)

var functionNames = strings.Fields(`arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd inf ker lg lim ln log max min sec sin sinh sup tan tanh`)

// mathAlphabets are those in which a letter means something else, by MathML's names, which Word shares.
var mathAlphabets = map[string]string{
	"double-struck": `\mathbb`, "script": `\mathcal`, "fraktur": `\mathfrak`, "bold": `\mathbf`, "bold-italic": `\boldsymbol`,
}

// mathText writes a run of letters and signs.
func mathText(text, alphabet string) string {
	text = mathEscapes.Replace(text)
	if slices.Contains(functionNames, text) {
		return `\` + text + " " // or sin h would be sinh
	} else if name := mathAlphabets[alphabet]; name != "" && !blank(text) {
		return command(name, text)
	}
	return text
}

func command(name string, arguments ...string) string {
	for _, argument := range arguments {
		name += "{" + strings.TrimSpace(argument) + "}"
	}
	return name
}

func root(degree, base string) string {
	return command(`\sqrt`+when(!blank(degree), "["+degree+"]"), base)
}

// scripted groups a base of several parts, or the script would belong to its last alone.
func scripted(base, sub, sup string) string {
	base = strings.TrimSpace(base)
	if utf8.RuneCountInString(base) != 1 && !isFunction(base) && !wholeNumber().MatchString(base) {
		base = "{" + base + "}"
	}
	return base + when(!blank(sub), command("_", sub)) + when(!blank(sup), command("^", sup))
}

func isFunction(latex string) bool {
	name, found := strings.CutPrefix(latex, `\`)
	return found && slices.Contains(functionNames, name)
}

// Accents come as combining characters or as spacing ones.
var (
	accentsOver = map[string]string{
		"\u0304\u0305¯‾ˉ―": `\bar`, "\u0302ˆ": `\hat`, "\u0303~˜": `\tilde`, "\u0307˙": `\dot`, "\u0308¨": `\ddot`, "\u20db": `\dddot`,
		"\u20d7\u20d1→": `\vec`, "\u20d6←": `\overleftarrow`, "\u20e1↔": `\overleftrightarrow`, "\u030cˇ": `\check`, "\u0306˘": `\breve`,
		"\u0301´": `\acute`, "\u0300`": `\grave`, "\u030a˚": `\mathring`, "⏞︷": `\overbrace`,
	}
	accentsUnder = map[string]string{"\u0332_¯‾―": `\underline`, "⏟︸": `\underbrace`}
)

func accent(accents map[string]string, sign string) string {
	for signs, name := range accents {
		if utf8.RuneCountInString(sign) == 1 && strings.Contains(signs, sign) {
			return name
		}
	}
	return ""
}

// takesLimits is true of an operator, such as ∑ or lim, whose scripts stand above and below it.
func takesLimits(base string) bool {
	base = strings.TrimSpace(base)
	return isFunction(base) || utf8.RuneCountInString(base) == 1 && strings.ContainsAny(base, "∑∏∐∫∬∭∮⋀⋁⋂⋃⨁⨂")
}

// over and under set an accent, a limit or a label on a base.
func over(base, top string) string {
	switch name := cmp.Or(accent(accentsOver, top), when(top == `\^{}`, `\hat`)); {
	case name == `\bar` && utf8.RuneCountInString(base) > 1:
		return command(`\overline`, base)
	case name != "":
		return command(name, base)
	case takesLimits(base):
		return scripted(base, "", top)
	}
	return command(`\overset`, top, base)
}

func under(base, bottom string) string {
	if name := accent(accentsUnder, strings.TrimPrefix(bottom, `\`)); name != "" {
		return command(name, base)
	} else if takesLimits(base) {
		return scripted(base, bottom, "")
	}
	return command(`\underset`, bottom, base)
}

func environment(name string, rows []string) string {
	return command(`\begin`, name) + " " + strings.Join(rows, ` \\ `) + " " + command(`\end`, name)
}

func stack(top, bottom string) string { return "{" + top + ` \atop ` + bottom + "}" }
