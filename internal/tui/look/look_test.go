package look_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
	"glassbox/internal/tui/look"
	"glassbox/internal/tui/plain"
)

var update = flag.Bool("update", false, "rewrite the golden frames")

const (
	markdown = "# Median\n\nIt took the **upper** middle of `values`, in *about* ~3 or ~4 cases. Keep <rules> and &lt;, see [the docs](https://example.test/a).\n" +
		"日本語のとても長い文章は、空白がなくても端で折り返されなければなりません。これで二行になります。\n\n" +
		"9. nine\n10. ten\n    - nested\n\n> quoted\n\n<details>\nas written\n</details>\n\n" +
		"```go\nfunc f() string {\n\treturn \"a\" + g(1) // why\n}\n```\n\n| name | n |\n|---|--:|\n| 幅 | 10 |\n\n---\n"
	diff = "--- a/q.sql\n+++ b/q.sql\n@@ -1,3 +1,3 @@\n select 1;\n--- an old comment\n+++ a new one\n \tfrom t\n@@ -40 +40 @@\n-a\n+b\n\\ No newline at end of file\n"
)

func status(used, cached int, cost *float64) look.Status {
	usage := session.Usage{InputTokens: 1000 - cached, CacheReadTokens: cached, OutputTokens: 44_100, CostUSD: cost}
	return look.Status{
		Used: used, Window: 200_000, Totals: wire.Totals{ToolCalls: 7, Usage: usage}, Turns: 3, Elapsed: 65 * time.Second,
		Model: "anthropic/claude-sonnet-5-5", Sandbox: "bwrap",
	}
}

var components = map[string]func(look.Look) [][]string{
	"messages": func(l look.Look) [][]string {
		return [][]string{
			l.User("Two lines,\nwith a <tag>"), l.Thinking(strings.Repeat("Let me think. ", 30), 2), l.Thought("It is the even case."),
			l.Streaming("So far **so", false), l.Note("plan mode: Plan mode is on."), l.Problem("The key was refused."),
			l.Facts("Status", [2]string{"Model", "a/b"}, [2]string{"Permission", strings.Repeat("long words ", 9)}),
		}
	},
	"markdown": func(l look.Look) [][]string { return [][]string{l.Reply(markdown, false)} },
	"panels": func(l look.Look) [][]string {
		long := `{"command":"echo ` + strings.Repeat("0123456789", 9) + `"}`
		edit := look.Call{Name: "edit_file", Args: `{"path":"q.sql","new_text":"a\nb"}`, Result: "Edited.", Ended: true, Facts: session.Facts{Changed: []string{"q.sql"}, Diff: diff}}
		return [][]string{
			l.Panel(look.Call{Name: "list_dir", Args: "{}"}),
			l.Panel(look.Call{Name: "bash", Args: long, Spinner: "⠋"}),
			l.Panel(look.Call{Name: "read_file", Args: `{"path":"a.txt"}`, Result: strings.Repeat("123456789\n", 40), Ended: true}),
			l.Panel(look.Call{Name: "bash", Args: `{"command":"make test"}`, Result: "Exit code 2.\n" + strings.Repeat("ok\n", 90) + "======\nFAILED test_even", Ended: true, Facts: session.Facts{ExitCode: new(2)}}),
			l.Panel(look.Call{Name: "bash", Args: `{"broken`, Result: "Not run.", Ended: true, Failed: true}),
			l.Panel(edit), l.Whole(edit),
			l.Diff("diff --git a/new.txt b/new.txt\nnew file mode 100644\n--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+hello\n"),
		}
	},
	"status": func(l look.Look) [][]string {
		unknown := look.Status{Used: 950, Totals: wire.Totals{UnpricedCalls: 1, Usage: session.Usage{InputTokens: 9}}, NoCache: true, Unconfined: true, Model: "a/b", Modes: []string{"plan"}}
		// Each pair of bars stands on either side of a change of colour.
		return [][]string{
			l.StatusBar(status(3200, 810, new(0.0042))), l.StatusBar(status(119_999, 800, new(0.01))), l.StatusBar(status(120_000, 510, new(12.345))),
			l.StatusBar(status(159_999, 500, nil)), l.StatusBar(status(160_000, 0, nil)), l.StatusBar(status(260_000, 1000, nil)), l.StatusBar(unknown),
		}
	},
	"prompts": func(l look.Look) [][]string {
		rows := []look.Row{{Label: "/help", About: "List the commands"}, {Label: "/context", About: "List the cards"}, {Label: "幅", Faded: true}, {Label: "d"}, {Label: "e"}}
		return [][]string{
			l.Question(wire.Question{Kind: "permission", ToolName: "bash", Reason: "It deletes files.", Detail: "rm -rf build\n@@ -1 +1 @@\n--- still part of it"}),
			l.Question(wire.Question{Kind: "permission", ToolName: "edit_file", Reason: "It changes a file.", Detail: diff}),
			l.Question(wire.Question{Kind: "result", Reason: "Which one?"}), l.List(rows, 1, 4),
		}
	},
}

