package foreign_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/foreign"
	"glassbox/internal/testkit/double"
)

var pixel = func() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 2, 1)))
	return file.Bytes()
}()

// withPixel puts a picture's data where a template says PIXEL.
func withPixel(template string) string {
	return strings.ReplaceAll(template, "PIXEL", base64.StdEncoding.EncodeToString(pixel))
}

// client writes requests as one kind of agent does. Its templates take a history, words, or a call's id and its output.
type client struct {
	format        foreign.Format
	path, frame   string
	asks, answers []string
	// results wraps a turn's answers, where they share a message.
	results string
	// reply is where an answer has what is echoed.
	reply string
}

const (
	schema = `{"type":"object","properties":{"q":{"type":"string"}}}`
	marker = `"cache_control":{"type":"ephemeral"}`
)

var chatTools = `"tools":[{"type":"function","function":{"name":"look","description":"Looks.","parameters":` + schema + `}},
	{"type":"function","function":{"name":"run","description":"Runs.","parameters":` + schema + `}}],"tool_choice":"auto"`

var clients = map[string]client{
	"Claude Code": {
		format: foreign.Messages, path: "/v1/messages", reply: "{role,content}", results: `{"role":"user","content":[%s]}`,
		frame: `{"model":"claude-sonnet-5-5", "messages": [%s], "system":[{"type":"text","text":"x-anthropic-billing-header: cc_version=1;"},
			{"type":"text","text":"You are Claude Code, a CLI.",` + marker + `},{"type":"text","text":"Be brief.\n\nBe kind.",` + marker + `}],
			"tools":[{"name":"look","description":"Looks.","input_schema":` + schema + `},{"name":"run","description":"Runs.","input_schema":` + schema + `,` + marker + `}],
			"tool_choice":{"type":"tool","name":"run"},"max_tokens":9000,"thinking":{"type":"adaptive","display":"summarized"},"output_config":{"effort":"low"},"stream":true}`,
		asks: []string{
			`{"role":"user","content":"%s"}`,
			`{"role":"user","content":[{"type":"image","source":{"type":"base64","media_type":"image/png","data":"PIXEL"}}, {"type":"text","text":"%s"}]}`,
			`{"role":"user","content":"Hm."},{"role":"system","content":"%s","output_config":{"effort":"low"}}`,
			`{"role":"user","content":"%s"},{"role":"system","content":[],"output_config":{"effort":"low"}}`,
		},
		answers: []string{
			`{"tool_use_id":"%s","type":"tool_result","content":"%s"}`,
			`{"type":"tool_result","tool_use_id":"%s","is_error":true,"content":[{"type":"text","text":"Failed:"},{"type":"text","text":"%s"}]}`,
			`{"type":"tool_result","tool_use_id":"%s","content":[{"type":"text","text":"%s"},{"type":"image","source":{"type":"base64","media_type":"image/png","data":"PIXEL"}}]}`,
		},
	},
	"Codex": {
		format: foreign.Responses, path: "/v1/responses", reply: "output",
		frame: `{"model":"gpt-6.2-sol","stream":true,"input":[{"type":"additional_tools","id":"at_1","role":"developer","tools":[{"type":"namespace","name":"functions","description":"",
			"tools":[{"type":"custom","name":"run","description":"Runs."},{"type":"function","name":"look","description":"Looks.","strict":false,"parameters":` + schema + `}]}]},
			{"type":"message","id":"msg_0","role":"developer","content":[{"type":"input_text","text":"Be brief."},{"type":"input_text","text":"Be kind."}]},%s],
			"tool_choice":"auto","reasoning":{"effort":"low","summary":"auto"},"store":false,"include":["reasoning.encrypted_content"]}`,
		asks: []string{
			`{"role":"user","content":"%s"}`,
			`{"type":"message","role":"user","content":[{"type":"input_image","image_url":"data:image/png;base64,PIXEL"},{"type":"input_text","text":"%s"}]}`,
			`{"role":"developer","content":[{"type":"input_text","text":"%s"}]},{"role":"user","content":"Hm."}`,
		},
		answers: []string{
			`{"type":"function_call_output","call_id":"%s","output":"%s"}`,
			`{"type":"function_call_output","call_id":"%s","output":[{"type":"input_text","text":"%s"},{"type":"input_image","image_url":"data:image/png;base64,PIXEL"}]}`,
		},
	},
	"Gemini CLI": {
		format: foreign.Gemini, path: "/v1beta/models/" + double.GeminiModel + ":streamGenerateContent?alt=sse", reply: "candidates.0.content", results: `{"parts":[%s],"role":"user"}`,
		frame: `{"contents":[%s],"systemInstruction":{"parts":[{"text":"Be brief.\n\nBe kind."}],"role":"user"},"tools":[{"functionDeclarations":[
			{"name":"look","description":"Looks.","parametersJsonSchema":` + schema + `},{"name":"run","description":"Runs.","parameters":{"type":"OBJECT"}}]}],
			"generationConfig":{"thinkingConfig":{"includeThoughts":true,"thinkingLevel":"LOW"}}}`,
		asks:    []string{`{"parts":[{"text":"%s"}],"role":"user"}`, `{"role":"user","parts":[{"inlineData":{"mimeType":"image/png","data":"PIXEL"}},{"text":"%s"}]}`},
		answers: []string{`{"functionResponse":{"id":"%s","name":"NAME","response":{"output":"%s"}}}`, `{"functionResponse":{"id":"%s","name":"NAME","response":{"lines":["%s"]}}}`},
	},
	"Chat":                chatClient("/v1", double.ChatModel),
	"DeepSeek":            chatClient("/deepseek/v1", "deepseek-flash"),
	"Claude by a gateway": chatClient("/openrouter/v1", "anthropic/claude-sonnet-5.5"),
}

