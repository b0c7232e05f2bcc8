package foreign_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/llm/codec"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var replyModels = map[foreign.Format]string{
	foreign.Messages: double.ClaudeModel, foreign.Chat: double.ChatModel, foreign.Responses: double.GPTModel, foreign.Gemini: double.GeminiModel,
}

// answerOf gives the bytes of a fresh double's answer.
func answerOf(t *testing.T, f foreign.Format, stream bool, reply double.Reply) []byte {
	t.Helper()
	path, body := "", ""
	switch f {
	case foreign.Messages:
		path, body = "/v1/messages", `"max_tokens":4000,"thinking":{"type":"adaptive","display":"summarized"},"messages":[{"role":"user","content":"Hi"}]`
	case foreign.Chat:
		path, body = "/v1/chat/completions", `"messages":[{"role":"user","content":"Hi"}]`
	case foreign.Responses:
		path, body = "/v1/responses", `"store":false,"include":["reasoning.encrypted_content"],"reasoning":{"summary":"auto"},"input":[{"role":"user","content":"Hi"}]`
	case foreign.Gemini:
		path, body = "/v1beta/models/"+double.GeminiModel+":generateContent", `"generationConfig":{"thinkingConfig":{"includeThoughts":true}},"contents":[{"role":"user","parts":[{"text":"Hi"}]}]`
	}
	switch {
	case f == foreign.Gemini && stream:
		path = strings.Replace(path, "generateContent", "streamGenerateContent?alt=sse", 1)
	case f == foreign.Chat && stream:
		body += `,"stream":true,"stream_options":{"include_usage":true}`
	case stream:
		body += `,"stream":true`
	}
	if f != foreign.Gemini {
		body += `,"model":"` + replyModels[f] + `"`
	}
	s := double.New(t)
	s.Queue(reply)
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+path, strings.NewReader("{"+body+"}"))
	rig.Must(t, err)
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"},
		"X-Api-Key": {double.Key}, "X-Goog-Api-Key": {double.Key}, "Authorization": {"Bearer " + double.Key},
	}
	res, err := http.DefaultClient.Do(req)
	rig.Must(t, err)
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if rig.Must(t, err); res.StatusCode != http.StatusOK {
		t.Fatalf("%s", data)
	}
	return data
}

func mustReadReply(t *testing.T, f foreign.Format, body []byte) *foreign.Reply {
	t.Helper()
	r, err := foreign.ReadReply(f, body)
	rig.Must(t, err)
	return r
}

func ourReading(f foreign.Format, stream []byte) (model.Reply, error) {
	return model.ReadStream(model.New(codec.Formats[string(f)], model.Target{ID: replyModels[f]}), bytes.NewReader(stream), func(model.Delta) {})
}

var busyReply = double.Reply{
	Reasoning: "First this.\n\nThen 思考.", Text: "Adding <two> 😀 numbers.",
	Calls: []double.Call{{Name: "add", Args: `{"a":1.5,"b":["<é>"]}`}, {Name: "add", Args: "{}"}},
}

func TestAStreamIsTheAnswerThatWouldHaveComeWithoutOne(t *testing.T) {
	for f := range replyModels {
		for _, reply := range []double.Reply{busyReply, {Redacted: true, Text: "Only words."}, {Text: "And then", Truncated: true}} {
			stream, plain := answerOf(t, f, true, reply), answerOf(t, f, false, reply)
			r := mustReadReply(t, f, stream)
			rig.Equal(t, plainjson.Canonical(string(r.Body)), plainjson.Canonical(string(plain)))
			rig.Equal(t, r.ID != "", true)

			// What is sent ahead of it changes nothing, and our own codec reads it as it read the original.
			again := slices.Concat(bytes.Repeat(foreign.KeepAlive(f, true), 3), foreign.KeepAliveFor("codex_exec/1", f, true), mustReadReply(t, f, plain).Encode(true))
			rig.Equal(t, plainjson.Canonical(string(mustReadReply(t, f, again).Body)), plainjson.Canonical(string(plain)))
			want, err := ourReading(f, stream)
			rig.Must(t, err)
			got, err := ourReading(f, again)
			rig.Must(t, err)
			rig.Equal(t, got, want)
			rig.Equal(t, mustReadReply(t, f, append(foreign.KeepAlive(f, false), r.Encode(false)...)).Body, r.Body)
		}
	}
}

