package transcript

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// Wrappers are where batch files and SDKs' logs keep a request's body.
var Wrappers = []string{"body", "params", "request", "json_data", "request_body"}

var replyWrappers = []string{"response", "reply", "response_body", "body", "body_raw"}

// requestIn finds a request's body in a record.
func requestIn(record gjson.Result) (body gjson.Result, found bool) {
	for range 4 {
		if record = parsed(record); !record.IsObject() {
			break
		} else if firstOf(record, "messages", "contents").IsArray() || has(record, "input", "model") && !isReply(record) {
			return record, true
		}
		record = firstOf(record, Wrappers...)
	}
	return record, false
}

func isReply(value gjson.Result) bool {
	return has(value, "choices") || has(value, "candidates") || value.Get("object").Str == "response" || value.Get("type").Str == "message" && has(value, "content", "model")
}

// isRequestList leaves one request with no reply to be imported as such.
func isRequestList(ctx context.Context, f File, first []gjson.Result, isList bool) bool {
	if _, found := requestIn(first[0]); !found {
		return false
	} else if isList || len(first) > 1 || has(first[0], "response") || has(first[0], "reply") {
		return true
	}
	values := 0
	return errors.Is(f.each(ctx, nil, func(float64) {}, func(string, gjson.Result) error {
		if values++; values > 1 {
			return errEnough
		}
		return nil
	}), errEnough)
}

// callLog is calls in any order, which group sorts into conversations.
type callLog struct {
	*reading
	calls []*logged
	// answered finds a call by its reply's id.
	answered map[string]*Call
}

type logged struct {
	*Call
	// thread is the file's own name for its conversation, and instructions tell one agent from another.
	thread       string
	instructions *Text
}

func readRequests(r *reading) error {
	l := &callLog{reading: r, answered: map[string]*Call{}}
	err := r.records(func(record gjson.Result) {
		body, found := requestIn(record)
		if !found {
			if n := len(l.calls); n == 0 || l.calls[n-1].Reply != nil || !l.answer(l.calls[n-1].Call, record) {
				r.skip(cmp.Or(record.Get("type").Str, "neither request nor reply"))
			}
			return
		}
		call := l.request(body.Raw)
		if call == nil {
			r.skip("request that cannot be read")
			return
		}
		if _, named, found := strings.Cut(firstOf(record, "url", "request.url").Str, "/models/"); found && call.Model == "" {
			call.Model, _, _ = strings.Cut(strings.Clone(named), ":")
		}
		call.timed(timeOf(firstOf(record, "timestamp", "time", "created_at", "request.timestamp")), timeOf(record.Get("response.timestamp")))
		if reply := firstOf(record, "response", "reply", "response_body"); reply.Exists() && !l.answer(call.Call, reply) {
			r.skip("reply that cannot be read")
		}
		l.keep(call)
	})
	l.inferReplies(l.group())
	return err
}

func (l *callLog) keep(call *logged) {
	if l.calls = append(l.calls, call); len(l.calls) > maxCalls {
		l.fail(tooMuch("25,000 model calls"))
	}
}

// accountFields say who made a request. No model reads them.
var accountFields = []string{"metadata", "user", "safety_identifier", "client_metadata", "project"}

// request gives nil for a body that is none.
func (l *callLog) request(body string) *logged {
	var compact bytes.Buffer
	_ = json.Compact(&compact, []byte(body)) // Detect refuses what is not JSON
	format, ok := foreign.Detect(compact.Bytes())
	if !ok {
		return nil
	}
	blanked, hadAccess := foreign.WithoutMCPAccess(compact.Bytes())
	top := gjson.ParseBytes(blanked)
	call := &logged{Call: &Call{Format: format, Model: kept(top.Get("model")), Known: session.Logged}}
	var dropped []string
	if hadAccess || firstOf(top, accountFields...).Exists() {
		l.accounts, dropped = l.accounts+1, accountFields
	}
	if earlier := l.answered[top.Get("previous_response_id").Str]; earlier != nil && earlier.Format == foreign.Responses {
		dropped, call.Known, call.History = append(slices.Clip(dropped), "previous_response_id"), session.Rebuilt, earlier.History
		call.Notes = []string{"The provider held the earlier cards, and the agent sent only the new ones."}
		for _, item := range gjson.Get(l.read(earlier.Reply), "output").Array() {
			call.History = l.add(call.History, l.text(item.Raw), 0)
		}
	} else if top.Get("previous_response_id").Str != "" {
		call.Notes = []string{"This call continues from history that the provider holds and the file does not."}
	}
	open, items, closing, ok := foreign.Split(format, "{"+strings.TrimPrefix(members(top, dropped...), ",")+"}")
	if !ok {
		return nil
	}
	instructions := firstOf(top, "system", "instructions", "systemInstruction", "request.systemInstruction").Raw
	for i, item := range items {
		if call.History = l.add(call.History, l.text(item), 0); i == 0 && foreign.MayLead(format, item) {
			instructions += item
		}
	}
	call.Open, call.Close, call.instructions = l.text(open), l.text(closing), l.text(instructions)
	return call
}

// answer reports whether a value is a reply to the call, whole or as its stream, or the provider's refusal.
func (l *callLog) answer(call *Call, value gjson.Result) bool {
	for range 4 {
		if value = parsed(value); !isReply(value) && firstOf(value, replyWrappers...).Exists() {
			value = firstOf(value, replyWrappers...)
		}
	}
	reply, err := foreign.ReadReply(call.Format, []byte(textOf(value)))
	if failure, refused := errors.AsType[*model.Failure](err); refused {
		call.Error = cmp.Or(strings.Clone(failure.Message), "The provider refused the call.")
	} else if err != nil && len(reply.Parts) == 0 {
		return false
	} else if err != nil {
		call.Error = "The reply broke off before its end."
	}
	if len(reply.Parts) > 0 || err == nil {
		call.Reply, call.Model = l.text(string(reply.Body)), cmp.Or(call.Model, kept(gjson.GetBytes(reply.Body, "modelVersion")))
		if reply.ID != "" {
			l.answered[reply.ID] = call
		}
	}
	return true
}

// inferReplies takes a reply that the file lacks from the next request, which sends it back.
func (l *callLog) inferReplies(conversations []*Conversation) {
	for _, c := range conversations {
		for i, call := range c.Calls[:len(c.Calls)-1] {
			next := c.Calls[i+1]
			if call.Reply != nil || call.Error != "" || next.Format != call.Format {
				continue
			}
			same, added := next.History.cut(call.History.Len())
			var items []string
			for _, item := range added {
				text := l.read(item.Item)
				if parsed := gjson.Parse(text); !isModelItem(parsed) && parsed.Get("role").Str != "model" || len(items) > 0 && call.Format != foreign.Responses {
					break
				}
				items = append(items, text)
			}
			if len(items) > 0 && same != nil && l.says(call, same.Item) == l.says(call, call.History.Item) {
				l.reply(call, items...)
				call.Notes = append(call.Notes, "The file does not hold this reply, so it was taken from the next request.")
			}
		}
	}
}
