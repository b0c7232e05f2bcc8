package app_test

import (
	"net/http"
	"strings"
	"testing"

	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestWhyOverHTTP(t *testing.T) {
	s := newSite(t)
	c, path := s.begin()
	fact := c.Say("Hello there. The code is 4471.")
	c.Say("What is the code?")
	s.Double.Respond(func(seen double.Seen) double.Reply {
		if strings.Contains(string(seen.Body), "4471") {
			return double.Reply{Text: "It is 4471."}
		}
		return double.Reply{Text: "Which code?"}
	})
	c.Step()

	for _, row := range []struct {
		route, body string
		status      int
		words       string
	}{
		{"/steps/3/why", `{"contains":"4471","samples":7}`, http.StatusBadRequest, "from 8 to 50"},
		{"/steps/3/why", `{"contains":"4471","samples":0}`, http.StatusBadRequest, "from 8 to 50"},
		{"/steps/3/why", `{"contains":"4471","samples":51}`, http.StatusBadRequest, "from 8 to 50"},
		{"/steps/3/why", `{"contains":" "}`, http.StatusBadRequest, "Say what to explain"},
		{"/steps/3/why", `{"contains":"**"}`, http.StatusBadRequest, "nothing to look for"},
		{"/steps/3/why", `{"contains":"` + strings.Repeat("a", 2001) + `"}`, http.StatusRequestEntityTooLarge, "2000"},
		{"/steps/1/why", `{"contains":"4471"}`, http.StatusNotFound, "sent no request"},
		{"/steps/3/why?take=2", `{"contains":"4471"}`, http.StatusNotFound, "take"},
		{"/experiments", `{"kind":"guess"}`, http.StatusBadRequest, "The kinds are"},
		{"/experiments", `{"kind":"compare","subjects":[{"step":3}]}`, http.StatusBadRequest, "needs 2"},
		{"/experiments", `{"kind":"compare","subjects":[{"step":3},{"step":3,"model":"nobody/x"}]}`, http.StatusBadRequest, "nobody"},
		{"/experiments/x_none/cancel", ``, http.StatusNotFound, "no such experiment"},
		{"/predictions", `{"kind":"mentions","text":"x","confidence":20}`, http.StatusBadRequest, "from 50"},
	} {
		if res := s.owner("POST "+path+row.route, row.body); res.status != row.status || !strings.Contains(res.body, row.words) {
			t.Errorf("%s %.60s: %d %s", row.route, row.body, res.status, res.body)
		}
	}
	rig.Equal(t, []int64{get[wire.State](s, "GET "+path, "").Seq, int64(len(s.Double.Requests()))}, []int64{c.State.Seq, 1})

	// These are the public names, spelled out so that renaming a field fails.
	type card struct {
		ID          string  `json:"id"`
		Effect      float64 `json:"effect"`
		Significant bool    `json:"significant"`
	}
	type part struct {
		CardID  string `json:"cardId"`
		Excerpt string `json:"excerpt"`
	}
	type cause struct {
		Kind  string `json:"kind"`
		Parts []part `json:"parts"`
	}
	answer := get[struct {
		Baseline float64 `json:"baseline"`
		Cards    []card  `json:"cards"`
		Calls    int     `json:"calls"`
		Causes   []cause `json:"causes"`
	}](s, "POST "+path+"/steps/3/why", `{"contains":"4471"}`)
	rig.Equal(t, answer.Baseline, 1)
	rig.Equal(t, answer.Cards, []card{{ID: "instructions"}, {fact, 1, true}, {ID: c.State.ContextIDs[1]}})
	rig.Equal(t, answer.Causes, []cause{{"alone", []part{{fact, "The code is 4471."}}}})
	rig.Equal(t, len(s.Double.Requests()), 1+answer.Calls)
	c.WaitFor(func(state wire.State) bool { return state.Totals.ModelCalls == 1+answer.Calls })
}