var (
	sgr     = regexp.MustCompile("\x1b\\[([0-9;]*)m")
	sgrName = map[string]string{"1": "bold", "2": "dim", "3": "italic", "31": "red", "32": "green", "33": "yellow", "36": "cyan", "94": "blue", "95": "magenta"}
)

// legible writes styles as ‹bold green›text‹›.
func legible(frame string) string {
	return sgr.ReplaceAllStringFunc(frame, func(code string) string {
		var names []string
		for n := range strings.SplitSeq(code[2:len(code)-1], ";") {
			names = append(names, sgrName[n])
		}
		return "‹" + strings.Join(names, " ") + "›"
	})
}

func TestGoldenFrames(t *testing.T) {
	for name, draw := range components {
		t.Run(name, func(t *testing.T) {
			var frame string
			for _, block := range draw(look.New(80, true)) {
				frame += strings.Join(block, "\n") + "\n\n"
			}
			got, file := ansi.Strip(frame)+"With styles:\n\n"+legible(frame), filepath.Join("testdata", name+".txt")
			if *update {
				rig.Must(t, os.WriteFile(file, []byte(got), 0o644))
			}
			want, err := os.ReadFile(file)
			rig.Must(t, err)
			rig.Equal(t, got, string(want))
		})
	}
}

func TestEveryLineFits(t *testing.T) {
	for name, draw := range components {
		for _, width := range []int{30, 41, 80, 200} {
			for _, line := range slices.Concat(draw(look.New(width, false))...) {
				if ansi.StringWidth(line) > width || strings.Contains(line, "\n") {
					t.Errorf("%s at %d columns: %q", name, width, ansi.Strip(line))
				}
			}
		}
	}
}

func TestControlSequencesAreShownAndNotObeyed(t *testing.T) {
	const odd = "a\x1b[2J\x1b[8m\x1b]52;c;eA==\a\u009b1A\r\b\u202e &#27;[1A"
	l, quoted := look.New(200, true), `{"command":"a\u001b[2J"}`
	call := look.Call{Name: odd, Args: quoted, Result: odd, Ended: true, Facts: session.Facts{ExitCode: new(1), Diff: "+++ " + odd + "\n@@ -0,0 +1 @@\n+" + odd}}
	for i, block := range [][]string{
		l.User(odd), l.Thought(odd), l.Thinking(odd, 3), l.Note(odd), l.Problem(odd), l.Facts(odd, [2]string{odd, odd}),
		l.Reply(fmt.Sprintf("# %[1]s\n\n[%[1]s](%[1]s) `%[1]s`\n\n```sh\n%[1]s\n```\n\n|%[1]s|\n|-|", odd), false),
		l.Panel(call), l.Whole(call), l.List([]look.Row{{Label: odd, About: odd}}, 0, 5), {l.Hint(odd)},
		l.StatusBar(look.Status{Model: odd, Sandbox: odd, Modes: []string{odd}}),
		l.Question(wire.Question{ToolName: odd, Reason: odd, Detail: odd}), l.Question(wire.Question{Kind: "result", Reason: odd}),
	} {
		drawn := strings.Join(block, " ")
		text := sgr.ReplaceAllString(drawn, "")
		if strings.Contains(drawn, "\x1b[8m") || strings.ContainsFunc(text, unicode.IsControl) || strings.Contains(text, "\u202e") || !strings.Contains(text, `\x1b[2J`) {
			t.Errorf("component %d: %q", i, text)
		}
	}
}

func TestShortNumbers(t *testing.T) {
	for n, want := range map[int]string{999: "999", 1000: "1K", 3240: "3.2K", 99_960: "100K", 200_000: "200K", 999_600: "1M", 1_048_576: "1M", 1_500_000: "1.5M"} {
		rig.Equal(t, look.Tokens(n), want)
	}
	rig.Equal(t, look.Elapsed(2*time.Hour+3*time.Minute), "2h03m")
	rig.Equal(t, []string{plain.Cost(0), plain.Cost(0.00002), plain.RoughCost(0.00002), plain.RoughCost(0.002)}, []string{"$0.00", "<$0.0001", "<$0.0001", "~$0.0020"})
}
