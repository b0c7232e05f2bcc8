package double

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// dialect is one hosted provider's Chat Completions, served under /NAME/v1. The
// zero value is the nameless server under /v1.
type dialect struct {
	name string
	// usual is the model that it lists first. It serves any id that looks like one of its own.
	usual   string
	models  *regexp.Regexp
	noModel refusal
	// fields are those that it takes beyond commonFields.
	fields, efforts    string
	hottest            float64
	images, imageBytes int
	// thinksIn is the field in which it streams reasoning.
	thinksIn string
}

const (
	commonFields = "model messages tools stream max_tokens temperature top_p logprobs reasoning_effort tool_choice parallel_tool_calls response_format "
	plainFields  = "stream_options thinking_budget_tokens top_logprobs n_probs"
	allEfforts   = "none minimal low medium high xhigh max"
)

var (
	retired     = []string{"deepseek-chat", "deepseek-reasoner", "llama-3.3-70b-versatile"}
	ownerAndID  = regexp.MustCompile(`^~?[\w.-]+/[\w.:-]+$`)
	noSuchModel = refusal{http.StatusNotFound, "invalid_request_error", "model_not_found", "The model does not exist or you do not have access to it."}
)

var dialects = []dialect{{
	name: "mistral", usual: "mistral-medium-2604", models: regexp.MustCompile(`^(open-|labs-)?[a-z]+(stral|xtral)-[\w.-]+$`),
	noModel: refusal{http.StatusBadRequest, "invalid_request_error", "invalid_model", "Invalid model"},
	fields:  "prompt_cache_key", efforts: allEfforts, hottest: 1.5, images: 8,
}, {
	name: "groq", usual: "openai/gpt-oss-120b", models: regexp.MustCompile(`^([\w.-]+/|llama-)[\w.-]+$`), noModel: noSuchModel,
	fields: "max_completion_tokens", efforts: "none default low medium high", images: 5, imageBytes: 4 << 20, thinksIn: "reasoning",
}, {
	name: "deepseek", usual: "deepseek-flash", models: regexp.MustCompile(`^deepseek-[\w.-]+$`), noModel: *invalid("Model Not Exist"),
	fields: "stream_options thinking top_logprobs", efforts: "minimal low medium high xhigh max", thinksIn: "reasoning_content",
}, {
	name: "fireworks", usual: "accounts/fireworks/models/glm-5p3", models: regexp.MustCompile(`^accounts/[\w-]+/(models|routers)/[\w.-]+$`), noModel: noSuchModel,
	fields: "max_completion_tokens context_length_exceeded_behavior top_logprobs", efforts: allEfforts, images: 30, imageBytes: 10_000_000, thinksIn: "reasoning_content",
}, {
	name: "together", usual: "zai-org/GLM-5.3-Flash", models: ownerAndID, noModel: noSuchModel,
	fields: "context_length_exceeded_behavior", efforts: "low medium high", thinksIn: "reasoning",
}, {
	name: "openrouter", usual: "anthropic/claude-sonnet-5.5", models: ownerAndID, noModel: *invalid("That is not a valid model ID"),
	fields: "stream_options max_completion_tokens reasoning plugins top_logprobs", efforts: allEfforts, images: 100, thinksIn: "reasoning",
}}

// HostedModels names the usual model of each dialect, as provider/model.
func HostedModels() (names []string) {
	for _, d := range dialects {
		names = append(names, d.name+"/"+d.usual)
	}
	return names
}

// PathOf is where the double serves a provider. For one that it does not know, nothing answers there.
func PathOf(providerID string) string {
	switch providerID {
	case "anthropic", "google", "ollama":
		return ""
	case "openai", "compatible", "llamacpp":
		return "/v1"
	}
	return "/" + providerID + "/v1"
}

// serveHosted reports whether the path was one of a dialect's.
func (s *Server) serveHosted(w http.ResponseWriter, r *http.Request) bool {
	for _, d := range dialects {
		switch r.Method + " " + r.URL.Path {
		case "POST /" + d.name + "/v1/chat/completions":
			s.serveCall(w, r, &chatCall{server: s, dialect: d})
			return true
		case "GET /" + d.name + "/v1/models":
			s.serveHostedModels(w, r, d)
			return true
		}
	}
	return false
}

func (d dialect) has(id string) bool {
	return d.models.MatchString(id) && !slices.Contains(retired, id)
}

func (d dialect) takesEffort(e string) bool {
	return e == "" || d.name == "" || slices.Contains(strings.Fields(d.efforts), e)
}

// options keeps only the window and the plan for a hosted provider, whose rules are fixed.
func (d dialect) options(o Options) Options {
	if d.name == "" {
		return o
	}
	return Options{Window: o.Window, FreePlan: o.FreePlan && d.name == "groq", ShortIDs: d.name == "mistral", RefuseReasoning: d.name == "groq" || d.name == "mistral"}
}

func (c *chatCall) toClaude() bool {
	return c.dialect.name == "openrouter" && strings.HasPrefix(c.request.Model, "anthropic/")
}

