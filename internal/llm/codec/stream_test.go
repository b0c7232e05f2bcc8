package codec_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/testkit/double"
)

var fullReply = double.Reply{Reasoning: "Think 思考.", Text: "Here it is 😀.", Calls: []double.Call{{ID: "t1", Name: "add", Args: `{"a":1}`}, {Name: "now"}}}

func TestAConnectionIsKeptUnlessTheServerIsLlamaCpp(t *testing.T) {
	for server, want := range map[string]int{"llama.cpp": 4, "another": 2} {
		var mu sync.Mutex
		connections := map[string]bool{}
		m := chatter(serve(t, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			connections[r.RemoteAddr] = true
			w.Header().Set("Server", server)
			fmt.Fprint(w, sse(`{"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}`, "[DONE]"))
		}))
		for range 4 {
			if _, _, err := ask(t, m); err != nil {
				t.Fatal(err)
			}
		}
		// A port that an earlier test used may be trusted from the first call on.
		if got := len(connections); got > want || got < want-1 {
			t.Errorf("%s: %d connections for four calls, want %d", server, got, want)
		}
	}
}

func TestAWholeReply(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		s.Queue(fullReply)
		reply, deltas, err := ask(t, connect(s.URL))
		if got := outline(reply.Parts); err != nil || got != `reasoning:Think 思考.|text:Here it is 😀.|call:add{"a":1}|call:now{}` {
			t.Fatalf("got %s, %v", got, err)
		}
		signed := via(t, "anthropic", "openrouter-claude", "openai", "gemini")
		if reply.Parts[2].CallID != "t1" || strings.HasPrefix(reply.FinishReason, "tool_") == via(t, "ollama", "openai", "gemini") || reply.Truncated || reply.Parts[0].Summarized != signed || reply.Usage.OutputTokens != 11 {
			t.Errorf("reply = %+v, usage = %+v", reply, reply.Usage)
		}
		got := words(deltas, model.DeltaReasoning) + words(deltas, model.DeltaText) + words(deltas, model.DeltaCall)
		if got != `Think 思考.Here it is 😀.{"a":1}{}` {
			t.Errorf("deltas = %s", got)
		}
		if !via(t, "gemini") { // which counts thoughts apart
			wantIn(t, words(deltas, model.DeltaRaw), `":11`)
		}
	})
}

func TestAFailedStreamKeepsItsWordsAndIsNotRetried(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		cut, failed := fullReply, fullReply
		cut.Cut, failed.Error = true, "Overloaded for "+double.Key
		for code, answer := range map[fault.Code]double.Reply{fault.StreamBroken: cut, fault.ProviderError: failed} {
			s.Reset()
			s.Queue(answer)
			reply, deltas, err := ask(t, connect(s.URL))
			wantFault(t, err, code)
			// The call without arguments may have been about to get some.
			want := `reasoning:Think 思考.|text:Here it is 😀.|call:add{"a":1}`
			if via(t, "gemini") { // whose calls arrive whole
				want += "|call:now{}"
			}
			if got := outline(reply.Parts); got != want {
				t.Errorf("kept %s", got)
			}
			if len(s.Requests()) != 1 || len(only(deltas, model.DeltaCall)) != 0 || strings.Contains(err.Error()+words(deltas, model.DeltaRaw), double.Key) {
				t.Errorf("%d requests, deltas %+v, error %v", len(s.Requests()), deltas, err)
			}
			newTalk().hear(reply.Parts...).step(t, connect(s.URL))
		}
	})
}

func TestTheOutputLimitCompletesNoCall(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		s.Queue(double.Reply{Text: "So", Calls: []double.Call{{Name: "add", Args: `{"a":`}, {Name: "add"}}, Truncated: true})
		reply, _, err := ask(t, connect(s.URL))
		want := `text:So|call:add{"a":`
		if via(t, "ollama", "gemini") { // which send only whole calls
			want = "text:So"
		}
		if got := outline(reply.Parts); err != nil || !reply.Truncated || got != want {
			t.Errorf("got %s, truncated %v, %v", got, reply.Truncated, err)
		}
	})
}

