package recording

import (
	"fmt"
	"net/http"
	"testing"

	"glassbox/internal/core/foreign"
	"glassbox/internal/feature/recording/proxy"
)

func TestCodexsCallForATitleIsASideCall(t *testing.T) {
	for source, want := range map[string]bool{"user": false, "thread_title": true} {
		call := &proxy.Call{Format: foreign.Responses, Header: http.Header{"User-Agent": {"codex-tui/0.177.3"}}, Body: fmt.Appendf(nil,
			`{"input":"hi","tools":[{"type":"custom","name":"exec"}],"client_metadata":{"x-codex-turn-metadata":"{\"thread_source\":\"%s\"}"}}`, source)}
		request, err := foreign.Read(call.Format, call.Body)
		if err != nil {
			t.Fatal(err)
		}
		if arrived, _ := placeOf(call, request, true); arrived.Side != want {
			t.Errorf("for %s, Side is %v", source, arrived.Side)
		}
	}
}
