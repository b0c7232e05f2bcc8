package foreign

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"glassbox/internal/core/model"
)

// ErrBrokeOff says that a stream ended before its reply did.
var ErrBrokeOff = errors.New("the reply broke off before its end")

// replyFormat is what differs between the formats' replies.
type replyFormat struct {
	assembler func() assembler
	// holds names the list in an answer that has what was said.
	holds  string
	stream func(answer *tree, out *eventWriter)
}

// An assembler joins a stream's events into the answer that would have come without a stream.
type assembler interface {
	add(event *tree)
	answer() (answer *tree, whole bool)
}

var replyFormats = map[Format]replyFormat{
	Messages:  {newMessagesAssembler, "content", streamMessage},
	Chat:      {newChatAssembler, "choices", streamCompletion},
	Responses: {newResponsesAssembler, "output", streamResponse},
	Gemini:    {newGeminiAssembler, "candidates", func(answer *tree, out *eventWriter) { out.data(answer) }},
}

// ReadReply reads an event stream, a JSON answer or Gemini's JSON array. The reply is never nil: with an
// error it holds what came before that. An error that the provider sent wraps a *model.Failure.
func ReadReply(f Format, body []byte) (*Reply, error) {
	format, ok := replyFormats[f]
	if !ok {
		return &Reply{Format: f}, fmt.Errorf("%q is not a wire format", f)
	}
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	answer := parseTree(body)
	var err error
	switch {
	case !answer.is('{'):
		answer, err = assemble(format.assembler(), body, answer.list())
	case !answer.get("error").null() && !answer.get(format.holds).is('['):
		return &Reply{Format: f}, failureIn(answer)
	case !unwrapped(answer).get(format.holds).is('[') && unwrapped(answer).get("promptFeedback") == nil:
		return &Reply{Format: f}, fmt.Errorf("the answer has no %q, so it is not a reply in this format", format.holds)
	default:
		err = failureIn(answer)
	}
	return newReply(f, answer), err
}

// assemble reads the chunks of an array, or else the body's events.
func assemble(a assembler, body []byte, chunks []*tree) (answer *tree, err error) {
	add := func(event *tree) {
		if err = failureIn(event); err == nil || event.get("response") != nil {
			a.add(event)
		}
	}
	for _, chunk := range chunks {
		if add(chunk); err != nil {
			break
		}
	}
	for next := model.Events(bytes.NewReader(body)); chunks == nil && err == nil; {
		var data []byte
		if data, err = next(); string(data) == "[DONE]" {
			a.add(treeOf("[DONE]"))
		} else if event := parseTree(data); event != nil {
			add(event)
		} else if err == nil {
			err = fmt.Errorf("%w: an event is not JSON", ErrBrokeOff)
		}
	}
	answer, whole := a.answer()
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return answer, err
	case !whole:
		return answer, ErrBrokeOff
	}
	return answer, nil
}

// failureIn finds the error in an event or an answer, in whichever place a provider puts it.
func failureIn(t *tree) error {
	for _, holder := range []*tree{t, t.get("response"), t.get("x_groq")} {
		if !holder.get("error").null() || holder.str("type") == "error" {
			failure := model.ParseFailure(treeWith("error", cmp.Or(holder.get("error"), holder)).write(nil))
			return fmt.Errorf("%w: %s", failure, failure.Message)
		}
	}
	return nil
}

// Encode writes the reply as a provider would, as server-sent events or as JSON.
// Gemini's stream without alt=sse is that JSON in an array.
func (r *Reply) Encode(stream bool) []byte {
	answer := parseTree(r.Body)
	format, ok := replyFormats[r.Format]
	switch {
	case !ok || !answer.is('{'):
		return Failure(r.Format, stream, "Glassbox has no reply to give.")
	case !stream && r.Format == Messages:
		return withObjectInputs(answer).write(nil)
	case !stream:
		return r.Body
	}
	var out eventWriter
	format.stream(answer, &out)
	return out
}

// eventWriter holds server-sent events.
type eventWriter []byte

func (w *eventWriter) data(t *tree) { *w = append(t.write(append(*w, "data: "...)), "\n\n"...) }

// event writes one that has its type both as its name and in its data.
func (w *eventWriter) event(kind string, pairs ...any) {
	*w = append(*w, "event: "+kind+"\n"...)
	w.data(treeWith(append([]any{"type", kind}, pairs...)...))
}

// KeepAlive is what may be sent any number of times ahead of a reply, so that a client goes on waiting.
func KeepAlive(f Format, stream bool) []byte {
	switch {
	case !stream:
		return []byte("\n")
	case f == Messages:
		return []byte("event: ping\ndata: {\"type\":\"ping\"}\n\n")
	case f == Gemini: // Google's SDKs take a comment for JSON, and a lone line break for part of the next event.
		return []byte("\n\n")
	}
	return []byte(": waiting\n") // after a blank line, some SDKs would parse an empty event
}

// KeepAliveFor is KeepAlive for the client with this User-Agent. Codex counts only events,
// while the stream helpers of OpenAI's SDKs refuse any event ahead of response.created.
func KeepAliveFor(userAgent string, f Format, stream bool) []byte {
	if stream && f == Responses && strings.Contains(strings.ToLower(userAgent), "codex") {
		return []byte("event: keepalive\ndata: {\"type\":\"keepalive\"}\n\n")
	}
	return KeepAlive(f, stream)
}

// Failure is an error in the format's own shape, as a body or as the event that ends a stream.
// It blames the request, so that clients do not try again.
func Failure(f Format, stream bool, message string) []byte {
	const kind = "invalid_request_error"
	problem := treeWith("message", message, "type", kind, "param", nil, "code", nil)
	body := treeWith("error", problem)
	switch f {
	case Messages:
		body = treeWith("type", "error", "error", treeWith("type", kind, "message", message))
	case Gemini:
		body = treeWith("error", treeWith("code", 400, "message", message, "status", "INVALID_ARGUMENT"))
	}
	if !stream {
		return body.write(nil)
	} else if f == Responses {
		problem.set("code", "invalid_prompt")
	}
	return failureEvent(f, body)
}

// FailureEvent turns a provider's own error body into the event that ends a stream, so that a client still knows
// whether to try again. It gives nil for a body of any other shape.
func FailureEvent(f Format, body []byte) []byte {
	var line bytes.Buffer
	if json.Compact(&line, body) != nil || !parseTree(line.Bytes()).get("error").is('{') {
		return nil
	}
	return failureEvent(f, parseTree(line.Bytes()))
}

func failureEvent(f Format, body *tree) []byte {
	var out eventWriter
	switch problem := body.get("error"); f {
	case Messages:
		out.event("error", "error", problem)
	case Responses: // Codex reads the response's error, and the SDKs the event's.
		out.event("response.failed", "sequence_number", 0, "error", problem,
			"response", treeWith("id", "resp_failed", "object", "response", "status", "failed", "output", []*tree{}, "error", problem))
	case Gemini: // Google's SDKs look for an error outside any event.
		return append(body.write(nil), "\n\n"...)
	default:
		out.data(body)
	}
	return out
}
