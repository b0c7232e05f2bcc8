package importer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/importer"
	"glassbox/internal/feature/importer/transcript"
	"glassbox/internal/feature/recording"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// Real agents wrote testdata/transcripts, in `e2e/agents/run.sh -run Transcript -fixtures DIR`. testdata/written has what those runs do not do.

func importOK(t testing.TB, r *rig.Rig, file []byte) importer.Imported {
	t.Helper()
	got, err := importer.Import(t.Context(), r.Engine, rig.Owner, importer.Bytes(file), nil)
	rig.Must(t, err)
	return got
}

// story gives a line for each take that a branch does not inherit: its context, and after ">" its reply.
func story(c *rig.Direct) (lines []string) {
	c.Session.Read(func(v engine.View) {
		words := func(ids []string) (texts []string) {
			for _, card := range v.Session.Lookup(ids) {
				text := map[session.CardType]string{session.ToolCall: card.Metadata.ToolName, session.Reasoning: "~"}[card.Type]
				texts = append(texts, text+card.Content+map[bool]string{true: "!"}[card.Metadata.IsError])
			}
			return texts
		}
		for _, b := range v.Session.Branches {
			for _, step := range b.Steps[b.ForkStep:] {
				for _, take := range step.Takes {
					parts := slices.Concat([]string{fmt.Sprintf("%s %d:", b.Name, step.Number)}, words(take.Input.Context), []string{">"}, words(take.CardIDs), take.Notes, []string{take.Error})
					lines = append(lines, strings.TrimSpace(strings.Join(parts, " ")))
				}
			}
		}
	})
	return lines
}

// wantWhole holds each request, which was stored piece by piece, to what reading all of it gives. Then it has an import check the export.
func wantWhole(t testing.TB, r *rig.Rig, c *rig.Direct) {
	t.Helper()
	c.Session.Read(func(v engine.View) {
		for _, take := range v.Session.Calls {
			base, err := v.Base(take.Input.Setup)
			rig.Must(t, err)
			sent, err := v.Sent(take.Seq, take.Model)
			rig.Must(t, err)
			rig.Equal(t, sent.Body, string(base.Body))
			rig.Equal(t, append([]string{}, base.CardIDs...), append([]string{}, take.Input.Context...))
			rig.Equal(t, []any{base.Instructions, base.Tuning, len(base.Tools)}, []any{take.Input.Setup.Instructions, take.Input.Setup.Tuning, len(take.Input.Setup.CustomTools)})
			change := foreign.Change{Instructions: base.Instructions, Tools: base.Tools, Tuning: base.Tuning}
			for i, part := range base.Parts {
				part.Card.ID = base.CardIDs[i]
				change.Items = append(change.Items, foreign.Item{Card: &part.Card, Part: i})
				text := func(c *session.Card) string {
					return string(c.Type) + plainjson.Canonical(strings.TrimSpace(c.Content))
				}
				rig.Equal(t, text(v.Session.Cards[part.Card.ID]), text(&part.Card))
			}
			if whole, err := base.Rewrite(change); err == nil && bytes.Equal(whole.Body, base.Body) {
				rig.Equal(t, sent.Spans, slices.DeleteFunc(append([]model.Span{}, whole.Spans...), func(s model.Span) bool { return s.Source == "" }))
			}
		}
	})
	export, err := c.Session.MaskedLinkedExport(t.Context())
	rig.Must(t, err)
	rig.Must(t, open(t, r, encode(t, export)).Session.Delete(t.Context()))
}

func linkedTo(t testing.TB, r *rig.Rig, c *rig.Direct) (linked []*rig.Direct) {
	view, err := recording.Describe(t.Context(), r.Engine, c.Session)
	rig.Must(t, err)
	rig.Equal(t, view.Changes, []recording.StandingChange{})
	for _, s := range view.Linked {
		linked = append(linked, r.Join(s.SessionID))
	}
	return linked
}

