package regression

import (
	"cmp"
	"encoding/xml"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

type junitCounts struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     float64 `xml:"time,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Time    float64       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Type    Verdict `xml:"type,attr"`
	Message string  `xml:"message,attr"`
	Text    string  `xml:",chardata"`
}

// WriteJUnit writes a suite for each model. An undecided test is a failure, as it is in the exit status.
func (r Report) WriteJUnit(w io.Writer) error {
	all := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: countsOf("glassbox", r.Results)}
	var models []string
	byModel := map[string][]Result{}
	for _, result := range r.Results {
		name := cmp.Or(result.Model, "glassbox")
		if byModel[name] = append(byModel[name], result); len(byModel[name]) == 1 {
			models = append(models, name)
		}
	}
	for _, name := range models {
		suite := junitSuite{junitCounts: countsOf(name, byModel[name])}
		for _, result := range byModel[name] {
			suite.Cases = append(suite.Cases, caseOf(name, result))
		}
		all.Suites = append(all.Suites, suite)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(data)+"\n")
	}
	return err
}

func countsOf(name string, results []Result) junitCounts {
	var ms int64
	for _, result := range results {
		ms += result.DurationMs
	}
	r := Report{Results: results}
	return junitCounts{name, len(results), r.Count(Fail) + r.Count(Undecided), r.Count(Error), float64(ms) / 1000}
}

func caseOf(class string, r Result) junitCase {
	path := filepath.ToSlash(r.File)
	c := junitCase{Name: path, Class: class, File: path, Time: float64(r.DurationMs) / 1000}
	if r.SessionID != "" {
		c.Out = strings.Join(slices.Concat([]string{r.Rate(), "Session " + r.SessionID}, r.Repairs), "\n")
	}
	switch details := strings.Join(r.Details(), "\n"); r.Verdict {
	case Error:
		c.Error = &junitProblem{Error, r.Reason, details}
	case Fail, Undecided:
		c.Failure = &junitProblem{r.Verdict, r.Rate(), details}
	case Pass:
	}
	return c
}
