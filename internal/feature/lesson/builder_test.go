package lesson

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

var owners = Shelf{All: true}

// open gives a lesson's form as it comes back from a browser.
func (d desk) open(id string) (save LessonSave) {
	e, err := d.Edit(d.t.Context(), owners, id)
	rig.Must(d.t, err)
	data, err := json.Marshal(e)
	rig.Must(d.t, err)
	rig.Holds(d.t, string(data), ":null", false)
	rig.Must(d.t, json.Unmarshal(data, &save))
	return save
}

func TestTheBuilderLosesNoFieldOfAnyLesson(t *testing.T) {
	d := newDesk(t)
	d.add(strings.Replace(mine, "level = 2", "level = 2\nneeds = 'luck'\n[[customTools]]\nname = 'pay'\ndescription = 'Pays'\nschema = '{\"type\":\"object\"}'", 1) +
		"check.calls = 'pay'\ncheck.args.amount = 49.99\ncheck.args.count = 3\ncheck.argsNot.'to whom' = 'Bo'\ncheck.matches = '\\d+'\n")
	all, err := d.all(t.Context())
	rig.Must(t, err)
	for _, f := range all {
		saved, err := d.Save(t.Context(), owners, d.open(f.ID))
		rig.Must(t, err)
		got, err := d.find(t.Context(), saved.ID)
		rig.Must(t, err)
		rig.Equal(t, []any{f.ID, saved.ID == f.ID, saved.Afresh}, []any{f.ID, !f.builtIn, false})
		got.ID, got.Title, got.Level = f.ID, f.Title, f.Level
		want, _ := f.write()
		data, _ := got.write()
		rig.Equal(t, string(data), string(want))
	}
}

func TestTheBuilderSavesEveryKindAndOverwritesNothingUnasked(t *testing.T) {
	d := newDesk(t)
	a := d.begin("stale-document")
	a.Do(engine.InstructionsUpdate{Instructions: new("Be brief.")})
	start, err := d.startingFrom(a.live, "")
	rig.Must(t, err)
	form, err := formOf(start)
	rig.Must(t, err)
	rig.Equal(t, []any{form.Instructions, len(form.Cards), form.Cards[2].Offstage, form.More}, []any{"Be brief.", 3, true, ""})

	form.Title, form.Tasks = "Mine", []TaskForm{
		{Kind: doChoose, Text: "Which?", Choices: []string{"", "A", "B"}, Right: new(2), Hints: []string{" "}, Says: []string{"of another kind"}},
		{Kind: doWrite, Text: "Why?"},
		{Kind: doCell, Text: "Mend it.", Cell: CellGoal{Code: "console.log(1)", Prints: "2"}},
		{Kind: doAnswer, Text: "Ask.", Says: []string{"yes", ""}, More: "check.differs = true"},
	}
	saved, err := d.Save(t.Context(), owners, LessonSave{Form: form})
	rig.Must(t, err)
	edit, stale := d.open(saved.ID), d.open(saved.ID)
	first, last := edit.Form.Tasks[0], edit.Form.Tasks[3]
	rig.Equal(t, []any{saved.Draft, first.Choices, *first.Right, len(first.Hints), last.Says, last.More}, []any{true, []string{"A", "B"}, 1, 0, []string{"yes"}, "[check]\ndiffers = true"})

	for more, told := range map[string]string{"check.diffres = true": `Task 4, in its other settings: There is no field "check.diffres"`, "check.differs = yes": "Line 1"} {
		wrong := d.open(saved.ID)
		wrong.Form.Tasks[3].More = more
		_, err := d.Save(t.Context(), owners, wrong)
		rig.Holds(t, fault.From(err).Message, told, true)
	}

	assigned := Shelf{All: true, Assigned: []string{saved.ID}}
	edit.Form.Tasks[0], edit.Form.Tasks[1] = edit.Form.Tasks[1], edit.Form.Tasks[0]
	for _, edit.Afresh = range []bool{false, true} {
		saved, err := d.Save(t.Context(), assigned, edit)
		rig.Must(t, err)
		rig.Equal(t, []bool{saved.Held, d.open(edit.Form.ID).Version == edit.Version}, []bool{!edit.Afresh, !edit.Afresh})
	}
	_, err = d.Save(t.Context(), owners, stale)
	rig.Equal(t, []any{fault.Is(err, fault.Conflict), d.open(saved.ID).Form.Tasks[0].Kind}, []any{true, doWrite})
	_, err = d.Edit(t.Context(), Shelf{Author: "a colleague"}, saved.ID)
	rig.Equal(t, fault.Is(err, fault.NotFound), true)
}