func TestARealAgentsTranscriptOpensAsSteps(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	both := []string{session.NoInstructions, session.NoTools}
	for name, want := range map[string]struct {
		title              string
		steps, compactions int
		known              session.Known
		missing            []string
	}{
		"claude-code.jsonl": {"Claude Code: Read the three files.", 9, 1, session.Verified, nil},
		"codex.jsonl":       {"Codex: Read the three files.", 6, 1, session.Rebuilt, nil},
		"pi.jsonl":          {"pi: Read the three files.", 7, 4, session.Rebuilt, nil},
		"gemini-cli.jsonl":  {"Gemini CLI: Read the three files.", 5, 0, session.Rebuilt, both},
		"opencode.json":     {"opencode: Reading files", 4, 0, session.Rebuilt, both},
	} {
		t.Run(name, func(t *testing.T) {
			file, done, err := transcript.Open(filepath.Join("testdata", "transcripts", name))
			rig.Must(t, err)
			defer done()
			var shares []float64
			got, err := importer.Import(t.Context(), r.Engine, rig.Owner, file, func(share float64) { shares = append(shares, share) })
			rig.Must(t, err)
			rig.Equal(t, []any{got.Title, got.Steps, got.Notes, slices.IsSorted(shares), shares[len(shares)-1]}, []any{want.title, want.steps, []string{}, true, 1.0})
			c := r.For(t).Join(got.SessionID)
			rig.Equal(t, c.State.Workspace, nil)
			rig.Equal(t, strings.Count(strings.Join(story(c), ""), session.CompactedNote), want.compactions)
			rig.Equal(t, len(c.State.Steps[1].ToolCalls), 2)
			for _, s := range append(linkedTo(t, r, c), c) {
				wantWhole(t, r, s)
				for _, step := range s.State.Steps {
					rig.Equal(t, []any{step.Known, step.Missing, step.UsageReported, step.DurationMs > 0}, []any{want.known, want.missing, true, true})
				}
			}
			summary, err := transcript.Peek(t.Context(), file)
			rig.Must(t, err)
			rig.Holds(t, summary.FirstMessage, "Read the three files.", true)
		})
	}
}

func TestASubAgentIsLinkedFromItsResult(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	file, done, err := transcript.Open("testdata/transcripts/claude-code.jsonl")
	rig.Must(t, err)
	defer done()
	got, err := importer.Import(t.Context(), r.Engine, rig.Owner, file, nil)
	rig.Must(t, err)
	c := r.Join(got.SessionID)
	result := c.State.Messages[slices.IndexFunc(c.State.Messages, func(c session.Card) bool { return c.Did().SessionID != "" })]
	rig.Equal(t, []string{result.Metadata.ToolName, r.Join(result.Did().SessionID).State.Title}, []string{"Agent", "Sub-agent: Look"})
}

func TestARequestThatWasTamperedWithIsNotVerified(t *testing.T) {
	r, file := apprig.New(t, rig.Options{}), string(read(t, "transcripts/claude-code.jsonl"))
	for change, want := range map[[2]string]string{
		{`"max_tokens":128000`, `"max_tokens":128001`}: "does not match the file's checksum",
		{`beta-content`, `beta-changed`}:               "lacks a part of this request",
	} {
		c := r.Join(importOK(t, r, []byte(strings.ReplaceAll(file, change[0], change[1]))).SessionID)
		rig.Equal(t, c.State.Steps[2].Known, session.Rebuilt)
		rig.Holds(t, strings.Join(c.State.Steps[2].Notes, ""), want, true)
		wantWhole(t, r, c)
	}
}

