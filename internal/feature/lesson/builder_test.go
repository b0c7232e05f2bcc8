package lesson

import (
	"encoding/json"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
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

func TestALessonFromALessonsSessionKeepsItsTools(t *testing.T) {
	d := newDesk(t)
	all, err := d.all(t.Context())
	rig.Must(t, err)
	for _, f := range all {
		start, err := d.startingFrom(d.begin(f.ID).live, "")
		rig.Must(t, err)
		rig.Equal(t, []any{f.ID, len(start.PretendTools), len(start.Tools)}, []any{f.ID, len(f.PretendTools), len(f.Tools)})
		for i, p := range start.PretendTools {
			rig.Equal(t, []any{p.Name, p.Off, p.Results}, []any{f.PretendTools[i].Name, f.PretendTools[i].Off, f.PretendTools[i].Results})
		}
	}
}
