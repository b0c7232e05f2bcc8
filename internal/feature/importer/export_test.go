package importer_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/importer"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var freeze = flag.String("freeze", "", "keep this version's export, and the requests that it sent, as testdata/exports/NAME")

func read(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	rig.Must(t, err)
	return data
}

func encode(t testing.TB, v any) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	rig.Must(t, enc.Encode(v))
	return out.Bytes()
}

func open(t testing.TB, r *rig.Rig, file []byte) *rig.Direct {
	t.Helper()
	imported, err := importer.Import(t.Context(), r.Engine, rig.Owner, importer.Bytes(file), nil)
	id := imported.SessionID
	rig.Must(t, err)
	return r.Join(id)
}

// refuse wants an error for people that holds the words, and no new session.
func refuse(t *testing.T, r *rig.Rig, file []byte, words string) {
	t.Helper()
	before, _ := r.Engine.List(t.Context(), rig.Owner, "")
	_, err := importer.Import(t.Context(), r.Engine, rig.Owner, importer.Bytes(file), nil)
	after, _ := r.Engine.List(t.Context(), rig.Owner, "")
	if err == nil || fault.From(err).Code == fault.Internal || !strings.Contains(err.Error(), words) || len(after) != len(before) {
		t.Errorf("want a refusal with %q, got %v and %d new sessions", words, err, len(after)-len(before))
	}
}

func tinyPicture(t testing.TB) []byte {
	var out bytes.Buffer
	rig.Must(t, png.Encode(&out, image.NewGray(image.Rect(0, 0, 3, 2))))
	return out.Bytes()
}

// everything uses each thing that a session can hold.
func everything(t *testing.T, r *rig.Rig) *rig.Direct {
	c := r.NewSession()
	r.Double.Queue(
		double.Reply{Reasoning: "Two tools.", Calls: []double.Call{{Name: "calculator", Args: `{"expression":"6*7"}`}, {Name: "fridge", Args: `{}`}}},
		double.Reply{Text: "First <take> & 日本語."}, double.Reply{Text: "Second take."}, double.Reply{Status: 400, Error: "No."},
		double.Reply{Text: "In short."}, double.Reply{Reasoning: "Hm.", Text: "On the fork."},
	)
	c.Do(engine.InstructionsUpdate{Instructions: new("Be brief.")})
	c.Do(engine.SettingsUpdate{EnabledTools: []string{"calculator", "fridge"}, Budget: &session.Budget{USD: 5}, CustomTools: []session.ToolDef{{Name: "fridge", Description: "Look inside.", Schema: json.RawMessage(`{"type":"object","description":"<cold> & dark"}`)}}})
	for _, doc := range []engine.Document{
		{Name: "notes.txt", Content: "Line one\nLine two \u2028"},
		{Name: "grey.png", Picture: tinyPicture(t), Image: &session.Image{MediaType: "image/png", Width: 3, Height: 2}},
	} {
		_, err := c.Session.AddDocument(t.Context(), "", doc)
		rig.Must(t, err)
	}
	question := c.Say("What is for dinner?")
	c.Do(engine.ToolAnswer{CallID: c.Step().ToolCalls[1].CardID, Result: new(wire.Text("Eggs"))})
	c.Step()
	c.Step()
	c.Do(engine.CardEdit{CardID: question, Content: new("What is for lunch?")})
	c.Retry()
	c.Retry()
	c.Do(engine.TakeSelect{StepNumber: 4, Take: 1})
	c.Do(engine.SnapshotCreate{Name: "Fed"})
	c.Do(engine.CardSummarize{CardIDs: c.State.ContextIDs[:1]})
	c.Do(engine.SnapshotRestore{SnapshotID: c.State.Snapshots[0].ID})
	c.Do(cell.Run{Language: "javascript", Code: new("const f = (n) => n * 2;\nsetTimeout(() => console.log(f(21)));")})
	main := c.State.BranchID
	c.Do(engine.BranchCreate{Name: "fork", FromStep: new(3)})
	c.Do(engine.SettingsUpdate{SelectedModel: new(rig.Models[1])})
	c.Offstage(c.State.ContextIDs[0])
	c.Step()
	c.Say("And tomorrow?")
	c.Do(engine.BranchSwitch{BranchID: main})
	c.Do(engine.SessionRename{Name: "Everything"})

	r.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Eggs."} })
	_, err := experiment.Predict(t.Context(), c.Session, "", experiment.Guess{Kind: experiment.GuessMentions, Text: "eggs", Confidence: 80})
	rig.Must(t, err)
	_, err = experiment.New(r.Engine).Why(t.Context(), c.Session, experiment.TakeName{Step: 2}, experiment.WhyAsk{Short: check.Short{Contains: "Eggs"}, Samples: new(8)})
	rig.Must(t, err)
	return c
}