var written = map[string]struct {
	story, linked, notes []string
	usage                session.Usage
}{
	"claude-code.jsonl": {
		story: []string{
			`main 1: Read both. > ~Both. Read{"file_path":"a"} Task{}`,
			`main 2: Read both. ~Both. Read{"file_path":"a"} Task{} A No b.! > Only A.`,
			`main 3: Read both. ~Both. Read{"file_path":"a"} Task{} A No b.! Only A. Delete it. > Deleted.`,
			`From step 2 3: Read both. ~Both. Read{"file_path":"a"} Task{} A No b.! Only A. Keep it. > The agent went back to step 2, so this branch begins there. API Error: 529`,
			`From step 2 3: Read both. ~Both. Read{"file_path":"a"} Task{} A No b.! Only A. Keep it. > Kept. The agent sent the same request again.`,
			`From step 2 4: So far: A. > Ready. The agent compacted its history, with a summary in place of 9 cards.`,
		},
		linked: []string{"main 1: Look at b. > No b."}, usage: session.Usage{InputTokens: 9, OutputTokens: 30, CostUSD: new(0.000318)},
		notes: []string{"Skipped 1 record that Glassbox does not know: hologram (1).", "Dropped what identifies an account, from 2 records."},
	},
	"codex.jsonl": {
		story: []string{
			"main 1: Ping. > ping{}", "main 2: Ping. ping{} Down.! > It is down.", "main 3: Ping. ping{} Down.! It is down. Reboot. > Rebooted.",
			"From step 2 3: Ping. ping{} Down.! It is down. Wait. > Waiting. The agent went back to step 2, so this branch begins there.",
		},
		usage: session.Usage{InputTokens: 40, CacheReadTokens: 60, OutputTokens: 10, CostUSD: new(0.000186)},
	},
	"pi.jsonl": {
		story: []string{
			"main 1: Read. > ~Hm. read{}", "main 2: Read. ~Hm. read{} Long. > Read it.", "main 3: Read. ~Hm. read{} Long. Read it. Left. > Went left.",
			"main 4: Read. ~Hm. read{} Short. Read it. Left. Went left. On. > Went on. The agent replaced 1 card of its history.",
			"From step 2 3: Read. ~Hm. read{} Long. Read it. Ran `ls`\n(no output)\n\nCommand exited with code 2 > Went right. The agent went back to step 2, so this branch begins there.",
		},
		usage: session.Usage{InputTokens: 1, CacheReadTokens: 2, CacheWriteTokens: 3, OutputTokens: 4, CostUSD: new(0.5)},
	},
	"gemini-cli.jsonl": {
		story: []string{
			"main 1: List. > ls{} ~**Plan** List it.", "main 2: List. ls{} a b > Two files.", "main 3: List. ls{} a b Two files. Remove. > Removed.",
			"From step 2 3: List. ls{} a b Two files. Keep. > Kept. The agent went back to step 2, so this branch begins there.",
			"From step 2 4: <state_snapshot>Two files.</state_snapshot> Got it. Done? > Yes. The agent compacted its history, with a summary in place of 6 cards.",
		},
		usage: session.Usage{InputTokens: 30, CacheReadTokens: 20, OutputTokens: 7, CostUSD: new(0.00005025)},
	},
	"opencode.json": {
		story: []string{
			"main 1: Read. > read{}", "main 2: Read. read{} Long. > Read it.",
			"main 3: Read. read{} [Old tool result content cleared] Read it. What did we do so far? > A summary. The agent replaced 1 card of its history.",
			"main 4: What did we do so far? A summary. Go on. > Done. The agent compacted its history, with a summary in place of 4 cards.",
		},
		usage: session.Usage{InputTokens: 7, CacheReadTokens: 3, OutputTokens: 3, CostUSD: new(0.25)},
	},
	"atif.json": {
		story:  []string{`main 1: Count. > ask{"q":1}`, `main 2: Count. ask{"q":1} Three. > There are three.`},
		linked: []string{"main 1: How many? > Three."}, usage: session.Usage{InputTokens: 20, CacheReadTokens: 10, OutputTokens: 5, CostUSD: new(0.125)},
	},
	"genai.jsonl": {
		story: []string{`main 1: Weather? > weather{"city":"Oslo"}`, `main 2: Weather? weather{"city":"Oslo"} Snow. > It snows.`},
		notes: []string{"Skipped 1 model call with no messages. Instrumentation leaves those out until it is told to capture content."},
		usage: session.Usage{InputTokens: 15, CacheReadTokens: 5, OutputTokens: 3},
	},
	"openinference.json": {
		story: []string{"main 1: Weather? > weather{}", "main 2: Weather? weather{} Snow. > It snows."}, usage: session.Usage{InputTokens: 8, OutputTokens: 2},
	},
	"requests.jsonl": {
		story: []string{
			"main 1: One? > One. The file does not hold this reply, so it was taken from the next request.",
			"main 2: One? One. Two? > Overloaded", "main 2: One? One. Two? > Two. The agent sent the same request again.",
		},
		linked: []string{
			"main 1: Name this chat. > Counting",
			"main 2: Name this chat. Counting Shorter. > The provider held the earlier cards, and the agent sent only the new ones. The file holds no reply to this request.",
		},
		notes: []string{"Dropped what identifies an account, from 1 record."},
	},
}