func TestAStreamThatBrokeOffGivesWhatCame(t *testing.T) {
	for f := range replyModels {
		r, err := foreign.ReadReply(f, answerOf(t, f, true, double.Reply{Text: "So far so good", Cut: true}))
		rig.Equal(t, errors.Is(err, foreign.ErrBrokeOff), true)
		rig.Holds(t, r.Body, "So far so good", true)

		r, err = foreign.ReadReply(f, answerOf(t, f, true, double.Reply{Text: "So far so good", Error: "Out of puff"}))
		rig.Holds(t, err.Error(), "Out of puff", true)
		rig.Holds(t, r.Body, "So far so good", true)

		stream := answerOf(t, f, true, busyReply)
		for n := range bytes.LastIndex(stream, []byte(map[bool]string{true: "finish_reason", false: "}"}[f == foreign.Chat])) {
			if n%7 != 0 {
				continue
			}
			if r, err := foreign.ReadReply(f, stream[:n]); err == nil {
				t.Fatalf("%s cut at %d was read as whole: %s", f, n, r.Body)
			}
		}
	}
}

func TestAFailureIsAnErrorInEveryFormat(t *testing.T) {
	for f := range replyModels {
		for _, stream := range []bool{true, false} {
			_, err := foreign.ReadReply(f, append(foreign.KeepAlive(f, stream), foreign.Failure(f, stream, "Not <today>.")...))
			failure, _ := errors.AsType[*model.Failure](err)
			rig.Equal(t, failure.Message, "Not <today>.")
		}
		for _, body := range []string{"", "<html>Bad gateway</html>", `{"hello":1}`, "[]", "null", "data: 3\n\n"} {
			if _, err := foreign.ReadReply(f, []byte(body)); err == nil {
				t.Errorf("%s took %q for a reply", f, body)
			}
		}
	}
}

