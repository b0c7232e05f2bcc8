package harness

import (
	"strings"

	"glassbox/internal/base/lazy"
)

// CheckRun is how a command ended. ExitCode is nil if it did not run to its end.
type CheckRun struct {
	Output   string
	ExitCode *int
}

var (
	// varying is what differs between two runs of the same code, or moves with an edit: times, addresses, temporary paths, line numbers and progress.
	varying = lazy.Regexp(`\d+(\.\d+)? ?(ns|µs|ms|s|m|secs?|seconds?)\b|0x[0-9a-f]+|/tmp/\S+|(:|line |goroutine )\d+|[.FEsx]* *\[ *\d+%\]`)
	// passing is a line about a test that passed.
	passing = lazy.Regexp(`^(ok|PASS|--- PASS|\? |✓|✔)|(\.\.\. ok|PASSED)$`)
	// tally is a line that only counts tests, or only draws progress.
	tally = lazy.Regexp(`(?i)^(\PL|\b(ran|tests?|suites|in|fail|failed|failing|failures|errors?|pass|passed|passing|skipped|ignored|` +
		`warnings?|total|result|measured|filtered|out|finished|time|duration|duration_ms|[FEsx]+)\b)*$`)
	// unstartable is how shells and test runners say that they lack something, or found nothing to run.
	unstartable = lazy.Regexp(`(?i)no module named|cannot find (module|package)|(command|: \S+:) not found|no rule to make|` +
		`could not resolve|no matching package|module lookup disabled|offline mode|no tests (ran|found)|not importable`)
	// someRan is how they say that a test came to a verdict.
	someRan = lazy.Regexp(`(?m)\b[1-9]\d* (passed|failed)\b|\bfailures=\d|^(ok  |--- FAIL)`)
)

// sameFailure reports whether a run failed in no way that the earlier run had not. In doubt it says no.
func (r CheckRun) sameFailure(earlier CheckRun) bool {
	if r.ExitCode == nil || earlier.ExitCode == nil || *r.ExitCode != *earlier.ExitCode {
		return false
	}
	steady := func(line string) string { return strings.Trim(varying().ReplaceAllString(line, ""), "=_ \t\r\n") }
	known := map[string]int{}
	for line := range strings.Lines(earlier.Output) {
		known[steady(line)]++
	}
	for line := range strings.Lines(r.Output) {
		line = steady(line)
		if known[line]--; known[line] < 0 && !passing().MatchString(line) && !tally().MatchString(line) {
			return false
		}
	}
	return true
}

// notFound reports the shell's own word that there is no such program to run.
func (r CheckRun) notFound() bool {
	return r.ExitCode != nil && (*r.ExitCode == 126 || *r.ExitCode == 127)
}

func (r CheckRun) couldNotStart() bool {
	return r.notFound() || unstartable().MatchString(r.Output) && !someRan().MatchString(r.Output)
}
