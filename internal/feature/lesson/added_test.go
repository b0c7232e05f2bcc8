package lesson

import (
	"strings"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func (d desk) add(source string) AddedLesson {
	d.t.Helper()
	added, err := d.Add(d.t.Context(), Shelf{All: true}, []byte(source))
	rig.Must(d.t, err)
	return added
}

func (d desk) progressInMine() LessonProgress {
	lessons := d.progress(rig.Owner).Levels[2].Lessons
	return lessons[len(lessons)-1]
}

func TestAReplacedLessonStartsAfreshUnlessOnlyItsWordingChanged(t *testing.T) {
	for name, store := range map[string]func(desk){
		"added": func(d desk) { d.add(mine) },
		"stored with no revision": func(d desk) {
			_, unchanged := addedTable.Change(t.Context(), d.Engine.Store, addedID, func(all *[]addedLesson) error {
				*all = []addedLesson{{ID: "mine", Source: mine}}
				return nil
			})
			rig.Must(t, unchanged)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			store(d)
			a := d.begin("mine")
			a.answer("8, not 18")
			rig.Equal(t, d.progressInMine().Done, true)

			rig.Equal(t, d.add(strings.NewReplacer("'Go'", "'Go on' # mended\nhints = ['Count.']", "'Mine'", "'Ours'", "eight", "eight*").Replace(mine)).Afresh, false)
			a.stands(1, "")
			rig.Equal(t, []any{d.progressInMine().Done, d.progressInMine().SessionID}, []any{true, a.State.SessionID})

			for _, changed := range []string{strings.Replace(mine, "8|eight", "18", 1), strings.Replace(mine, "'Hi'", "'Hello'", 1)} {
				rig.Equal(t, d.add(changed).Afresh, true)
				status, err := d.Status(t.Context(), a.live)
				rig.Must(t, err)
				p := d.progressInMine()
				rig.Equal(t, []any{status.Replaced, len(status.Tasks), p.Done, p.SessionID, p.TasksDone}, []any{true, 0, false, "", 0})
			}
			resumed, err := d.Resume(t.Context(), rig.Owner, "mine")
			rig.Must(t, err)
			rig.Equal(t, d.Join(resumed).State.Messages[0].Content, "Hello")

			// Another lesson that takes a removed one's id is not ticked either.
			d.begin("mine").answer("8")
			rig.Equal(t, d.progressInMine().Done, true)
			rig.Must(t, d.Remove(t.Context(), "mine"))
			d.add(strings.Replace(mine, "'Hi'", "'Bye'", 1))
			rig.Equal(t, d.progressInMine().Done, false)
		})
	}
}

func TestALessonShowsTheControlsThatItNeeds(t *testing.T) {
	const says = "check.says = ['8|eight']"
	for _, row := range [][3]string{
		{says, says, ""},
		{says, "check.do = 'summarize'", "move summarize"},
		{says, "check.do = 'branch'", "branch"},
		{says, "check.do = 'why'", "why"},
		{says, "check.newInstructions = true", "instructions"},
		{says, "check.hides = ['Hi']", "edit move"},
		{says, "check.calls = 'calculator'", "instructions"},
		{"level = 2", "level = 2\ntokenLimit = 50", "meter move"},
		{"'Hi'", "'Hi'\noffstage = true", "move"},
		{"'Go'", "'Change the system prompt.'\nhints = ['Then press Run ×N.']", "instructions repeat"},
	} {
		f, err := parse([]byte(strings.Replace(mine, row[0], row[1], 1)))
		rig.Must(t, err)
		rig.Equal(t, []string{row[1], strings.Join(f.controls(), " ")}, row[1:])
	}
}

func TestATaskCanAskForAnArgumentsValue(t *testing.T) {
	d := newDesk(t)
	d.add(strings.NewReplacer("level = 2", "level = 2\ntools = ['calculator']",
		"check.says = ['8|eight']", "check.calls = 'calculator'\ncheck.args.expression = '2*4'\ncheck.omits = ['sorry']").Replace(mine))
	a := d.begin("mine")
	for _, expression := range []string{"2*44", "2*4"} {
		d.Double.Queue(double.Reply{Calls: []double.Call{{Name: "calculator", Args: `{"expression":"` + expression + `"}`}}})
	}
	a.Step()
	a.stands(0, `expression was "2*44", not "2*4"`)
	a.Retry()
	a.stands(1, "")
}

func TestATeachersLessonKeepsAnIDThatIsNowBuiltIn(t *testing.T) {
	d := newDesk(t)
	const id = "repair-shop"
	title := func() string {
		f, err := d.find(t.Context(), id)
		rig.Must(t, err)
		return f.Title
	}
	given, theirs := title(), strings.Replace(mine, "'mine'", "'"+id+"'", 1)
	_, err := addedTable.Change(t.Context(), d.Engine.Store, addedID, func(all *[]addedLesson) error {
		*all = []addedLesson{{ID: id, Source: theirs}}
		return nil
	})
	rig.Must(t, err)
	rig.Equal(t, title(), "Mine")
	d.add(strings.Replace(theirs, "'Mine'", "'Ours'", 1))
	rig.Equal(t, title(), "Ours")
	rig.Must(t, d.Remove(t.Context(), id))
	rig.Equal(t, title(), given)
}