func TestStopHangsUp(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		s.Queue(double.Reply{Text: "First second", Hold: true})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		m := connect(s.URL)
		reply, err := m.Stream(ctx, render(t, m, newTalk().Request), func(d model.Delta) {
			if d.Kind == model.DeltaText {
				cancel()
			}
		})
		if !errors.Is(err, context.Canceled) || outline(reply.Parts) != "text:First " || !s.WaitDone(t, 1).HungUp {
			t.Errorf("got %+v, %v", reply, err)
		}
	})
}

func TestSilenceTimesOut(t *testing.T) {
	quick := func(t *model.Target) { t.Options.Stall = 50 * time.Millisecond }
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		s.Queue(double.Reply{Text: "First second", Hold: true})
		_, _, err := ask(t, connect(s.URL, quick))
		wantFault(t, err, fault.StreamBroken, "sent nothing of its reply for 50ms", "stall_seconds")
	})
	mute := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	_, _, err := ask(t, chatter(mute, quick))
	wantFault(t, err, fault.StreamBroken, "sent nothing")
}

// forever answers with a start, and then with one text again and again until the client hangs up.
func forever(t *testing.T, start, again string) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		for _, err := io.WriteString(w, start); err == nil; _, err = io.WriteString(w, again) {
			w.(http.Flusher).Flush()
		}
	})
}

func TestPingsAloneAreSilence(t *testing.T) {
	quick := func(t *model.Target) { t.Options.Stall = 100 * time.Millisecond }
	begun := sse(block("start", 0, "content_block", `{"type":"text","text":"Hi"}`))
	for _, m := range []model.Model{
		chatter(forever(t, sse(content("Hi")), ": ping\n\n"), quick),
		chatter(forever(t, sse(content("Hi")), sse(content(""))), quick),
		claude(forever(t, begun, sse(`{"type":"ping"}`)), quick),
	} {
		reply, _, err := ask(t, m)
		wantFault(t, err, fault.StreamBroken, "sent nothing of its reply")
		wantIn(t, outline(reply.Parts), "text:Hi")
	}
}

func TestAnEndlessReplyIsEnded(t *testing.T) {
	words := strings.Repeat("and on ", 500)
	for _, c := range []struct {
		field           string
		limit, mostKept int
	}{{"content", 100, 100 << 10}, {"content", 0, 5 << 20}, {"reasoning_content", 100, 5 << 20}} {
		m := chatter(forever(t, "", sse(delta(`"`+c.field+`":"`+words+`"`))))
		request := model.Request{Messages: []model.Message{{Role: model.RoleUser, Parts: []model.Part{{Kind: model.PartText, Text: "Go"}}}}}
		request.Tuning.MaxOutput = c.limit
		reply, err := m.Stream(t.Context(), render(t, m, request), func(model.Delta) {})
		wantFault(t, err, fault.StreamBroken, "far past the limit")
		if kept := len(reply.Parts[0].Text); kept < 16<<10 || kept > c.mostKept {
			t.Errorf("%+v: %d bytes were kept", c, kept)
		}
	}
}

func TestAServerThatStaysOpenAfterItsLastEvent(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, sse(content("Hi"), "[DONE]"))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	if reply, _, err := ask(t, chatter(url)); err != nil || outline(reply.Parts) != "text:Hi" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestAServerThatTakesOneCallAConnection(t *testing.T) {
	var used sync.Map
	m := chatter(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, again := used.LoadOrStore(r.RemoteAddr, true); again {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, sse(content("Hi"), "[DONE]"))
	}), noRetries)
	newTalk().step(t, m)
	newTalk().step(t, m)
}

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func content(text string) string { return delta(`"content":"` + text + `"`) }

