package app_test

import (
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"

	"github.com/coder/websocket"
)

func TestABadFrameGetsOneErrorAndTheSocketLivesOn(t *testing.T) {
	s := newSite(t)
	s.dial().Refuse(fault.NoSession, engine.StepExecute{})
	c, _ := s.begin()
	const maxValues = 200_000
	huge := strings.Repeat("x", 7*engine.MaxText) // more than a frame may hold
	for _, bad := range []struct {
		frame, id, says string
		code            fault.Code
	}{
		{`{"type":`, "", "not valid JSON", fault.BadRequest},
		{``, "", "not valid JSON", fault.BadRequest},
		{`[1]`, "", "not a JSON array", fault.BadRequest},
		{`null`, "", `"type"`, fault.BadRequest},
		{`{"type":"message:send","id":7,"content":"x"}`, "", `"id"`, fault.BadRequest},
		{`{"type":"dance","id":"a"}`, "a", `"dance"`, fault.BadRequest},
		{`{"content":5,"type":"message:send","id":"b"}`, "b", `"content" has the wrong type: expected a string`, fault.BadRequest},
		{`{"type":"context:update","contextIds":null,"id":"c"}`, "c", `"contextIds"`, fault.BadRequest},
		{`{"type":"session:join","sessionId":"nope","id":"d"}`, "d", "no such session", fault.NotFound},
		{`{"type":"message:send","id":"e","content":"` + "\xff" + `"}`, "e", "UTF-8", fault.BadRequest},
		{`{"type":"settings:update","customTools":[` + strings.Repeat("{},", maxValues) + `{}],"id":"h"}`, "h", "JSON values", fault.TooLarge},
		{`{"type":"dance","name":"\\\"` + strings.Repeat("{},", maxValues) + `","id":"i"}`, "i", `"dance"`, fault.BadRequest},
		{`{"tuning":{"id":"no"},"content":"` + huge + `\\", "id" : "j\"","name":"id","budget":{"id":"no"}}`, `j"`, "2 MiB", fault.TooLarge},
		{`{"id":"f","type":"message:send","content":"` + huge + `"}`, "f", "2 MiB", fault.TooLarge},
		{`{"type":"message:send","content":"{\"id\":\"no\"}` + huge + huge[:99_999] + `","id":"g"}`, "g", "2 MiB", fault.TooLarge},
	} {
		c.Write(bad.frame)
		e, _ := c.Next().(wire.Error)
		rig.Equal(t, []any{e.ID, e.Code}, []any{bad.id, bad.code})
		rig.Holds(t, e.Message, bad.says, true)
	}
	rig.Must(t, c.Conn.Write(t.Context(), websocket.MessageBinary, []byte(`{"type":"step:cancel"}`)))
	rig.Holds(t, rig.Until[wire.Error](c.Client).Message, "text frames", true)

	// JSON spends six bytes on each "<", and the limit counts the text.
	longest := strings.Repeat("<", engine.MaxText)
	rig.Equal(t, c.Card(c.Say(longest)).Content == longest, true)
	rig.Equal(t, c.Last().StepNumber, 1)
}

func TestAStepOutlivesItsSocketAndEightTabsAgree(t *testing.T) {
	s := newSite(t)
	s.Double.Queue(double.Reply{Text: "Start middle end", Hold: true})
	first, route := s.begin()
	first.Say("Go")
	step := wire.Envelope{ID: "step", Command: engine.StepExecute{}}
	first.Start(step)
	rig.Until(first.Client, func(m wire.StepChunk) bool { return m.Chunk.TextDelta != "" })
	first.Refuse(fault.Busy, engine.StepExecute{})
	rig.Must(t, first.Conn.CloseNow())

	var tabs []*rig.Socket
	for range 8 {
		tabs = append(tabs, s.join(first.State.SessionID))
	}
	tabs[0].Start(step)
	s.Double.Release()
	for _, tab := range tabs {
		rig.Until[wire.StepComplete](tab.Client)
		rig.Equal(t, tab.Streamed(0), "Start middle end")
		rig.Equal(t, tab.State, get[wire.State](s, "GET "+route, ""))
	}
	rig.Equal(t, tabs[0].Next(), wire.Message(wire.Ack{ID: "step"}))
	rig.Equal(t, len(s.Double.Requests()), 1)
}

func TestASocketFollowsOneSessionAndARepeatedCreateMakesNoOther(t *testing.T) {
	s := newSite(t)
	c := s.dial()
	create := wire.Envelope{ID: "create", Command: wire.SessionCreate{}}
	c.Do(create)
	first := c.State.SessionID
	c.Do(wire.SessionCreate{})
	s.join(first).Say("not for the socket that left")
	c.Say("mine")
	rig.Equal(t, c.Context(), []string{"user: mine"})

	c.Do(create)
	rig.Equal(t, c.State.SessionID, first)
	rig.Equal(t, len(get[wire.SessionList](s, "GET /api/sessions", "").Sessions), 2)
}
