package otlp

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/providers"
	"glassbox/internal/core/session"

	common "go.opentelemetry.io/proto/slim/otlp/common/v1"
	trace "go.opentelemetry.io/proto/slim/otlp/trace/v1"
)

// builder makes one trace. Its ids come from the log, so exporting the same steps again gives the same spans.
type builder struct {
	s       *session.Session
	content bool
	root    *trace.Span
	spans   []*trace.Span
}

// spansOf describes the takes of some steps that started at or after since, under one span for the agent.
func spansOf(s *session.Session, steps []*session.Step, since int64, content bool) []*trace.Span {
	b := &builder{s: s, content: content}
	for _, step := range steps {
		for _, take := range step.Takes {
			if take.Seq >= since && take.Status != session.InFlight && step.Kind != session.MessageStep {
				b.addTake(step, take)
			}
		}
	}
	return b.spans
}

func (b *builder) addTake(step *session.Step, take *session.Take) {
	if b.root == nil {
		b.addRoot(take)
	}
	b.root.EndTimeUnixNano = nanos(take.Timestamp + take.DurationMs)
	switch {
	case take.Model != "":
		b.addChat(step, take)
	case step.Kind == session.ToolsStep:
		for _, call := range b.s.Lookup(take.CallIDs) {
			b.addTool(step, take, call)
		}
	default:
		span := b.child(string(step.Kind), step, take, "")
		for _, c := range b.s.Lookup(take.CardIDs) {
			noteExit(span, c)
		}
	}
}

func (b *builder) addRoot(first *session.Take) {
	name := "glassbox"
	if w := b.s.Workspace; w != nil && w.Role != "" {
		name = w.Role
	}
	b.root = &trace.Span{
		TraceId: b.id(16, first.Seq, "trace"), SpanId: b.id(8, first.Seq, "root"), Name: "invoke_agent " + name,
		Kind: trace.Span_SPAN_KIND_INTERNAL, StartTimeUnixNano: nanos(first.Timestamp),
		// Langfuse and Phoenix group traces by session.id.
		Attributes: []*common.KeyValue{
			text("gen_ai.operation.name", "invoke_agent"), text("gen_ai.agent.name", name),
			text("gen_ai.conversation.id", b.s.ID), text("session.id", b.s.ID),
		},
	}
	b.spans = append(b.spans, b.root)
}

func (b *builder) child(name string, step *session.Step, take *session.Take, cardID string) *trace.Span {
	span := &trace.Span{
		TraceId: b.root.TraceId, ParentSpanId: b.root.SpanId, SpanId: b.id(8, take.Seq, cardID), Name: name, Kind: trace.Span_SPAN_KIND_INTERNAL,
		StartTimeUnixNano: nanos(take.Timestamp), EndTimeUnixNano: nanos(take.Timestamp + take.DurationMs),
		Attributes: []*common.KeyValue{text("gen_ai.conversation.id", b.s.ID), number("glassbox.step", step.Number), number("glassbox.take", take.Number)},
	}
	if take.Status != session.Done {
		fail(span, string(take.ErrorCode))
	}
	b.spans = append(b.spans, span)
	return span
}

