// Package regression keeps a model call as a test, and runs such tests. A test is a
// TOML file that names a request's body and says what the reply must do, and how often.
package regression

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/textfile"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/feature/importer"
)

const (
	// DefaultPassRate is that of a file which names none.
	DefaultPassRate = 0.9
	// A pass rate between highestRate and 1 would take more than mostRuns to show.
	lowestRate, highestRate = 0.01, 0.99
	usualRuns, mostRuns     = 100, 1000
	maxTestFile             = 64 << 10
)

// file is a test as a person writes it. docs/engineer/tests.md describes each field.
type file struct {
	Request      string      `toml:"request"`
	Instructions *string     `toml:"instructions"`
	Model        string      `toml:"model"`
	Betas        []string    `toml:"betas"`
	PassRate     *float64    `toml:"pass_rate"`
	MaxRuns      *int        `toml:"max_runs"`
	Check        check.Check `toml:"check"`
}

// Test is a file that has been read, with those that it names.
type Test struct {
	file
	sequence
	request *foreign.Request
	// instructions are those to send.
	instructions string
}

// Load reads a test. Its error starts with the path and, where one is to blame, the line.
func Load(path string) (*Test, error) {
	t, source := new(Test), ""
	data, err := readFile(path, maxTestFile)
	if err == nil {
		source, err = textfile.Decode(data)
	}
	if err == nil {
		t.file, err = parse(source)
	}
	if err == nil {
		err = t.readNamed(filepath.Dir(path))
	}
	if err == nil {
		t.sequence, err = t.plan()
	}
	if err == nil {
		err = fits(t.Check, t.request)
	}
	if m, ok := errors.AsType[*mistake](err); ok {
		return nil, fmt.Errorf("%s:%d: %w", path, m.lineIn(source), err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func parse(source string) (f file, _ error) {
	err := toml.NewDecoder(strings.NewReader(source)).DisallowUnknownFields().Decode(&f)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return f, unknownField(&unknown.Errors[0])
	} else if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		return f, unreadable(wrong, source)
	} else if err != nil {
		return f, err
	}
	for _, beta := range f.Betas {
		if !betaName().MatchString(beta) {
			return f, at("betas", "%.40q is not the name of one of Anthropic's betas, such as context-management-2025-06-27.", beta)
		}
	}
	return f, validate(f.Check)
}

var betaName = lazy.Regexp(`^[\w.-]+$`)

func (f file) plan() (sequence, error) {
	s := sequence{rate: *cmp.Or(f.PassRate, new(DefaultPassRate)), maxRuns: usualRuns}
	if usable := s.rate == 1 || s.rate >= lowestRate && s.rate <= highestRate; !usable {
		return s, at("pass_rate", "pass_rate is a share from %g to %g, such as 0.9 for nine replies in ten, or 1 for every reply. It cannot be %g.", lowestRate, highestRate, s.rate)
	}
	least := 1
	if s.rate < 1 {
		least = s.fewest()
	}
	if s.rate > DefaultPassRate {
		s.maxRuns = min(max(usualRuns, 3*least), mostRuns)
	}
	if s.maxRuns = *cmp.Or(f.MaxRuns, &s.maxRuns); s.maxRuns < least || s.maxRuns > mostRuns {
		return s, at("max_runs", "max_runs must be from %d, the fewest runs that can show a pass rate of %g, to %d.", least, s.rate, mostRuns)
	}
	return s, nil
}

// readNamed reads the request and the instructions.
func (t *Test) readNamed(dir string) error {
	if strings.TrimSpace(t.Request) == "" {
		return at("request", `A test needs request = "FILE.json" above [check], naming the body of a request to a model.`)
	}
	data, err := readFile(resolve(dir, t.Request), importer.MaxBytes)
	if err == nil {
		t.request, err = importer.ReadRequest(data)
	}
	if err != nil {
		return at("request", "The request %q cannot be used. %v", t.Request, err)
	}
	if t.instructions = t.request.Instructions; t.Instructions == nil {
		return nil
	}
	text, err := readPrompt(resolve(dir, *t.Instructions))
	if err != nil {
		return at("instructions", "The instructions %.200q cannot be used. %v", *t.Instructions, err)
	} else if !sameText(text, t.instructions) {
		t.instructions = text
	}
	return nil
}

// sameText looks past line ends and the space around a text, which editors and agents both change.
func sameText(a, b string) bool {
	return strings.TrimSpace(textfile.UnixLines(a)) == strings.TrimSpace(textfile.UnixLines(b))
}

// resolve takes either kind of slash, so that a test runs wherever its repository is checked out.
func resolve(dir, name string) string {
	if name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func readPrompt(path string) (string, error) {
	data, err := readFile(path, engine.MaxText)
	if err != nil {
		return "", err
	}
	return textfile.Decode(data)
}

// readFile refuses a pipe or a device before opening it, since that could wait for ever.
func readFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, fault.New(fault.NotFound, "There is no file %s.", path)
	case err != nil:
	case !info.Mode().IsRegular():
		return nil, fault.New(fault.BadRequest, "%s is not a file.", path)
	case info.Size() > limit:
		return nil, fault.New(fault.TooLarge, "It is over the limit of %d KiB.", limit>>10)
	}
	data, err := readHead(path, limit)
	if err != nil {
		return nil, fault.New(fault.UnreadableFile, "It cannot be read: %v.", fault.Reason(err))
	}
	return data, nil
}

func readHead(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}