func TestRewindsBranchesAndCompactionsAppearAsSuch(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	r.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Fine."} })
	for name, want := range written {
		t.Run(name, func(t *testing.T) {
			got := importOK(t, r, read(t, "written/"+name))
			c := r.For(t).Join(got.SessionID)
			rig.Equal(t, story(c), want.story)
			rig.Equal(t, got.Notes, append([]string{}, want.notes...))
			rig.Equal(t, fmt.Sprintf("%.9s", encode(t, c.State.Steps[0].Usage.CostUSD)), fmt.Sprintf("%.9s", encode(t, want.usage.CostUSD)))
			rig.Equal(t, c.State.Steps[0].Usage.Minus(want.usage).Total(), 0)
			var linked []string
			for _, s := range append(linkedTo(t, r, c), c) {
				if wantWhole(t, r, s); s != c {
					linked = append(linked, story(s)...)
				}
			}
			rig.Equal(t, linked, want.linked)
			rig.Equal(t, r.SQL(`SELECT count(*) FROM events WHERE data LIKE '%account-4711%'`), 0)

			// No provider has taken a rebuilt request, so it is repaired, and says what it lacks.
			c.Do(engine.BranchCreate{Name: "Again", FromStep: new(2)})
			if name == "genai.jsonl" || name == "openinference.json" || name == "opencode.json" {
				c.Do(engine.SettingsUpdate{SelectedModel: new(rig.Claude)})
			}
			missing, step := c.Last().Missing, c.Retry()
			plan, err := experiment.New(r.Engine).Estimate(t.Context(), c.Session, experiment.ExperimentAsk{Kind: "repeat", Subjects: []experiment.TakeName{{Step: 2}}})
			rig.Must(t, err)
			rig.Holds(t, plan.Warning, "does not hold", missing != nil)
			rig.Equal(t, []string{step.Status, r.Double.Last().Refused}, []string{"done", ""})
			notice := slices.IndexFunc(step.Repairs, func(r session.Repair) bool { return r.Kind == "incomplete" })
			if rig.Equal(t, notice >= 0, name != "requests.jsonl"); notice >= 0 {
				rig.Holds(t, step.Repairs[notice].Message, "glassbox record", true)
				rig.Holds(t, step.Repairs[notice].Message, "does not hold", missing != nil)
			}
		})
	}
}

func TestATimeIsReadWithItsZone(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	first := r.Join(importOK(t, r, read(t, "written/claude-code.jsonl")).SessionID).State.Steps[0]
	rig.Equal(t, []int64{first.Timestamp, first.DurationMs}, []int64{1777629600000, 4000})
}

func TestAFileThatHasGrownAddsOnlyWhatIsNew(t *testing.T) {
	for _, name := range []string{"transcripts/claude-code.jsonl", "transcripts/codex.jsonl", "transcripts/pi.jsonl", "transcripts/gemini-cli.jsonl", "written/claude-code.jsonl", "written/pi.jsonl"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, file := apprig.New(t, rig.Options{}), read(t, name)
			want := importOK(t, r, file)
			once := r.Join(want.SessionID)
			rig.Must(t, once.Session.Delete(t.Context()))
			var ids []string
			added, end := 0, 0
			for line := range bytes.Lines(file) {
				end += len(line)
				got, err := importer.Import(t.Context(), r.Engine, rig.Owner, importer.Bytes(file[:min(end+20, len(file))]), nil)
				if ids != nil || err == nil {
					rig.Must(t, err)
					ids, added = append(ids, got.SessionID), added+got.Added
				}
			}
			last := importOK(t, r, file)
			rig.Equal(t, []any{slices.Compact(ids), added, last.Added, last.Again}, []any{[]string{last.SessionID}, want.Steps, 0, true})
			grown := r.Join(last.SessionID)
			rig.Equal(t, strings.Fields(fmt.Sprint(grown.Context())), strings.Fields(fmt.Sprint(once.Context()))) // an echo may be spaced otherwise
			if rig.Equal(t, len(grown.State.Branches), len(once.State.Branches)); strings.HasPrefix(name, "transcripts") {
				rig.Equal(t, grown.State.Totals.Usage.Total(), once.State.Totals.Usage.Total())
			}
			wantWhole(t, r, grown)
		})
	}
}

func TestGrowthKeepsThePersonsChangesAndAnotherRunIsAnotherSession(t *testing.T) {
	r, file := apprig.New(t, rig.Options{}), read(t, "written/pi.jsonl")
	start := bytes.Join(slices.Collect(bytes.Lines(file))[:6], nil)
	c := r.Join(importOK(t, r, start).SessionID)
	r.Double.Queue(double.Reply{Text: "My own take."})
	c.Retry()
	c.Do(engine.CardEdit{CardID: c.State.ContextIDs[0], Content: new("Mine.")})
	mine, branch := c.Context(), c.State.Branches[0].ID
	rig.Equal(t, importOK(t, r, start).Added, 0)
	rig.Equal(t, importOK(t, r, file).SessionID, c.State.SessionID)

	c = r.Join(c.State.SessionID)
	rig.Holds(t, strings.Join(story(c), "\n"), "Imported after step 2 3: Read. ~Hm. read{} Long. Read it. Left. > Went left. This session had been changed here", true)
	c.Do(engine.BranchSwitch{BranchID: branch})
	rig.Equal(t, c.Context(), mine)
	rig.Equal(t, importOK(t, r, start).SessionID, c.State.SessionID)
	for _, words := range []string{"Long.", "Went on."} {
		rig.Equal(t, importOK(t, r, bytes.Replace(file, []byte(words), []byte("Other."), 1)).Again, false)
	}
}

