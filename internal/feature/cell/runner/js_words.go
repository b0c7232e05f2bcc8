package runner

import (
	"regexp"
	"strings"
	"sync"

	"glassbox/internal/base/lazy"
)

const (
	tooDeep = "Maximum call stack size exceeded"
	tooLong = "Invalid string length"
)

// rewording turns one of QuickJS's messages into the one that Node and Chrome
// give, which is the one that tutorials show and searches find.
type rewording struct {
	pattern *regexp.Regexp
	// class is the error's constructor, where that differs too.
	class string
	// words may use the pattern's groups, and CALLEE for what the program tried to call.
	words string
}

var rewordings = sync.OnceValue(func() (list []rewording) {
	for _, r := range [][3]string{
		{`cannot read property '(.*)' of (null|undefined)`, "", "Cannot read properties of $2 (reading '$1')"},
		{`cannot set property '(.*)' of (null|undefined)`, "", "Cannot set properties of $2 (setting '$1')"},
		{`'(.*)' is not defined`, "", "$1 is not defined"},
		{`(?:this|'this') is not initialized`, "", "Must call super constructor in derived class before accessing 'this' or returning from derived constructor"},
		{`(\S+) is not initialized`, "", "Cannot access '$1' before initialization"},
		{`not a function`, "", "CALLEE is not a function"},
		{`not a constructor`, "", "CALLEE is not a constructor"},
		{`class constructors must be invoked with 'new'`, "", "Class constructor CALLEE cannot be invoked without 'new'"},
		{`invalid array length`, "", "Invalid array length"},
		{`empty array`, "", "Reduce of empty array with no initial value"},
		{`circular reference`, "", "Converting circular structure to JSON"},
		{`stack overflow`, "RangeError", tooDeep},
		{`string too long|invalid string length`, "RangeError", tooLong},
		{`unexpected token in expression: ''`, "", "Unexpected end of input"},
		{`unexpected token in expression: '(.+)'`, "", "Unexpected token '$1'"},
	} {
		list = append(list, rewording{regexp.MustCompile("^(?:" + r[0] + ")$"), r[1], r[2]})
	}
	return list
})

var (
	readOnly = lazy.Regexp(`^'(.*)' is read-only$`)
	callee   = lazy.Regexp(`(?:^|[^\w$.#)\]?])((?:[\w$]+\??\.#?)*[\w$]+)$|(\.[\w$]+)$`)
)

func (s *script) reword(message string) (class, reworded string) {
	if m := readOnly().FindStringSubmatch(message); m != nil && s.assignsConstant(m[1]) {
		return "", "Assignment to constant variable."
	}
	for _, r := range rewordings() {
		if !r.pattern.MatchString(message) {
			continue
		}
		words := r.words
		if strings.Contains(words, "CALLEE") {
			name := s.callee()
			if name == "" {
				break
			}
			words = strings.Replace(words, "CALLEE", strings.ReplaceAll(name, "$", "$$"), 1)
		}
		return r.class, r.pattern.ReplaceAllString(message, words)
	}
	return "", message
}

// assignsConstant tells a constant from a read-only property, for which the engine has the same words.
func (s *script) assignsConstant(name string) bool {
	quoted := regexp.QuoteMeta(name)
	declared, _ := regexp.MatchString(`\bconst\b[^;\n]*\b`+quoted+`\b`, s.source)
	property, _ := regexp.MatchString(`\.`+quoted+`\s*(?:[-+*/]?=[^=]|\+\+|--)`, s.source)
	return declared && !property
}

// callee returns the name before the parenthesis of the call that has just failed, if it is a plain one.
func (s *script) callee() string {
	for frame := range s.vm.Stack() {
		// Inside a built-in, it is an argument that could not be called.
		if !s.vm.In(frame.Function, programFile) {
			return ""
		}
		break
	}
	at, number := s.position(), 0
	for line := range strings.Lines(s.source) {
		if number++; number != at.Line {
			continue
		}
		characters := []rune(line)
		if at.Column < 1 || at.Column > len(characters) || characters[at.Column-1] != '(' {
			return ""
		}
		if m := callee().FindStringSubmatch(string(characters[:at.Column-1])); m != nil {
			if m[1] == "" {
				return "(intermediate value)" + m[2]
			}
			return m[1]
		}
	}
	return ""
}