func (b *builder) addChat(step *session.Step, take *session.Take) {
	provider, model, _ := strings.Cut(take.Model, "/")
	span := b.child("chat "+model, step, take, "")
	span.Kind = trace.Span_SPAN_KIND_CLIENT
	reasons := &common.AnyValue{Value: &common.AnyValue_ArrayValue{ArrayValue: &common.ArrayValue{Values: []*common.AnyValue{text("", take.FinishReason).Value}}}}
	declared, _ := providers.Find(provider)
	span.Attributes = append(span.Attributes, text("gen_ai.operation.name", "chat"), text("gen_ai.provider.name", cmp.Or(declared.TraceName, provider)),
		text("gen_ai.request.model", model), &common.KeyValue{Key: "gen_ai.response.finish_reasons", Value: reasons})
	if u := take.Usage; u != nil {
		// In the conventions, input tokens include the cached ones.
		span.Attributes = append(span.Attributes, number("gen_ai.usage.input_tokens", u.Prompt()), number("gen_ai.usage.output_tokens", u.OutputTokens),
			number("gen_ai.usage.cache_read.input_tokens", u.CacheReadTokens), number("gen_ai.usage.cache_write.input_tokens", u.CacheWriteTokens),
			number("gen_ai.usage.cache_creation.input_tokens", u.CacheWriteTokens)) // its earlier name, which collectors still read
		if u.CostUSD != nil {
			span.Attributes = append(span.Attributes, &common.KeyValue{Key: "glassbox.cost_usd", Value: &common.AnyValue{Value: &common.AnyValue_DoubleValue{DoubleValue: *u.CostUSD}}})
		}
	}
	if !b.content {
		return
	}
	// A call's input is given from the model's last words on, or the trace would grow with the square of its length.
	input := b.s.Lookup(take.Input.Context)
	from := len(input)
	for from > 0 && roleOf(input[from-1]) != "assistant" {
		from--
	}
	output := messagesOf(slices.DeleteFunc(b.s.Lookup(take.CardIDs), func(c *session.Card) bool { return c.Type == session.Reminder }))
	for i := range output {
		output[i].Role, output[i].FinishReason = "assistant", take.FinishReason
	}
	span.Attributes = append(span.Attributes, asJSON("gen_ai.input.messages", messagesOf(input[from:])), asJSON("gen_ai.output.messages", output))
	if len(b.spans) == 2 && step.Kind == session.ModelStep {
		span.Attributes = append(span.Attributes, asJSON("gen_ai.system_instructions", []part{{Type: "text", Content: take.Input.Setup.Instructions}}))
	}
}

// addTool gives each call its step's time, since a step's calls are not timed apart.
func (b *builder) addTool(step *session.Step, take *session.Take, call *session.Card) {
	m := call.Metadata
	span := b.child("execute_tool "+m.ToolName, step, take, call.ID)
	span.Attributes = append(span.Attributes, text("gen_ai.operation.name", "execute_tool"), text("gen_ai.tool.name", m.ToolName), text("gen_ai.tool.call.id", m.CallID))
	for _, c := range b.s.Lookup(take.CardIDs) {
		if c.Type != session.ToolResult || c.Metadata.PairID != m.PairID {
			continue
		}
		if noteExit(span, c); c.Metadata.IsError {
			fail(span, "tool_error")
		}
		if b.content {
			span.Attributes = append(span.Attributes, text("gen_ai.tool.call.arguments", call.Content), text("gen_ai.tool.call.result", c.Content))
		}
	}
}

func noteExit(span *trace.Span, c *session.Card) {
	if code := c.Did().ExitCode; code != nil {
		span.Attributes = append(span.Attributes, number("process.exit.code", *code))
	}
}

// fail gives only the code, because an error's words may quote the conversation.
func fail(span *trace.Span, code string) {
	if span.Status == nil {
		span.Status = &trace.Status{Code: trace.Status_STATUS_CODE_ERROR, Message: code}
		span.Attributes = append(span.Attributes, text("error.type", code))
	}
}

func (b *builder) id(length int, seq int64, of string) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %s", b.s.ID, seq, of))
	return sum[:length]
}

func nanos(ms int64) uint64 { return uint64(max(ms, 0)) * 1e6 }

func text(key, value string) *common.KeyValue {
	return &common.KeyValue{Key: key, Value: &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: strings.ToValidUTF8(value, "\uFFFD")}}}
}

func number(key string, value int) *common.KeyValue {
	return &common.KeyValue{Key: key, Value: &common.AnyValue{Value: &common.AnyValue_IntValue{IntValue: int64(value)}}}
}

func asJSON[T message | part](key string, values []T) *common.KeyValue {
	data, _ := json.Marshal(values) // strings and checked JSON always encode
	return text(key, string(data))
}