func TestALessonOrAKitFromASessionStartsAsItStood(t *testing.T) {
	d := newDesk(t)
	all, err := d.all(t.Context())
	rig.Must(t, err)
	for _, f := range all {
		a := d.begin(f.ID)
		spare := session.ToolDef{Name: "spare", Schema: json.RawMessage(`{"type":"object"}`)}
		a.Do(engine.SettingsUpdate{
			CustomTools: append(a.State.CustomTools, spare), EnabledTools: append([]string{}, a.State.EnabledTools...),
			ThroughTools: new(true), Tuning: &session.Tuning{Effort: "low", Temperature: new(0.0), MaxOutput: 77},
		})
		start, err := d.startingFrom(a.live, "")
		rig.Must(t, err)
		form, err := formOf(start)
		rig.Must(t, err)
		form.Title, form.Tasks = "Mine", []TaskForm{{Text: "Ask."}}
		saved, err := d.Save(t.Context(), owners, LessonSave{Form: form})
		rig.Must(t, err)
		played := d.begin(saved.ID)
		rig.Equal(t, []any{f.ID, played.State.Origin.TokenLimit, played.State.Origin.Level}, []any{f.ID, f.TokenLimit, max(f.Level, 1)})

		content, err := kit.OfBranch(d.Engine, a.live, "")
		rig.Must(t, err)
		rig.Equal(t, len(content.PretendTools), len(f.PretendTools))
		id, err := kit.Begin(t.Context(), d.Engine, rig.Owner, kit.Start{KitContent: content})
		rig.Must(t, err)
		for _, copied := range []*rig.Direct{played.Direct, d.Join(id)} {
			again, err := kit.OfBranch(d.Engine, copied.Session, "")
			rig.Must(t, err)
			rig.Equal(t, []any{f.ID, copied.State.Setup, copied.State.Tools, again.PretendTools, copied.Context()}, []any{f.ID, a.State.Setup, a.State.Tools, content.PretendTools, a.Context()})
		}
		rig.Must(t, d.Remove(t.Context(), saved.ID))
	}
}

func TestAKitBringsItsPretendToolsToAnOpenSession(t *testing.T) {
	d := newDesk(t)
	add := func(c *rig.Direct, k wire.KitContent) error { return kit.Add(t.Context(), d.Engine, c.Session, "", k) }
	lockers, err := kit.OfBranch(d.Engine, d.begin("one-step-leads-on").live, "")
	rig.Must(t, err)
	plain := d.NewSession()
	own := len(plain.State.Tools)
	rig.Must(t, add(plain, lockers))
	plain.WaitFor(func(s wire.State) bool { return len(s.Tools) == own+2 })
	rig.Equal(t, plain.Step().ToolResults[0].Result, "Mira has locker 86.")
	rig.Must(t, add(plain, lockers))

	lockers.PretendTools[0].Results = []wire.PretendResult{{Text: "Another."}}
	rig.Equal(t, fault.From(add(plain, lockers)).Code, fault.Conflict)

	// A session that was kept to its pretend tools gets the lab's that a kit names.
	a := d.begin("one-step-leads-on")
	rig.Must(t, add(a.Direct, wire.KitContent{Tools: []string{"calculator"}}))
	content, err := kit.OfBranch(d.Engine, a.live, "")
	rig.Equal(t, []any{err, content.Tools, len(content.PretendTools)}, []any{nil, []string{"calculator"}, 2})
}

const commented = `# For Year 8
id = "mine"
title = "Mine" # not final
level = 2
# Ask Jo
needs = "luck # no comment"

# The bait
[[cards]]
type = "user"
content = """
# A heading
Hello"""

[[tasks]] # An easy one
text = "First"
hints = [
  # too plain?
  "Look", # or listen
]
# Some models shout
check.says = ["yes"]
# Strict
check.matches = "y"

# The hard one
[[tasks]]
text = "Second"
check.do = "write"
# To do: a third
`

func TestTheBuilderKeepsEachCommentWithWhatItIsAbout(t *testing.T) {
	d := newDesk(t)
	d.add(strings.ReplaceAll(commented, "\n", "\r\n"))
	edit := d.open("mine")
	rig.Holds(t, edit.Form.More, "# Ask Jo\nneeds", true)
	slices.Reverse(edit.Form.Tasks)
	edit.Form.Cards = slices.Insert(edit.Form.Cards, 0, LessonCard{Type: session.User, Content: "New"})
	edit.Form.Tasks[0].More += "\n# Typed here"
	var sources []string
	for range 2 {
		_, err := d.Save(t.Context(), owners, edit)
		rig.Must(t, err)
		f, err := d.find(t.Context(), "mine")
		rig.Must(t, err)
		sources, edit = append(sources, f.source), d.open("mine")
	}
	for _, want := range []string{
		"# For Year 8\nid =", "# not final\ntitle =", "# Ask Jo\nneeds =", "'New'\n\n# The bait\n[[cards]]", "# An easy one\n[[tasks]]\ntext = 'First'",
		"# too plain?\n# or listen\nhints =", "# Some models shout\nsays =", "# Strict\nmatches =", "# The hard one\n# Typed here\n[[tasks]]\ntext = 'Second'", "# To do: a third\n",
	} {
		rig.Holds(t, sources[0], want, true)
	}
	rig.Equal(t, []any{sources[1], strings.Count(sources[0], "#")}, []any{sources[0], strings.Count(commented, "#") + 1})
}
