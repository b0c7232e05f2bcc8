package app_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/library"
	"glassbox/internal/testkit/rig"
)

// several joins n items, in which # stands for each one's number.
func several(n int, item, between string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, between)
}

// The numbers are the documents', not the code's constants, so that the two cannot drift apart.
func TestEachStatedLimitHoldsToTheLetter(t *testing.T) {
	rig.Long(t)
	s := newSite(t)
	c, own := s.begin()
	c.Say("Hello")
	c.Step()
	frogs := func(n int) string { return strings.Repeat("🐸", n) }
	items := func(item string) func(int) string { return func(n int) string { return several(n, item, ",") } }
	const task, challenge = "[[tasks]]\ntext='Go'\ncheck.says=['a']\n", "id='mine'\ntitle='Mine'\nlevel=1\n"
	for _, limit := range []struct {
		route, body string
		fill        func(int) string
		most        int
	}{
		{"PATCH " + own, `{"title":"@"}`, frogs, 200},
		{"POST " + own + "/predictions", `{"kind":"free","confidence":70,"text":"@"}`, frogs, 2000},
		{"POST " + own + "/experiments/plan", `{"kind":"repeat","subjects":[{"step":2}],"contains":"@"}`, func(n int) string { return strings.Repeat("é", n) }, 2000},
		{"POST " + own + "/experiments/plan", `{"kind":"repeat","subjects":[{"step":2}],"samples":@}`, func(n int) string { return fmt.Sprint(n) }, 50},
		{"POST /api/analyses", `{"sessionIds":[@]}`, items(`"` + c.State.SessionID + `"`), 20},
		{"POST /api/classes", `{"name":"A","question":"@"}`, frogs, 2000},
		{"POST /api/classes", `{"name":"A","models":[@]}`, items(`"compatible/m#"`), 50},
		{"POST " + recordsPath, `{"source_cards":[@]}`, items(`{}`), 50},
		{"POST " + recordsPath, `{"session_id":"@"}`, func(n int) string { return strings.Repeat("a", n) }, 128},
		{"POST /api/library/templates", `{"name":"A","text":"@"}`, items("{{blank#}}"), 200},
		{"POST /api/library/kits", `{"name":"A","customTools":[@]}`, items(`{"name":"t#","schema":{"type":"object"}}`), 128},
		{"POST /api/lessons", challenge + "@", func(n int) string { return strings.Repeat(task, n) }, 20},
	} {
		for _, n := range []int{limit.most, limit.most + 1, limit.most * 5} {
			res := s.owner(limit.route, strings.Replace(limit.body, "@", limit.fill(n), 1))
			refused := (res.code() == fault.TooLarge || res.code() == fault.BadRequest) && strings.Contains(res.body, fmt.Sprint(limit.most))
			if n == limit.most && res.status > 204 || n > limit.most && !refused {
				t.Errorf("%s %s with %d: %d %.200s", limit.route, limit.body, n, res.status, res.body)
			}
		}
	}

	schema := json.RawMessage(`{"type":"object"}`)
	tool := func(size int) wire.Command {
		return engine.SettingsUpdate{CustomTools: []session.ToolDef{{Name: "t", Description: strings.Repeat("a", size-len(schema)), Schema: schema}}}
	}
	c.Do(tool(64 << 10))
	rig.Holds(t, c.Refuse(fault.TooLarge, tool(64<<10+1)), "64 KiB", true)
}

func TestAFullShelfSaysSoAndStillTakesAReplacement(t *testing.T) {
	rig.Long(t)
	s := newSite(t)
	const challenge = "id='l%d'\ntitle='Mine'\nlevel=1\n[[tasks]]\ntext='Go'\ncheck.says=['a']\n"
	for n := range 100 {
		get[lesson.Lesson](s, "POST /api/lessons", fmt.Sprintf(challenge, n))
	}
	noRoom(t, s.owner("POST /api/lessons", fmt.Sprintf(challenge, 100)), "100 added lessons")
	get[lesson.Lesson](s, "POST /api/lessons", fmt.Sprintf(challenge, 99))

	const template = `{"name":"A","text":"a"}`
	var last library.Template
	for range 200 {
		last = get[library.Template](s, "POST /api/library/templates", template)
	}
	noRoom(t, s.owner("POST /api/library/templates", template), "200 templates")
	get[library.Template](s, "PUT /api/library/templates/"+last.ID, template)
}
