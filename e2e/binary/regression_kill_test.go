//go:build unix

package binary

import (
	"encoding/xml"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// savedTests writes two that take six calls each, and has the model pass them. called is told of each call.
func (h *home) savedTests(called func()) {
	h.projectFile("ask.json", `{"model":"claude-sonnet-5-5","max_tokens":99,"messages":[{"role":"user","content":"Capital of France?"}]}`)
	for _, name := range []string{"one.toml", "two.toml"} {
		h.projectFile(name, "request = 'ask.json'\npass_rate = 0.5\n[check]\nsays = ['Paris']\n")
	}
	h.double.Respond(func(double.Seen) double.Reply { called(); return double.Reply{Text: "Paris."} })
}

func TestRandomKillsOfTestsLoseNoCallAndLeaveNoHalfReport(t *testing.T) {
	h := newHome(t).project()
	var left atomic.Int64
	due := make(chan bool, 1)
	h.savedTests(func() {
		if left.Add(-1) == 0 {
			due <- true
		}
	})
	for range *kills {
		left.Store(1 + rand.Int64N(12))
		p := h.start("test", "--junit", "report.xml")
		<-due
		p.killSoon()
		if status := p.exitStatus(); status > 0 {
			t.Fatalf("exit status %d\n%s", status, &p.log)
		}
		if report, err := os.ReadFile(filepath.Join(h.cwd, "report.xml")); err == nil && len(report) > 0 { // it is emptied before the first call
			rig.Must(t, xml.Unmarshal(report, new(struct{})))
		}
	}
	h.run("test", "", 0, `^2 passed\. Spent: 12 calls`)

	// Every call that may have been paid for is in a session, which opens, has ended and can be handed on.
	lab, calls := h.serve(), 0
	for _, id := range column(t, h.sqlite(), `SELECT id FROM sessions`) {
		state := lab.session(id).State
		rig.Equal(t, state.Running, false)
		calls += state.Totals.ModelCalls
		lab.ask("POST /api/sessions/import", lab.fetch("/api/sessions/"+id+"/export", http.StatusOK), lab.as(""), http.StatusOK)
	}
	if sent := len(h.double.Requests()); calls < sent || calls > sent+2**kills {
		t.Errorf("%d calls were sent, and the sessions hold %d", sent, calls)
	}
	h.refusedNothing()
}