// contents is all that a session shows, on every branch.
type contents struct {
	States      []wire.State
	Past        map[string]string
	Next        []string
	Pictures    [][]byte
	Runs        []cell.RunDetails
	Experiments []experiment.Experiment
	Predictions []experiment.Prediction
	Tree        experiment.BranchTree
}

func contentsOf(t testing.TB, c *rig.Direct) (all contents) {
	all.Past = map[string]string{}
	c.Session.Read(func(v engine.View) {
		all.Predictions, all.Tree = experiment.Predictions(v.Session), experiment.Tree(v.Session)
		for i := range all.Predictions {
			all.Predictions[i].SessionID = ""
		}
		for _, x := range experiment.StateOf(v.Session).Experiments {
			all.Experiments = append(all.Experiments, experiment.View(v.Session, x))
		}
	})
	for _, b := range c.State.Branches {
		state, err := c.Session.State(b.ID)
		rig.Must(t, err)
		state.SessionID, state.Imported = "", false
		all.States = append(all.States, state)
		next, _ := c.Session.NextRequest(t.Context(), b.ID) // there may be nothing to answer
		all.Next = append(all.Next, next.Body)
		for _, step := range state.Steps {
			for _, take := range step.Takes {
				if take.Received != nil {
					sent, err := c.Session.PastRequest(engine.TakeRef{BranchID: b.ID, Step: step.StepNumber, Take: take.Number})
					rig.Must(t, err)
					all.Past[fmt.Sprintf("%s, step %d, take %d", b.Name, step.StepNumber, take.Number)] = sent.Body
				}
			}
		}
		for _, card := range state.Messages {
			if card.Metadata.Image != nil {
				whole, err := c.Session.Picture(card.ID)
				rig.Must(t, err)
				all.Pictures = append(all.Pictures, whole.Picture)
			} else if card.Metadata.Run != nil {
				run, err := cell.Details(c.Session, card.Metadata.Run.RunID)
				rig.Must(t, err)
				all.Runs = append(all.Runs, run)
			}
		}
	}
	return all
}

func TestExportImportExportGivesTheSameBytes(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	original := everything(t, r)
	file, want := encode(t, original.Session.Export()), contentsOf(t, original)
	rig.Equal(t, []int{len(want.States), len(want.Past), len(want.Pictures), len(want.Runs), len(want.Experiments)}, []int{2, 7, 2, 1, 1})
	rig.Equal(t, want.Past["fork, step 4, take 1"], string(r.Double.Requests()[5].Body))

	var indented bytes.Buffer
	rig.Must(t, json.Indent(&indented, file, "", "\t"))
	for _, saved := range [][]byte{file, append([]byte("\ufeff"), bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte("\r\n"))...), utf16File(indented.String())} {
		copied := open(t, r, saved)
		rig.Equal(t, string(encode(t, copied.Session.Export())), string(file))
		rig.Equal(t, contentsOf(t, copied), want)
		rig.Equal(t, copied.State.Imported, true)
	}

	if *freeze != "" {
		name := filepath.Join("testdata", "exports", *freeze)
		rig.Must(t, os.WriteFile(name+".export", indented.Bytes(), 0o644))
		rig.Must(t, os.WriteFile(name+".requests", encode(t, want.Past), 0o644))
	}
}