func TestATranscriptAsPeopleSaveItIsTheSameOne(t *testing.T) {
	r, file := apprig.New(t, rig.Options{}), read(t, "transcripts/claude-code.jsonl")
	want := importOK(t, r, file)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(file)
	rig.Must(t, err)
	for name, saved := range map[string][]byte{
		"byte-order mark": append([]byte("\uFEFF"), file...),
		"UTF-16":          wide,
		"CRLF":            bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n\r\n")),
		"compressed":      zstd.EncodeTo(nil, file),
		"as a list":       slices.Concat([]byte("[\n"), bytes.ReplaceAll(bytes.TrimSpace(file), []byte("\n"), []byte(",\n")), []byte("\n]")),
		"half a line":     append(slices.Clone(file), `{"type":"user","message":{"content":"caf`+"\xc3"...),
		"ended by zeros":  append(slices.Clone(file), `{"type":"us`+"\x00\x00\n"...),
	} {
		if got := importOK(t, r, saved); got.SessionID != want.SessionID || got.Steps != want.Steps {
			t.Errorf("%s gives %+v", name, got)
		}
	}
	var spaced bytes.Buffer
	for line := range bytes.Lines(bytes.ReplaceAll(file, []byte("—"), []byte(`\u2014`))) {
		rig.Must(t, json.Indent(&spaced, line, "", " "))
	}
	rig.Equal(t, r.Join(importOK(t, r, spaced.Bytes()).SessionID).Last().Known, session.Verified)
}

func TestAFileThatCannotBeReadNamesItsLineOrItsKind(t *testing.T) {
	r, lines := apprig.New(t, rig.Options{}), slices.Collect(strings.Lines(string(read(t, "written/codex.jsonl"))))
	with := func(at int, line string) string {
		return strings.Join(slices.Insert(slices.Clone(lines), at-1, line+"\n"), "")
	}
	for _, c := range [][2]string{
		{with(4, `{"type":"response_item","payl`), "on line 4 cannot be read"},
		{with(7, "<<<<<<< HEAD"), "on line 7 cannot be read"},
		{with(3, "}"), "on line 3 cannot be read"},
		{with(5, `{"type":"caf`+"\xe9"+`"}`), "line 5 has bytes that are not UTF-8"},
		{with(2, `{"type":"`+strings.Repeat("x", 65<<20)+`"}`), "line 2 is longer than 32 MiB"},
		{string(read(t, "written/atif.json")[:200]), "cut short, in the record on line 4"},
		{lines[0], "This Codex file holds no conversation"},
		{`[{"title":"Hi","mapping":{}}]`, "a ChatGPT export"},
		{`{"trace":{"projectId":"p"},"observations":[]}`, "a Langfuse export"},
		{`{"display":"hi","pastedContents":{}}`, "~/.claude/projects"},
		{"SQLite format 3\x00", "opencode export"},
	} {
		refuse(t, r, []byte(c[0]), c[1])
	}
	_, err := importer.Import(t.Context(), r.Engine, "learner:1", importer.Bytes([]byte(strings.Join(lines, ""))), nil)
	rig.Equal(t, fault.From(err).Code, fault.Forbidden)
}

func TestALastLineThatIsPassedOverIsNamed(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	whole := read(t, "transcripts/pi.jsonl")
	want := fmt.Sprintf("Passed over line %d, the last of the file, which is half written or broken.", bytes.Count(whole, []byte("\n"))+1)
	for _, last := range []string{`{"type":"mess`, `{"type":"message",}` + "\n"} {
		rig.Equal(t, importOK(t, r, append(slices.Clone(whole), last...)).Notes, []string{want})
	}
}

func TestAFailedImportLeavesNoSession(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	huge := `{"source":"system","message":"` + strings.Repeat("x", engine.MaxText) + `"},{"source":"user"`
	refuse(t, r, bytes.Replace(read(t, "written/atif.json"), []byte(`{"source":"user"`), []byte(huge), 1), "The instructions")
	rig.Equal(t, r.SQL(`SELECT count(*) FROM sessions`), 0)
}
