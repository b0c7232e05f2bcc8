package importer_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/importer"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/rig"
)

var damages = flag.Uint("damages", 4, "how many damaged copies of each transcript seed its fuzz target")

// damaged puts another value in the place of a few, or moves a line, since random bytes would seldom be JSON.
func damaged(file string, seed uint) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	odd := []string{`null`, `""`, `" "`, `"x"`, `-1`, `0`, `1e99`, `true`, `[]`, `{}`, `[null]`, `[{}]`, `["x"]`, `"\u0000"`, `"system"`, `"assistant"`, `"user"`}
	for range min(seed, 1+seed%3) {
		if lines := strings.SplitAfter(file, "\n"); random.IntN(4) == 0 {
			from, to := random.IntN(len(lines)), random.IntN(len(lines))
			lines[to] = lines[from] + lines[to][:random.IntN(2)*len(lines[to])]
			file = strings.Join(lines, "")
			continue
		}
		var starts []int
		for i := range len(file) - 2 {
			if file[i:i+2] == `":` && (i == 0 || file[i-1] != '\\') {
				starts = append(starts, i+2)
			}
		}
		if len(starts) > 0 {
			value := func(at int) string { return gjson.Get(file[at:], "..0").Raw }
			at := starts[random.IntN(len(starts))]
			others := append(slices.Clone(odd), value(starts[random.IntN(len(starts))]))
			file = file[:at] + others[min(random.IntN(len(odd)+5), len(odd))] + file[min(at+len(value(at)), len(file)):]
		}
	}
	return file
}

// fuzzReader wants a refusal in words for people, or else sessions whose every request is whole.
func fuzzReader(f *testing.F, seeds ...string) {
	for _, name := range seeds {
		for seed := range *damages + 1 {
			f.Add(string(read(f, name)), seed)
		}
	}
	r := apprig.New(f, rig.Options{})
	f.Fuzz(func(t *testing.T, text string, seed uint) {
		r, file := r.For(t), []byte(damaged(text, seed))
		got, err := importer.Import(t.Context(), r.Engine, rig.Owner, importer.Bytes(file), nil)
		if err != nil {
			if code := fault.From(err).Code; code == fault.Internal || code == fault.NotSaved || strings.Contains(err.Error(), "cannot be stored: event") {
				t.Fatal(err)
			}
			return
		}
		c := r.Join(got.SessionID)
		t.Cleanup(func() { _ = c.Session.Delete(context.Background()) })
		if got.Source != "" {
			wantWhole(t, r, c)
			rig.Equal(t, importOK(t, r, file).Added, 0)
		}
	})
}

func FuzzClaudeCode(f *testing.F) {
	agent, _ := filepath.Glob("testdata/transcripts/claude-code/subagents/*.jsonl")
	fuzzReader(f, "written/claude-code.jsonl", strings.TrimPrefix(agent[0], "testdata"))
}
func FuzzCodex(f *testing.F) { fuzzReader(f, "written/codex.jsonl") }
func FuzzPi(f *testing.F)    { fuzzReader(f, "written/pi.jsonl") }
func FuzzGeminiCLI(f *testing.F) {
	fuzzReader(f, "written/gemini-cli.jsonl", "transcripts/gemini-cli.jsonl")
}
func FuzzOpencode(f *testing.F)   { fuzzReader(f, "written/opencode.json") }
func FuzzATIF(f *testing.F)       { fuzzReader(f, "written/atif.json") }
func FuzzSpans(f *testing.F)      { fuzzReader(f, "written/genai.jsonl", "written/openinference.json") }
func FuzzRequestLog(f *testing.F) { fuzzReader(f, "written/requests.jsonl") }