func block(verb string, index int, field, body string) string {
	return fmt.Sprintf(`{"type":"content_block_%s","index":%d,%q:%s}`, verb, index, field, body)
}

type oddStream struct {
	connect    maker
	body, want string
	code       fault.Code
}

// oddStreams also seed the fuzz targets.
var oddStreams = map[string]oddStream{
	"CRLF":                 {chatter, strings.ReplaceAll(sse(content("a"), content("b"), "[DONE]"), "\n", "\r\n"), "text:ab", ""},
	"CR":                   {chatter, strings.ReplaceAll(sse(content("a"), "[DONE]"), "\n", "\r"), "text:a", ""},
	"BOM and comments":     {chatter, "\uFEFFdata:" + content("a") + "\n\n: ping\n\nid: 1\nretry: 5\ndata:\n\ndata: [DONE]", "text:a", ""},
	"data on two lines":    {chatter, "data: {\"choices\":\r\ndata: [{\"delta\":{\"content\":\"a\"}}]}\r\n\r\n" + sse("[DONE]"), "text:a", ""},
	"invalid UTF-8":        {chatter, sse(content("a\xff\xfeb"), "[DONE]"), "text:a\uFFFDb", ""},
	"nulls":                {chatter, sse(`{"error":null,"usage":null,"choices":[{"finish_reason":null,"delta":{"content":null,"tool_calls":null}}]}`, content("a"), "[DONE]"), "text:a", ""},
	"content as a list":    {chatter, sse(delta(`"content":[{"type":"text","text":"a"}]`), "[DONE]"), "text:a", ""},
	"other reasoning":      {chatter, sse(delta(`"reasoning":"r"`), content(`\n\n`), "[DONE]"), "reasoning:r", ""},
	"interleaved calls":    {chatter, sse(delta(`"tool_calls":[{"index":0,"function":{"name":"f","arguments":"{"}},{"index":1,"function":{"name":"g","arguments":"["}}]`), delta(`"tool_calls":[{"index":1,"function":{"arguments":"]"}},{"index":0,"function":{"name":"f","arguments":"}"}}]`), "[DONE]"), "call:f{}|call:g[]", ""},
	"calls with no index":  {chatter, sse(delta(`"tool_calls":[{"id":"1","function":{"name":"f","arguments":{"a":1}}},{"id":"2","function":{"name":"g","arguments":null}}]`), "[DONE]"), `call:f{"a":1}|call:g{}`, ""},
	"no [DONE]":            {chatter, sse(content("a"), `{"choices":[{"delta":{},"finish_reason":"stop"}]}`), "text:a", fault.StreamBroken},
	"cut inside an event":  {chatter, sse(content("a")) + `data: {"choi`, "text:a", fault.StreamBroken},
	"error as a finish":    {chatter, sse(content("a"), `{"choices":[{"finish_reason":"error"}]}`, "[DONE]"), "text:a", fault.ProviderError},
	"error field":          {chatter, sse(content("a")) + `error: {"code":400,"message":"request exceeds the available context size"}` + "\n\n", "text:a", fault.ContextOverflow},
	"nothing at all":       {chatter, "", "", fault.StreamBroken},
	"a web page":           {chatter, "<html>Sign in to the Wi-Fi</html>", "", fault.ProviderError},
	"an error with 200":    {chatter, "{\n \"error\": {\"code\": 401, \"message\": \"No auth\"}\n}", "", fault.ProviderAuth},
	"Mistral's thinking":   {makers["mistral"], sse(delta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"r"}]},{"type":"text","text":"a"}]`), content("b"), "[DONE]"), "reasoning:r|text:ab", ""},
	"details of all kinds": {makers["openrouter"], sse(delta(`"reasoning_details":[{"type":"reasoning.summary","summary":"r"},{"type":"new"},{"type":"reasoning.summary","summary":"s"},{"type":"reasoning.summary","index":1,"summary":"t"}]`), content("a"), delta(`"reasoning_details":[{"type":"reasoning.encrypted","data":"x"}]`), "[DONE]"), "reasoning:rs|reasoning:t|reasoning:|text:a", ""},
	"no details":           {makers["openrouter"], sse(delta(`"reasoning":"r"`), delta(`"reasoning":"s"`), "[DONE]"), "reasoning:rs", ""},
	"lines with CRLF":      {ollamer, "{\"message\":{\"content\":\"a\xff\"}}\r\n\r\n{\"done\":true}", "text:a\uFFFD", ""},
	"a call with no id":    {ollamer, `{"message":{"tool_calls":[{"function":{"name":"f","arguments":null}}]},"done":true}`, "call:f{}", ""},
	"cut inside a line":    {ollamer, `{"message":{"content":"a"}}` + "\n" + `{"mess`, "text:a", fault.StreamBroken},
	"overflow as a line":   {ollamer, `{"error":"the input length exceeds the context length"}`, "", fault.ContextOverflow},
	"a page, not lines":    {ollamer, "Ollama is running", "", fault.ProviderError},
	"overlapping blocks": {claude, sse(
		block("start", 0, "content_block", `{"type":"thinking","thinking":""}`), block("start", 1, "content_block", `{"type":"text","text":"a"}`),
		block("delta", 0, "delta", `{"type":"thinking_delta","thinking":"r"}`), block("delta", 1, "delta", `{"type":"text_delta","text":"b"}`),
		block("delta", 0, "delta", `{"type":"signature_delta","signature":""}`), `{"type":"message_stop"}`), "reasoning:r|text:ab", ""},
	"unknown events and blocks": {claude, sse(
		`{"type":"news","index":"x","delta":5}`, block("start", 0, "content_block", `{"type":"hologram"}`), block("delta", 0, "delta", `{"text":"x"}`),
		block("delta", 7, "delta", `{"text":"x"}`), block("start", 1, "content_block", `{"type":"tool_use","name":"f","input":{"a":1}}`), `{"type":"message_stop"}`), `call:f{"a":1}`, ""},
	"rate limit after 200": {claude, sse(`{"type":"error","error":{"type":"rate_limit_error","message":"Slow down"}}`), "", fault.RateLimited},
	"error with no type":   {claude, sse(`{"code":500,"message":"Failed to parse"}`), "", fault.ProviderError},
}

