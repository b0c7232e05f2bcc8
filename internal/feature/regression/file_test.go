package regression

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/core/check"
	"glassbox/internal/testkit/rig"
)

const (
	// RefundRequest and RefundTest are also used by the tests of the whole app.
	RefundRequest = `{"model":"claude-sonnet-5-5","max_tokens":500,"system":"Amounts are in cents.","tool_choice":{"type":"auto"},
"tools":[{"name":"refund","description":"Pays back.","input_schema":{"type":"object","properties":{"amount":{"type":"number"}}}}],
"messages":[{"role":"user","content":"Refund my $49.99."}]}`
	RefundTest = "request = \"refund.json\"\ninstructions = \"system.md\"\n\n[check]\ncalls = \"refund\"\nargs.amount = 49.99\n"
)

// Project makes a folder with a request and a prompt, and then pairs of a name and a text.
func Project(t *testing.T, more ...string) (dir string) {
	dir = t.TempDir()
	files := append([]string{"refund.json", RefundRequest, "system.md", "Amounts are in dollars.\n"}, more...)
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		rig.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		rig.Must(t, os.WriteFile(path, []byte(files[i+1]), 0o644))
	}
	return dir
}

func TestAWrongFileNamesItsLine(t *testing.T) {
	const start, check = "request = \"refund.json\"\n", "[check]\ncalls = \"refund\"\n"
	for source, want := range map[string]string{
		check:                                 `:1: A test needs request = "FILE.json"`,
		start:                                 ":1: A test needs a [check]",
		start + "\n[check]\n":                 ":3: A test needs a [check]",
		"\nrequest = \"gone.json\"\n" + check: `:2: The request "gone.json" cannot be used. There is no file`,
		"request = \"broken.json\"\n" + check: ":1: The request \"broken.json\" cannot be used. The JSON is broken on line 2",
		"request = \".\"\n" + check:           "is not a file",
		start + "instructions = \"x.md\"\n" + check:  `:2: The instructions "x.md" cannot be used`,
		start + "instructions = \"\"\n" + check:      `:2: The instructions "" cannot be used`,
		start + "pass_rate = 90\n" + check:           ":2: pass_rate is a share",
		start + "pass_rate = nan\n" + check:          ":2: pass_rate is a share",
		start + "pass_rate = 0\n" + check:            ":2: pass_rate is a share",
		start + "pass_rate = \"90%\"\n" + check:      ":2: This is the wrong kind of value",
		start + "pass_rate = 0,9\n" + check:          ":2: This is not TOML",
		start + "pass_rate =\u00a00.9\n" + check:     ":2: This is not TOML: the line has a no-break space",
		start + "max_runs = 10\n" + check:            ":2: max_runs must be from 34",
		start + "betas = [\"a b\"]\n" + check:        `:2: "a b" is not the name`,
		start + "passrate = 0.9\n" + check:           `:2: A test has no field "passrate"`,
		start + "calls = \"refund\"\n":               ":2: calls belongs under a line [check]",
		start + check + "pass_rate = 0.9\n":          ":4: pass_rate belongs above",
		start + check + "omit = [\"a\"]\n":           `:4: A check has no field "omit"`,
		start + check + "omits = \"sorry\"\n":        ":4: This is the wrong kind of value",
		start + check + "omits = [“sorry”]\n":        ":4: This is not TOML",
		start + check + "calls = \"refund\"\n":       ":4: This is not TOML",
		start + check + "\nmatches = '('\n":          ":5: The check has a regular expression that cannot be read",
		start + check + "says = [\"\"]\n":            ":4: The check looks for",
		start + "[check]\nargs.amount = 1\n":         `:3: The check asks about arguments, so it needs "calls"`,
		start + "[check]\navoids = [\"refnud\"]\n":   `:3: The request offers no tool "refnud". It has refund.`,
		start + "check = {calls = \"refnud\"}\n":     `:2: The request offers no tool "refnud"`,
		start + check + "[check.argsNot]\nsum = 1\n": `:5: refund has no argument "sum". It has amount.`,
	} {
		path := filepath.Join(Project(t, "a.toml", source, "broken.json", "{\n'model': 1}"), "a.toml")
		if _, err := Load(path); err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", source, err, want)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	dir := Project(t, "tests/a.toml", windows("request = '..\\w.json'\ninstructions = '../w.md'\npass_rate = 1\n[check]\ncalls = 'refund'\n"),
		"w.json", windows(RefundRequest), "w.md", windows("Amounts are in cents.\n"))
	found, err := Find([]string{dir})
	rig.Must(t, err)
	test, err := Load(found[0])
	rig.Must(t, err)
	rig.Equal(t, []any{test.instructions, test.rate}, []any{"Amounts are in cents.", 1.0})
}

func TestFindTakesBrokenTestsAndNoOtherTOML(t *testing.T) {
	dir := Project(t, "a.toml", RefundTest, "deep/.hidden/b.TOML", "request = “x”", "misspelt.toml", "reqest = 'x'\n[check]\nsays = ['a']",
		"pyproject.toml", "[project]\nrequest = 'x'\n[check]\nstrict = true", "lesson.toml", "id = 'a'\n[[tasks]]\ncheck.says = ['a']", "node_modules/c.toml", RefundTest)
	found, err := Find([]string{dir, filepath.Join(dir, "a.toml")})
	rig.Must(t, err)
	rig.Equal(t, found, []string{filepath.Join(dir, "a.toml"), filepath.Join(dir, "deep", ".hidden", "b.TOML"), filepath.Join(dir, "misspelt.toml")})
}

func TestAWrittenCheckIsReadBack(t *testing.T) {
	call := check.Call{ToolName: "pay", Args: `{"id":9007199254740993,"sum":49.990,"to":{"a b":"\"x\"\n\u007f😀","tags":[1,{"k":true}],"none":{}}}`}
	lines, ok := checkLines(check.Check{Calls: "pay", Args: call.Values(), MatchesNot: `\d"`})
	f, err := parse("[check]\n" + lines)
	rig.Must(t, err)
	rig.Equal(t, []any{ok, f.Check.MatchesNot, f.Check.Judge(check.Reply{Calls: []check.Call{call}}).Missed}, []any{true, `\d"`, ""})
	call.Args = strings.Replace(call.Args, "993", "992", 1)
	rig.Equal(t, f.Check.Judge(check.Reply{Calls: []check.Call{call}}).Passed, false)
	_, ok = checkLines(check.Check{Calls: "pay", Args: check.Values{"a": nil}})
	rig.Equal(t, ok, false)
}
