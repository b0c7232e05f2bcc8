// Package otlp sends steps to an OpenTelemetry collector, as spans in the GenAI conventions. Spans are made
// from the log after the fact, so it needs the protocol's types and none of the SDK's live instrumentation.
package otlp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"

	collector "go.opentelemetry.io/proto/slim/otlp/collector/trace/v1"
	common "go.opentelemetry.io/proto/slim/otlp/common/v1"
	resource "go.opentelemetry.io/proto/slim/otlp/resource/v1"
	trace "go.opentelemetry.io/proto/slim/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

const (
	// batch keeps a request of full tool results under the 4 MB that collectors commonly take.
	batch    = 50
	backlog  = 256
	sendTime = 10 * time.Second
	// closeTime is how long an exit waits for a collector.
	closeTime = 3 * time.Second
)

// Exporter sends in the background, so a slow collector never holds up a step.
type Exporter struct {
	settings config.Trace
	owner    string
	log      *slog.Logger
	queue    chan []*trace.Span
	stop     context.CancelFunc
	done     chan struct{}
}

// Start makes an Exporter for one owner's sessions. Learners' work is never sent.
func Start(settings config.Trace, owner string, log *slog.Logger) *Exporter {
	ctx, stop := context.WithCancel(context.Background())
	x := &Exporter{settings: settings, owner: owner, log: log, queue: make(chan []*trace.Span, backlog), stop: stop, done: make(chan struct{})}
	go func() {
		defer close(x.done)
		for spans := range x.queue {
			if err := send(ctx, settings, spans); err != nil {
				log.Warn("trace not exported; glassbox trace --otlp sends it again", "error", err)
			}
		}
	}()
	return x
}

// Ran is an engine.Options.Ran.
func (x *Exporter) Ran(v engine.View) {
	if v.Session.Owner != x.owner {
		return
	}
	select {
	case x.queue <- spansOf(v.Session, v.Session.Active.Steps, v.RunSeq, x.settings.Content):
	default:
		x.log.Warn("trace not exported, since the collector is too slow", "session", v.Session.ID)
	}
}

// Close sends what is waiting. Close the engine first.
func (x *Exporter) Close() {
	close(x.queue)
	defer time.AfterFunc(closeTime, x.stop).Stop()
	<-x.done
	x.stop()
}

// Send exports a session's active branch now, as one trace for each of the person's messages, and counts the spans.
func Send(ctx context.Context, settings config.Trace, live *engine.Session) (int, error) {
	var spans []*trace.Span
	live.Read(func(v engine.View) {
		steps, from := v.Session.Active.Steps, 0
		for i := range steps {
			if i == len(steps)-1 || steps[i+1].Kind == session.MessageStep {
				spans, from = append(spans, spansOf(v.Session, steps[from:i+1], 0, settings.Content)...), i+1
			}
		}
	})
	return len(spans), send(ctx, settings, spans)
}

func send(ctx context.Context, settings config.Trace, spans []*trace.Span) error {
	for some := range slices.Chunk(spans, batch) {
		body, err := proto.Marshal(&collector.ExportTraceServiceRequest{ResourceSpans: []*trace.ResourceSpans{{
			Resource:   &resource.Resource{Attributes: []*common.KeyValue{text("service.name", "glassbox")}},
			ScopeSpans: []*trace.ScopeSpans{{Scope: &common.InstrumentationScope{Name: "glassbox"}, Spans: some}},
		}}})
		if err == nil {
			err = post(ctx, settings, body)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// client follows no redirect, which would take the key's header to another host.
var client = &http.Client{Timeout: sendTime, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func post(ctx context.Context, settings config.Trace, body []byte) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, settings.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	for name, value := range settings.Headers {
		req.Header.Set(name, value)
	}
	req.Header.Set("Content-Type", "application/x-protobuf")
	res, err := client.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the collector at %s could not be reached: %w", req.URL.Host, failed.Err)
	} else if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode/100 != 2 {
		return fmt.Errorf("the collector at %s answered %s; check its address and key", req.URL.Host, res.Status)
	}
	var answer collector.ExportTraceServiceResponse
	data, _ := io.ReadAll(io.LimitReader(res.Body, 1<<16)) // the status has said that the request was taken
	if proto.Unmarshal(data, &answer) == nil && answer.GetPartialSuccess().GetRejectedSpans() > 0 {
		return fmt.Errorf("the collector at %s rejected %d spans: %.200q", req.URL.Host, answer.PartialSuccess.RejectedSpans, answer.PartialSuccess.ErrorMessage)
	}
	return nil
}