// The files are people's exports from earlier versions. Add to them with -freeze, and never change one.
func TestEveryEarlierExportOpens(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	r.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Still here."} })
	names, _ := filepath.Glob("testdata/exports/*.export")
	rig.Equal(t, len(names) > 0, true)
	for _, name := range names {
		name = strings.TrimSuffix(strings.TrimPrefix(name, "testdata"), ".export")
		c := open(t, r, read(t, name+".export"))
		got := contentsOf(t, c)
		var sent map[string]string
		rig.Must(t, json.Unmarshal(read(t, name+".requests"), &sent))
		rig.Equal(t, got.Past, sent)
		rig.Equal(t, []any{c.State.Title, len(got.States), c.State.Snapshots[0].Name, len(c.State.Steps[3].Takes), c.State.Steps[4].Undone}, []any{"Everything", 2, "Fed", 3, true})
		rig.Equal(t, []any{got.Runs[0].Output, len(got.Runs[0].Trace.Steps), got.Pictures[0][:4]}, []any{"42\n", got.Runs[0].TraceSteps, []byte("\x89PNG")})
		rig.Equal(t, []any{got.Experiments[0].Why.Baseline, len(got.Predictions)}, []any{1.0, 1})
		c.Do(engine.SettingsUpdate{SelectedModel: new(rig.Claude)})
		rig.Equal(t, c.Card(c.Step().CardIDs[0]).Content, "Still here.")
	}
}

// file is an export that a test can change anywhere.
type file struct {
	Format  string  `json:"format"`
	Version any     `json:"version"`
	Events  []entry `json:"events"`
}

type entry struct {
	Seq  int    `json:"seq"`
	At   int64  `json:"at"`
	Type string `json:"type"`
	Data object `json:"data"`
}

type object = map[string]any

func fixture(t testing.TB) (f *file) {
	rig.Must(t, json.Unmarshal(read(t, "exports/1.export"), &f))
	return f
}

// find gives the first object at a path, such as "card.metadata" or "cards.0", in an event of that type.
func (f *file) find(eventType, path string) object {
	for _, e := range f.Events {
		var at any = e.Data
		for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
			if list, ok := at.([]any); ok {
				at = list[0]
			} else {
				fields, _ := at.(object)
				at = fields[name]
			}
		}
		if found, ok := at.(object); ok && e.Type == eventType {
			return found
		}
	}
	panic("the fixture has no " + eventType + " with " + path)
}

func (f *file) add(eventType string, data object) {
	f.Events = append(f.Events, entry{Seq: len(f.Events) + 1, At: 1, Type: eventType, Data: data})
}

func TestAWrongExportIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	set := func(eventType, path, name string, value any) func(*file) {
		return func(f *file) { f.find(eventType, path)[name] = value }
	}
	for words, change := range map[string]func(*file){
		"version 2, from a newer Glassbox":  func(f *file) { f.Version = 2 },
		`"version" is missing`:              func(f *file) { f.Version = "one" },
		`"format" is not`:                   func(f *file) { f.Format = "diary" },
		"holds no events":                   func(f *file) { f.Events = []entry{} },
		"missing or out of order":           func(f *file) { f.Events = append(f.Events[:3], f.Events[4:]...) },
		`type "dream.began"`:                func(f *file) { f.add("dream.began", object{}) },
		"starts with its only creation":     func(f *file) { f.add("session.created", f.Events[0].Data) },
		"its time is impossible":            func(f *file) { f.Events[2].At = -1 },
		"no step is running":                func(f *file) { f.add("step.finished", object{"status": "done"}) },
		"has no workspace":                  func(f *file) { f.add("terms.changed", object{"terms": object{"permission": "auto"}}) },
		`field "mood"`:                      set("card.added", "card", "mood", "new"),
		`"card.content" cannot be a JSON`:   set("card.added", "card", "content", 5),
		`unknown type "system"`:             set("card.added", "card", "type", "system"),
		"not an id that Glassbox makes":     set("card.added", "card", "id", "instructions"),
		"edit of no earlier card":           func(f *file) { c := f.find("card.added", "card"); c["metadata"] = object{"editOf": c["id"]} },
		"not the one described":             set("card.added", "card.metadata.image", "mediaType", "text/html"),
		"only a document that says so":      set("card.added", "", "picture", "PHN2Zz4="),
		"names another step":                set("step.finished", "cards.0.metadata", "stepNumber", 9),
		`cannot end as "running"`:           set("step.finished", "", "status", "running"),
		"usage is negative":                 set("step.finished", "usage", "costUsd", -100),
		"is too large":                      set("step.finished", "usage", "costUsd", 1e308),
		"trace of its run is damaged":       set("step.finished", "cell", "traceSteps", 999),
		"does not match its checksum":       set("step.started", "request.body.0", "text", "{}"),
		"builds on event 2, which has none": set("step.started", "request", "base", 2),
		"a model step has a request":        set("step.started", "", "kind", "model"),
		"cannot name a tool":                set("settings.changed", "settings.customTools.0", "name", "my tool"),
		"must describe an object":           set("settings.changed", "settings.customTools.0", "schema", object{"type": "string"}),
		"A temperature is between":          set("settings.changed", "settings.tuning", "temperature", 9),
		"one line of ordinary text":         set("session.renamed", "", "title", "a\x1b[2Jb"),
		"long requests to be checked":       set("step.started", "request.body.0", "len", 1<<29),
		"too many branches": func(f *file) {
			for i := range 4200 {
				f.add("card.added", object{"card": object{"id": fmt.Sprint("c_", i), "type": "user"}})
			}
			for i := range 4200 {
				f.add("branch.created", object{"id": fmt.Sprint("b_", i), "name": "again"})
			}
		},
	} {
		f := fixture(t)
		change(f)
		refuse(t, r, encode(t, f), words)
	}
	whole := read(t, "exports/1.export")
	refuse(t, r, whole[:len(whole)/2], "cut short")
	crowd := `{"format":"glassbox-session","version":1,"events":[{"seq":1,"at":1,"type":"step.finished","data":{"cards":[` + strings.Repeat("{},", 500_000) + `{}]}}]}`
	refuse(t, r, []byte(crowd), "too many")
	refuse(t, r, make([]byte, importer.MaxBytes+1), "at most 200 MiB")
}

