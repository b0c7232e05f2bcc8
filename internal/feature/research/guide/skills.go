package guide

import (
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/research/api"
)

// What a playbook's front matter may say that it reads and needs.
const (
	ReadsRecord = "record"
	ReadsClass  = "class"
	NeedsDraft  = "draft"
	NeedsSource = "source"
)

// questionLength is how many characters of each question a class's summary shows.
const questionLength = 200

// Skill is a playbook file.
type Skill struct {
	api.ResearchSkill
	Needs string
	hint  string
}

// Skills returns the playbooks in the order of their names.
var Skills = sync.OnceValue(func() (all []Skill) {
	names, _ := fs.Glob(files, "skills/*/SKILL.md") // the pattern is valid
	for _, name := range names {
		head, body, _ := strings.Cut(strings.TrimPrefix(text(name), "---\n"), "\n---\n")
		front := map[string]string{}
		for line := range strings.Lines(head) {
			key, value, _ := strings.Cut(line, ":")
			front[key] = strings.TrimSpace(value)
		}
		all = append(all, Skill{
			ResearchSkill: api.ResearchSkill{Name: front["name"], Title: front["title"], Description: front["description"], Reads: front["reads"], Playbook: strings.TrimSpace(body)},
			Needs:         front["needs"], hint: front["hint"],
		})
	}
	return all
})

// FindSkill finds a skill by name.
func FindSkill(name string) (Skill, error) {
	var names []string
	for _, s := range Skills() {
		if s.Name == name {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Skill{}, fault.New(fault.BadRequest, `"skill" must be one of %s.`, strings.Join(names, ", "))
}

// ForRecord writes the task of a skill that reads one record.
func (s Skill) ForRecord(r api.ResearchRecord, draft string) Task {
	t := recordTask(r)
	t.Name, t.job, t.hint, t.maxWords = s.Name, s.Playbook, s.hint, passWords
	var q quote
	q.section("record", func() {
		q.record(r, s.Name)
		if s.Needs == "" {
			for _, m := range r.Gates[len(r.Gates)-1].Missing {
				q.line("Still to do", m.Text)
			}
		}
	})
	q.section("draft", func() { q.line("Draft boundary", draft) })
	t.Quoted = strings.TrimSpace(q.String())
	return t
}

// ForClass writes the task of a skill that reads summaries. They carry no ids.
func (s Skill) ForClass(list api.ResearchList) Task {
	t := Task{Name: s.Name, instructions: text("text/instructions-class.txt"), job: s.Playbook, hint: s.hint, maxWords: 2 * passWords, forTeacher: true}
	var q quote
	q.section("summaries", func() {
		q.line("Shown", fmt.Sprintf("the latest %d of %d records", len(list.Sessions), list.Total))
		for i, r := range list.Sessions {
			question := r.Question
			if letters := []rune(question); len(letters) > questionLength {
				question = string(letters[:questionLength]) + "… (cut)"
			}
			g := r.Signals
			q.line(fmt.Sprintf("Record %d", i+1), fmt.Sprintf("state %s; boundary %t; sources %d, complete %d, accepted %d; revised plan %t; reflections %d of 4; chat messages %d; question: %s",
				r.State, g.HasHumanBoundary, g.SourceCardsTotal, g.SourceCardsComplete, g.AcceptedSources, g.HasRevisedPlan, g.ReflectionFieldsComplete, g.ChatTurnsTotal, question))
		}
	})
	t.Quoted = strings.TrimSpace(q.String())
	t.known = t.Quoted
	return t
}