func TestWhatIsNotUnderstoodInAReplyIsKept(t *testing.T) {
	events := func(data ...string) string { return "data: " + strings.Join(data, "\r\n\r\ndata: ") }
	for name, c := range map[string]struct {
		format       foreign.Format
		stream, want string
	}{
		"a provider's tool, a citation, a new block and a split character": {foreign.Messages, events(
			`{"type":"message_start","message":{"id":"m","content":[],"novel":1,"usage":{"input_tokens":5,"output_tokens":1}}}`,
			`{"type":"content_block_start","index":0,"content_block":{"type":"server_tool_use","id":"s","name":"web_search","input":{}}}`,
			`{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"z\": 1e2, \"a\": 2}"}}`,
			`{"type":"content_block_start","index":1,"content_block":{"type":"hologram","depth":[3]}}`,
			`{"type":"content_block_start","index":2,"content_block":{"type":"text","text":""}}`,
			`{"type":"content_block_delta","index":2,"delta":{"type":"citations_delta","citation":{"url":"u"}}}`,
			`{"type":"content_block_delta","index":2,"delta":{"type":"text_delta","text":"\ud83d"}}`,
			`{"type":"content_block_delta","index":2,"delta":{"type":"text_delta","text":"\ude00"}}`,
			`{"type":"message_delta","delta":{"stop_reason":"pause_turn","stop_sequence":null},"usage":{"input_tokens":null,"output_tokens":9}}`, `{"type":"message_stop"}`),
			`{"type":"message","role":"assistant","content":[{"type":"server_tool_use","id":"s","name":"web_search","input":{"z":1e2,"a":2}},{"type":"hologram","depth":[3]},` +
				`{"type":"text","text":"\ud83d\ude00","citations":[{"url":"u"}]}],"id":"m","novel":1,"usage":{"input_tokens":5,"output_tokens":9},"stop_reason":"pause_turn","stop_sequence":null}`},
		"two choices, calls all numbered 0, and OpenRouter's reasoning": {foreign.Chat, events(
			`{"id":"c","choices":[{"index":0,"delta":{"role":"assistant","reasoning_details":[{"type":"reasoning.text","text":"a","index":0}]}},{"index":1,"delta":{"content":"No"}}]}`,
			`{"choices":[{"index":0,"delta":{"role":"assistant","reasoning_details":[{"type":"reasoning.text","text":"b","signature":"s","index":0}]}}]}`,
			`{"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"id":"1","function":{"name":"f","arguments":"{"},"extra_content":{"g":1}}]}}]}`,
			`{"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"id":"","function":{"name":"f","arguments":"}"}},{"index":0,"id":"2","function":{"name":"g"}}]},"finish_reason":"tool_calls"}]}`,
			`{"choices":[{"index":1,"delta":{},"finish_reason":"stop"}]}`),
			`{"choices":[{"index":0,"message":{"role":"assistant","content":null,"reasoning_details":[{"type":"reasoning.text","text":"ab","index":0,"signature":"s"}],"tool_calls":[` +
				`{"id":"1","type":"function","function":{"name":"f","arguments":"{}"},"extra_content":{"g":1}},{"id":"2","type":"function","function":{"name":"g","arguments":""}}]},"finish_reason":"tool_calls"},` +
				`{"index":1,"message":{"role":"assistant","content":"No"},"finish_reason":"stop"}],"id":"c","object":"chat.completion"}`},
		"Mistral's thinking": {foreign.Chat, events(
			`{"choices":[{"index":0,"delta":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"a"}]}]}}]}`,
			`{"choices":[{"index":0,"delta":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"b"}]}]}}]}`,
			`{"choices":[{"index":0,"delta":{"content":"c"}}]}`, `{"choices":[{"index":0,"delta":{"content":"d"},"finish_reason":"stop"}]}`),
			`{"choices":[{"index":0,"message":{"role":"assistant","content":[{"type":"thinking","thinking":[{"type":"text","text":"ab"}]},{"type":"text","text":"cd"}]},"finish_reason":"stop"}],"object":"chat.completion"}`},
		"a last event with no output": {foreign.Responses, events(
			`{"type":"response.output_item.done","output_index":0,"item":{"type":"web_search_call","id":"w"}}`,
			`{"type":"response.output_item.done","output_index":1,"item":{"type":"custom_tool_call","call_id":"c","name":"patch","input":"***"}}`,
			`{"type":"response.completed","response":{"id":"r","status":"completed","output":[],"usage":null,"incomplete_details":null,"error":null}}`),
			`{"object":"response","id":"r","status":"completed","output":[{"type":"web_search_call","id":"w"},{"type":"custom_tool_call","call_id":"c","name":"patch","input":"***"}],"usage":null,"incomplete_details":null,"error":null}`},
		"an array": {foreign.Gemini,
			`[{"candidates":[{"content":{"parts":[{"text":"a"}]}}]},` + "\r\n" + `{"candidates":[{"content":{"parts":[{"text":"b"},{"executableCode":{"code":"1"}}]},"finishReason":"STOP"}]}]`,
			`{"candidates":[{"content":{"role":"model","parts":[{"text":"ab"},{"executableCode":{"code":"1"}}]},"finishReason":"STOP"}]}`},
		"a Google login's envelope": {foreign.Gemini, events(
			`{"response":{"candidates":[{"content":{"parts":[{"text":"a"}]}}]},"traceId":"t"}`, `{"response":{"candidates":[{"content":{"parts":[{"text":"b"}]},"finishReason":"STOP"}]}}`),
			`{"response":{"candidates":[{"content":{"role":"model","parts":[{"text":"ab"}]},"finishReason":"STOP"}]},"traceId":"t"}`},
	} {
		t.Run(name, func(t *testing.T) {
			r := mustReadReply(t, c.format, []byte(c.stream))
			rig.Equal(t, string(r.Body), c.want)
			rig.Equal(t, plainjson.Canonical(string(mustReadReply(t, c.format, r.Encode(true)).Body)), plainjson.Canonical(c.want))
		})
	}
}

func TestBrokenArgumentsStayAsTheModelWroteThem(t *testing.T) {
	r := mustReadReply(t, foreign.Messages, answerOf(t, foreign.Messages, true, double.Reply{Calls: []double.Call{{Name: "add", Args: `{"a":`}}, Truncated: true}))
	rig.Holds(t, r.Encode(true), `"partial_json":"{\"a\":"`, true)
	rig.Holds(t, r.Encode(false), `"input":{}`, true)
}

func TestReplaceLeavesReasoningAndIDsAlone(t *testing.T) {
	for f := range replyModels {
		r := mustReadReply(t, f, answerOf(t, f, true, double.Reply{Reasoning: "Think 41.", Text: "Say 41.", Calls: []double.Call{{ID: "id41", Name: "add41", Args: `{"id":"41","n":41}`}}}))
		body := strings.ReplaceAll(string(r.Replace(strings.NewReplacer("41", "52").Replace).Body), `\"`, `"`)
		for _, part := range []string{"Think 41.", "Say 52.", `"id41"`, `"add41"`, `{"id":"52","n":52}`} {
			rig.Holds(t, body, part, true)
		}
	}
}
