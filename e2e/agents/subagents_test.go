//go:build agents

package agents

import (
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/session"
	"glassbox/internal/feature/recording"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestASubAgentIsALinkedSession(t *testing.T) {
	for name, delegate := range map[string]double.Call{
		"Claude Code": {Name: "Agent", Args: `{"description":"Look","prompt":"` + errand + `","run_in_background":false}`},
		"opencode":    {Name: "task", Args: `{"description":"Look","prompt":"` + errand + `","subagent_type":"general"}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, programs[slices.IndexFunc(programs, func(a agent) bool { return a.name == name })])
			m.provider.Respond(func(seen double.Seen) double.Reply {
				switch body := string(seen.Body); {
				case !m.offersTool(seen):
					return double.Reply{Text: "Reading files"}
				case strings.Contains(body, report):
					return double.Reply{Text: answer}
				case strings.Contains(body, task):
					return double.Reply{Reasoning: "Another can do it.", Calls: []double.Call{delegate}}
				case strings.Contains(body, first):
					return double.Reply{Text: report}
				}
				return m.respond(seen)
			})
			r := m.launch(itself, "record")
			r.finish()

			server := m.serve()
			main := server.join(r.sessionID)
			rig.Holds(t, strings.Join(main.Context(), ""), report, true)
			rig.Holds(t, strings.Join(main.Context(), ""), first, false)
			linked := slices.DeleteFunc(get[recording.Recording](server, "/api/sessions/"+r.sessionID+"/recording").Linked, func(s recording.LinkedSession) bool {
				return strings.HasPrefix(s.Title, "Side call")
			})
			if len(linked) != 1 || linked[0].Title != "Sub-agent: "+errand {
				t.Fatalf("the linked sessions are %+v", linked)
			}
			cards := server.join(linked[0].SessionID).Context()
			rig.Holds(t, strings.Join(cards, ""), first, true)
			rig.Equal(t, cards[len(cards)-1], string(session.Assistant)+": "+report)

			calls := len(m.provider.received())
			m.launch(itself, "replay", r.sessionID).finish()
			rig.Equal(t, len(m.provider.received()), calls)
		})
	}
}
