//go:build unix

package binary

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/trace"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"

	collector "go.opentelemetry.io/proto/slim/otlp/collector/trace/v1"
	tracepb "go.opentelemetry.io/proto/slim/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

func (h *home) lastSession() string {
	out, _ := h.start("sessions", "--json").finish(0)
	var list wire.SessionList
	rig.Must(h.t, json.Unmarshal([]byte(out), &list))
	return list.Sessions[0].SessionID
}

func TestATraceNamesEachTroubleOnceWithItsSteps(t *testing.T) {
	h := newHome(t).project()
	rig.Must(t, os.WriteFile(filepath.Join(h.cwd, "big.txt"), []byte(strings.Repeat("many different words stand here, 12345\n", 700)), 0o644))
	missing := calls("read_file", `{"path":"gone\u001b[2J.txt"}`)
	h.double.Queue(
		calls("read_file", `{"path":"big.txt"}`), missing, missing,
		calls("list_dir", `{"path":"."}`), calls("list_dir", `{ "path": "." }`), calls("list_dir", `{"path":"."}`), calls("list_dir", `{"path":"."}`),
		calls("write_file", `{"path":"a.txt","content":"1"}`), double.Reply{Text: "Done."},
	)
	h.start("run", "--no-verify", "Look around").finish(0)
	h.start("run", "--no-verify", "--continue", "--model", rig.Models[1], "Thanks").finish(0)
	id := h.lastSession()

	out, _ := h.start("trace", id, "--json").finish(0)
	var timeline trace.Timeline
	rig.Must(t, json.Unmarshal([]byte(out), &timeline))
	var found []string
	for _, f := range timeline.Findings {
		found = append(found, fmt.Sprint(f.Kind, f.Count, f.Steps))
	}
	rig.Equal(t, found, []string{"oversized_result1 [3]", "failed_call2 [5 7]", "loop4 [8 10 12 14]", "unverified_ending1 [18]", "cache_break1 [20]"})
	rig.Holds(t, timeline.Findings[4].Text, "model", true)
	rig.Equal(t, timeline.Steps[1].What, "asks for read_file")
	rig.Equal(t, timeline.Steps[2].What, "read_file big.txt")

	out, _ = h.start("trace", id).finish(0)
	t.Log(out)
	rig.Holds(t, out, "loop (4 times, steps 8, 10, 12, 14)", true)
	rig.Holds(t, out, "\x1b", false)
	// The large result came in step 3, and all nine later calls carried it.
	for _, line := range []string{`tool-result: read_file big.txt +3 +~\d+ +9 +~\d+`, `cache misses +\^ +step 20`, `- step 20, ~\d+ tokens, ~\$0\.\d+: The cache starts cold`} {
		if !regexp.MustCompile(`(?m)^` + line).MatchString(out) {
			t.Errorf("no line matches %s", line)
		}
	}

	h.double.Queue(double.Reply{Text: "Name a check."})
	out, _ = h.start("trace", id, "--analyse").finish(0)
	rig.Equal(t, out, "Name a check.\n")
	requests := h.double.Requests()
	sent := string(requests[len(requests)-1].Body)
	rig.Holds(t, sent, "unverified ending (step 18)", true)
	rig.Holds(t, sent, `"tools"`, false)

	// A verified edit is no finding.
	h.double.Queue(calls("write_file", `{"path":"a.txt","content":"2"}`), double.Reply{Text: "Done."})
	h.start("run", "--verify", "true", "Edit").finish(0)
	out, _ = h.start("trace", h.lastSession()).finish(0)
	rig.Holds(t, out, "No loops", true)

	_, log := h.start("trace", "s_none").finish(1)
	rig.Holds(t, log, `no session "s_none"`, true)
	h.start("trace").finish(2)
}

// spanCollector takes OTLP over HTTP as LangSmith does: protobuf only, with a key, and valid ids.
type spanCollector struct {
	mu    sync.Mutex
	spans []*tracepb.Span
}

func (c *spanCollector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request collector.ExportTraceServiceRequest
	body, _ := io.ReadAll(r.Body)
	switch {
	case r.URL.Path != "/otel/v1/traces":
		w.WriteHeader(http.StatusNotFound)
	case r.Header.Get("X-Api-Key") != "a key":
		w.WriteHeader(http.StatusUnauthorized)
	case r.Header.Get("Content-Type") != "application/x-protobuf" || proto.Unmarshal(body, &request) != nil:
		w.WriteHeader(http.StatusUnsupportedMediaType)
	default:
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, span := range request.ResourceSpans[0].ScopeSpans[0].Spans {
			if len(span.TraceId) != 16 || len(span.SpanId) != 8 || span.EndTimeUnixNano < span.StartTimeUnixNano {
				w.WriteHeader(http.StatusBadRequest)
				return
			}
			c.spans = append(c.spans, span)
		}
	}
}

// take gives the spans' names, and all that they hold as text.
func (c *spanCollector) take() (names []string, all string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, span := range c.spans {
		names, all = append(names, span.Name), all+span.String()
	}
	c.spans = nil
	return names, all
}

func TestTracesLeaveOnlyWhenExportIsOn(t *testing.T) {
	spans := new(spanCollector)
	service := httptest.NewServer(spans)
	defer service.Close()
	off := newHome(t).project().with("LANGSMITH_ENDPOINT="+service.URL, "LANGSMITH_API_KEY=a key")
	on := off.with("GLASSBOX_TRACE_EXPORT=true")
	run := func(h *home) (log string) {
		h.double.Queue(calls("list_dir", `{"path":"."}`), double.Reply{Text: "a private answer"})
		_, log = h.start("run", "a private task").finish(0)
		return log
	}
	chat := "chat " + double.ClaudeModel
	want := []string{"invoke_agent glassbox", chat, "execute_tool list_dir", chat}

	run(off)
	off.start("trace", off.lastSession(), "--otlp").finish(1)
	names, _ := spans.take()
	rig.Equal(t, names, nil)

	run(on)
	names, live := spans.take()
	rig.Equal(t, names, want)
	rig.Holds(t, live, "gen_ai.usage.input_tokens", true)
	rig.Holds(t, live, "gen_ai.usage.cache_write.input_tokens", true)
	rig.Holds(t, live, "private", false)
	on.start("trace", on.lastSession(), "--otlp").finish(0)
	_, again := spans.take()
	rig.Equal(t, again, live)

	run(on.with("GLASSBOX_TRACE_CONTENT=true", "LANGSMITH_API_KEY=", "OTEL_EXPORTER_OTLP_ENDPOINT="+service.URL+"/otel", "OTEL_EXPORTER_OTLP_HEADERS=x-api-key=a%20key"))
	_, all := spans.take()
	rig.Holds(t, all, "a private task", true)
	rig.Holds(t, all, "a private answer", true)

	// LangSmith's key goes to no other collector, and a refusal does not fail the run.
	log := run(on.with("LANGSMITH_ENDPOINT="+service.URL+"/elsewhere", "OTEL_EXPORTER_OTLP_ENDPOINT="+service.URL+"/otel"))
	rig.Holds(t, log, "401", true)
}