// checkFields refuses what the provider's own schema lacks, though some providers only ignore it.
func (c *chatCall) checkFields(body []byte) *refusal {
	var sent map[string]json.RawMessage
	_ = json.Unmarshal(body, &sent) // it has been read once
	own := c.dialect.fields
	if c.dialect.name == "" {
		own = plainFields
	}
	if c.options.OtherClients {
		own += " store max_completion_tokens prompt_cache_key"
	}
	for field := range sent {
		if !slices.Contains(strings.Fields(commonFields+own), field) {
			return invalid("%s: Extra inputs are not permitted", field)
		}
	}
	return nil
}

func (c *chatCall) checkDialect(i int, m chatMessage, previous string) *refusal {
	switch name := c.dialect.name; {
	case m.Thought != nil && c.dialect.thinksIn != "reasoning":
		return invalid("messages[%d]: property 'reasoning' is unsupported", i)
	case m.Details != nil && name != "openrouter":
		return invalid("messages[%d]: property 'reasoning_details' is unsupported", i)
	case name == "mistral" && m.Role == "user" && previous == "tool":
		return invalid("Unexpected role 'user' after role 'tool'")
	case name == "deepseek" && m.Role == "assistant" && m.Reasoning == nil && len(c.request.Tools) > 0 && c.request.Thinking.Type != "disabled":
		return invalid("messages[%d]: the reasoning_content in thinking mode must be passed back", i)
	}
	return nil
}

// checkDetails holds Claude behind OpenRouter to the same signatures as Claude itself.
func (c *chatCall) checkDetails(i int, m chatMessage) *refusal {
	var turn blocks
	for _, p := range m.Content.all() {
		turn = append(turn, block{Type: "text", Text: p.Text})
	}
	for _, call := range m.ToolCalls {
		b := block{Type: "tool_use", ID: call.ID, Name: call.Function.Name}
		_ = strict([]byte(call.Function.Arguments), &b.Input) // what is no object matches no signature
		turn = append(turn, b)
	}
	for _, d := range m.Details {
		b := block{Type: "thinking", Thinking: d.Text, Signature: d.Signature, Data: d.Data}
		if d.Type == "reasoning.encrypted" {
			b.Type = "redacted_thinking"
		}
		switch at := fmt.Sprintf("messages[%d].reasoning_details", i); {
		case d.Format != c.detailFormat():
			return invalid("%s: the format %q is another model's", at, d.Format)
		case c.toClaude():
			if no := c.run.verify(at, b, turn); no != nil {
				return no
			}
		}
	}
	return nil
}

func (c *chatCall) detailFormat() string {
	if c.toClaude() {
		return "anthropic-claude-v1"
	}
	return "google-gemini-v1"
}

// compress cuts a prompt to fit without a word, as OpenRouter may unless told not to.
func (c *chatCall) compress(o Options) bool {
	if c.dialect.name != "openrouter" || slices.Contains(c.request.Plugins, plugin{ID: "context-compression"}) {
		return false
	}
	c.prompt = prompt{{size: 4 * o.window()}}
	return true
}

// serveHostedModels lists the usual model in the provider's own shape.
func (s *Server) serveHostedModels(w http.ResponseWriter, r *http.Request, d dialect) {
	o := d.options(s.currentOptions())
	if no := checkBearer(r.Header, o); no != nil && d.name != "openrouter" { // whose list is public
		writeJSON(w, no.status, (&chatCall{dialect: d}).errorBody(no))
		return
	}
	m := object{"id": d.usual, "object": "model", "owned_by": d.name}
	switch d.name {
	case "mistral":
		m["max_context_length"], m["deprecation"] = o.window(), nil
		m["capabilities"] = object{"completion_chat": true, "function_calling": true, "vision": true}
	case "groq":
		m["active"], m["context_window"], m["max_completion_tokens"] = true, o.window(), 65_536
	case "fireworks":
		m["context_length"], m["supports_chat"], m["supports_tools"], m["supports_image_input"] = o.window(), true, true, false
	case "together":
		m["type"], m["context_length"], m["pricing"] = "chat", o.window(), object{"hourly": 0, "input": 0.15, "output": 0.5}
		writeJSON(w, http.StatusOK, []object{m})
		return
	case "openrouter":
		m["context_length"], m["expiration_date"], m["top_provider"] = o.window(), nil, object{"max_completion_tokens": 128_000}
		m["pricing"] = object{"prompt": "0.000002", "completion": "0.00001", "input_cache_read": "0.0000001", "input_cache_write": "0.0000025"}
		m["architecture"] = object{"input_modalities": []string{"text", "image"}, "output_modalities": []string{"text"}}
		m["supported_parameters"] = []string{"max_tokens", "reasoning", "tools"}
		m["reasoning"] = object{"mandatory": true, "supported_efforts": []string{"max", "high", "medium", "low"}}
	}
	list := []object{m}
	if o.FreePlan {
		list = append(list, maps.Clone(m))
		list[1]["id"] = "openai/gpt-oss-20b"
	}
	writeJSON(w, http.StatusOK, object{"object": "list", "data": list})
}