func TestAnImportGainsNoWorkspaceOwnerOrRunningStep(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	f := fixture(t)
	created := f.find("session.created", "")
	created["owner"], created["workspace"] = "someone else", object{"dir": t.TempDir(), "permission": "auto", "sandbox": "none"}
	f.find("settings.changed", "settings")["enabledTools"] = []string{"bash", "calculator"}
	for i, e := range f.Events {
		if e.Data["kind"] == "tools" {
			f.Events = f.Events[:i+1]
			break
		}
	}
	f.add("terms.changed", object{"terms": object{"permission": "auto", "sandbox": "none", "allowNetwork": true}})
	for i, e := range f.Events {
		if e.Data["kind"] == "model" {
			f.add("experiment.started", object{"id": "x_1", "kind": "repeat", "samples": 5, "subjects": []object{{"startSeq": i + 1}}})
		}
	}
	older := r.NewSession()

	c := open(t, r, encode(t, f))
	rig.Equal(t, []any{c.State.Workspace == nil, c.State.Origin.Kind, c.State.Running, c.Last().ErrorCode}, []any{true, session.FromCoding, false, fault.Interrupted})
	c.Session.Read(func(v engine.View) {
		rig.Equal(t, experiment.StateOf(v.Session).Experiments[0].End.Status, session.Failed)
	})
	_, err := r.Engine.Open(t.Context(), "someone else", c.State.SessionID)
	rig.Equal(t, fault.Is(err, fault.NotFound), true)
	list, err := r.Engine.List(t.Context(), rig.Owner, "")
	rig.Must(t, err)
	rig.Equal(t, []any{list[0].SessionID, list[0].Workspace, list[0].UpdatedAt >= older.State.CreatedAt}, []any{c.State.SessionID, "", true})

	// The tools that are gone do not stand in the way of a change, or of a step.
	c.Do(engine.SettingsUpdate{EnabledTools: c.State.EnabledTools, SelectedModel: new(rig.Claude)})
	r.Double.Queue(double.Reply{Text: "Going on."})
	rig.Equal(t, c.Step().Status, "done")

	// Only a request that was sent from here may put a real key into a copied command.
	for step, keyed := range map[int]bool{2: false, 4: true} {
		sent, err := c.Session.PastRequest(engine.TakeRef{Step: step})
		rig.Must(t, err)
		rig.Holds(t, encode(t, sent.Endpoint), "ANTHROPIC_API_KEY", keyed)
	}
	rig.Holds(t, encode(t, c.Session.Export()), `"owner":""`, true)
}
