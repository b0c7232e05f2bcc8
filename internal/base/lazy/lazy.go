// Package lazy puts off work that would otherwise slow the start of every command and every code cell.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern gives a compiled regular expression.
type Pattern func() *regexp.Regexp

// Regexp compiles a pattern when it is first used.
func Regexp(pattern string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