func TestOddStreams(t *testing.T) {
	for name, c := range oddStreams {
		t.Run(name, func(t *testing.T) {
			// One byte at a time, so that every line ending and character is split.
			url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				for i := range len(c.body) {
					fmt.Fprint(w, c.body[i:i+1])
					w.(http.Flusher).Flush()
				}
			})
			reply, _, err := ask(t, c.connect(url, noRetries))
			if got := outline(reply.Parts); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if c.code != "" {
				wantFault(t, err, c.code)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestALongLine(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	reply, _, err := ask(t, chatter(serveText(t, sse(content(long), "[DONE]"))))
	if err != nil || outline(reply.Parts) != "text:"+long || reply.Usage != nil {
		t.Errorf("error %v, usage %v", err, reply.Usage)
	}
}

func TestUsageIsReplacedNotSummed(t *testing.T) {
	reply, _, _ := ask(t, claude(serveText(t, sse(
		`{"type":"message_start","message":{"usage":{"input_tokens":5,"cache_read_input_tokens":70,"cache_creation_input_tokens":9,"output_tokens":1}}}`,
		`{"type":"message_delta","delta":{},"usage":{"output_tokens":10}}`,
		`{"type":"message_delta","delta":{"stop_reason":"refusal"},"usage":{"input_tokens":null,"output_tokens":12}}`,
		`{"type":"message_stop"}`))))
	if got := fmt.Sprint(*reply.Usage, reply.FinishReason); got != "{5 70 9 12 <nil>}refusal" {
		t.Errorf("got %s", got)
	}
}