func chatClient(prefix, model string) client {
	return client{
		format: foreign.Chat, path: prefix + "/chat/completions", reply: "choices.0.message",
		frame: `{"model":"` + model + `","stream":true,"messages":[{"role":"system","content":"Be brief.\n\nBe kind."},%s],` + chatTools + `}`,
		asks: []string{
			`{"role":"user","content":"%s"}`,
			`{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,PIXEL"}},{"type":"text","text":"%s"}]}`,
		},
		answers: []string{`{"role":"tool","tool_call_id":"%s","content":"%s"}`, `{"role":"tool","tool_call_id":"%s","content":[{"type":"text","text":"%s"}]}`},
	}
}

// body puts Claude's cache marker on the last block, which makes a list of a string.
func (c client) body(history []string) []byte {
	all := strings.Join(history, ",\n ")
	if before, found := strings.CutSuffix(all, `}]}`); found && c.format == foreign.Messages {
		all = before + "," + marker + "}]}"
	} else if at := strings.LastIndex(all, `"content":"`); strings.HasSuffix(all, `"}`) && c.format == foreign.Messages {
		all = all[:at] + `"content":[{"type":"text","text":` + all[at+len(`"content":`):len(all)-1] + "," + marker + "}]}"
	}
	return fmt.Appendf(nil, c.frame, withPixel(all))
}

// echo gives the items that a client adds to its history for a reply.
func (c client) echo(reply *foreign.Reply) string {
	echoed := gjson.GetBytes(reply.Body, c.reply).Raw
	if c.format == foreign.Responses {
		return echoed[1 : len(echoed)-1]
	}
	return echoed
}

// send fails the test if the provider refuses a body.
func (c client) send(t *testing.T, d *double.Server, body []byte, answer double.Reply) *foreign.Reply {
	t.Helper()
	d.Queue(answer)
	request, response := httptest.NewRequest(http.MethodPost, c.path, bytes.NewReader(body)), httptest.NewRecorder()
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Authorization": {"Bearer " + double.Key}, "X-Goog-Api-Key": {double.Key},
		"Anthropic-Version": {"2023-06-01"}, "Anthropic-Beta": {"per-turn-control"},
	}
	d.ServeHTTP(response, request)
	reply, err := foreign.ReadReply(c.format, response.Body.Bytes())
	if err != nil {
		t.Fatalf("%v: %s\n%s", err, d.Last().Refused, body)
	}
	return reply
}
