package double

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
)

const (
	// GPTModel always reasons. GPTLuna can be told not to, and GPTPlain never does.
	GPTModel = "gpt-6.2-sol"
	GPTLuna  = "gpt-6-luna"
	GPTPlain = "gpt-4.1"
	// UnlistedGPT reasons, and is in no data file, like one released tomorrow.
	UnlistedGPT = "gpt-9-double"
)

// gptEfforts lists the values of effort that each model takes.
var gptEfforts = map[string][]string{
	GPTModel:    {"low", "medium", "high", "xhigh", "max"},
	GPTLuna:     {"none", "low", "medium", "high", "xhigh", "max"},
	GPTPlain:    nil,
	UnlistedGPT: {"low", "medium", "high"},
}

// responsesPrompt is all that the counter takes.
type responsesPrompt struct {
	Model        string `json:"model"`
	Instructions string `json:"instructions"`
	Reasoning    struct {
		Effort  string `json:"effort"`
		Summary string `json:"summary"`
		Context string `json:"context"`
	} `json:"reasoning"`
	Tools []responsesTool `json:"tools"`
	Input responsesInput  `json:"input"`
}

// responsesTool is a function, a tool that takes free text ("custom"), a namespace of those, or one that OpenAI runs.
type responsesTool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  object          `json:"parameters"`
	Strict      *bool           `json:"strict"`
	Format      object          `json:"format,omitempty"`
	Tools       []responsesTool `json:"tools,omitempty"`
	Deferred    bool            `json:"defer_loading,omitempty"`
	WebAccess   *bool           `json:"external_web_access,omitempty"`
}

type responsesRequest struct {
	responsesPrompt
	Stream        bool              `json:"stream"`
	Store         *bool             `json:"store"`
	Previous      string            `json:"previous_response_id"`
	Include       []string          `json:"include"`
	MaxOutput     *int              `json:"max_output_tokens"`
	Temperature   *float64          `json:"temperature"`
	TopP          *float64          `json:"top_p"`
	TopLogprobs   *int              `json:"top_logprobs"`
	ToolChoice    any               `json:"tool_choice"`
	Parallel      bool              `json:"parallel_tool_calls"`
	Cache         object            `json:"prompt_cache_options"`
	CacheKey      string            `json:"prompt_cache_key"`
	StreamOptions object            `json:"stream_options"`
	Text          object            `json:"text"`
	Metadata      map[string]string `json:"metadata"`
	Client        map[string]string `json:"client_metadata"`
}

func (r *responsesRequest) stores() bool { return r.Store == nil || *r.Store }

// responsesCall is one call to /v1/responses.
type responsesCall struct {
	server  *Server
	request responsesRequest
	prompt  prompt
	gallery gallery
	// stops are where a request could have ended, which is where the cache marks one.
	stops prompt
	// offered holds each tool that the model can call, by its name.
	offered map[string]offer
}

type offer struct {
	namespace string
	custom    bool
}

const includeLogprobs = "message.output_text.logprobs"

func (*responsesCall) format() string { return "openai" }

// unverified is the code of the one refusal that names its parameter.
const unverified = "unsupported_value"

func (*responsesCall) errorBody(no *refusal) object {
	if no.code == unverified {
		return object{"error": object{"message": no.message, "type": no.kind, "param": "reasoning.summary", "code": no.code}}
	}
	return chatError(no)
}

func (c *responsesCall) accept(h http.Header, body []byte, o Options) *refusal {
	if no := cmp.Or(checkBearer(h, Options{}), readBody(h, body, &c.request)); no != nil {
		return no
	}
	if no := cmp.Or(c.recall(), c.checkPrompt(), c.checkParameters(o)); no != nil {
		return no
	}
	if o.Unverified && c.request.Reasoning.Summary != "" {
		no := invalid("Your organization must be verified to generate reasoning summaries.")
		no.code = unverified
		return no
	}
	if tokens(c.prompt.end().size) > o.window() {
		no := invalid("Your input exceeds the context window of this model. Please adjust your input and try again.")
		no.code = "context_length_exceeded"
		return no
	}
	return nil
}

func (c *responsesCall) reasons() bool {
	return gptEfforts[c.request.Model] != nil && c.request.Reasoning.Effort != "none"
}

func (c *responsesCall) checkParameters(o Options) *refusal {
	switch r := &c.request; {
	case r.stores() && !o.OtherClients:
		return invalid("store: this double stores nothing, so it must be false")
	case r.MaxOutput != nil && *r.MaxOutput < 16:
		return invalid("Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16, but got %d instead.", *r.MaxOutput)
	case c.reasons() && (r.Temperature != nil || r.TopP != nil || r.TopLogprobs != nil):
		return invalid("Unsupported parameter: 'temperature', 'top_p' and 'top_logprobs' are not supported with this model.")
	case r.Temperature != nil && (*r.Temperature < 0 || *r.Temperature > 2):
		return invalid("Invalid 'temperature': expected a value from 0 to 2.")
	case slices.ContainsFunc(r.Include, func(s string) bool { return s != "reasoning.encrypted_content" && s != includeLogprobs }):
		return invalid("Invalid value for 'include': %q", r.Include)
	case slices.Contains(r.Include, "reasoning.encrypted_content") && gptEfforts[r.Model] == nil:
		return invalid("Encrypted content is not supported with this model.")
	}
	return nil
}

func (c *responsesCall) checkPrompt() *refusal {
	r := &c.request
	switch efforts, known := gptEfforts[r.Model]; {
	case !known:
		return &refusal{status: http.StatusNotFound, kind: "invalid_request_error", code: "model_not_found", message: "The model `" + r.Model + "` does not exist or you do not have access to it."}
	case r.Reasoning.Effort != "" && !slices.Contains(efforts, r.Reasoning.Effort):
		return invalid("Unsupported value: 'reasoning.effort' does not support %q with this model.", r.Reasoning.Effort)
	case r.Reasoning.Summary != "" && (efforts == nil || !slices.Contains([]string{"auto", "concise", "detailed"}, r.Reasoning.Summary)):
		return invalid("Unsupported value: 'reasoning.summary' does not support %q with this model.", r.Reasoning.Summary)
	}
	if no := c.checkTools(r.Tools); no != nil {
		return no
	}
	if r.Instructions != "" {
		c.prompt.add(r.Instructions, false)
	}
	return c.checkInput()
}

func (c *responsesCall) checkTools(tools []responsesTool) *refusal {
	for i, t := range tools {
		inside := t.Tools
		if t.Type != "namespace" {
			inside = []responsesTool{t}
		}
		for _, member := range inside {
			if no := member.check(i); no != nil {
				return no
			}
			if c.offered == nil {
				c.offered = map[string]offer{}
			}
			if c.offered[member.Name] = (offer{custom: member.Type == "custom"}); t.Type == "namespace" && t.Name != "functions" {
				c.offered[member.Name] = offer{t.Name, member.Type == "custom"}
			}
		}
		c.prompt.add(t, false)
	}
	return nil
}

func (t responsesTool) check(i int) *refusal {
	switch {
	case t.Type == "web_search" && t.Name == "", t.Type == "custom" && isToolName(t.Name) && t.Parameters == nil:
	case t.Type != "function" || !isToolName(t.Name) || t.Parameters["type"] != "object":
		return invalid("Invalid 'tools[%d]': expected a function with a plain name and a schema of type object", i)
	case t.Strict == nil:
		return invalid("Missing required parameter: 'tools[%d].strict'.", i)
	case *t.Strict && t.Parameters["additionalProperties"] != false:
		return invalid("Invalid schema for function '%s': 'additionalProperties' is required to be supplied and to be false.", t.Name)
	}
	return nil
}

// recall puts the stored history that the request continues in front of its input.
func (c *responsesCall) recall() *refusal {
	if c.request.Previous == "" {
		return nil
	}
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	history, found := c.server.stored[c.request.Previous]
	if !found {
		no := invalid("Previous response with id '%s' not found.", c.request.Previous)
		no.code = "previous_response_not_found"
		return no
	}
	c.request.Input = slices.Concat(history, c.request.Input)
	return nil
}

func (c *responsesCall) store(id string, output []object) {
	var items []responsesItem
	_ = json.Unmarshal(encode(output), &items) // it was just encoded
	c.server.update(func() {
		if c.server.stored == nil {
			c.server.stored = map[string][]responsesItem{}
		}
		c.server.stored[id] = slices.Concat(c.request.Input, items)
	})
}

func (s *Server) serveResponsesCount(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body fails as JSON
	c := &responsesCall{server: s}
	if no := cmp.Or(checkBearer(r.Header, Options{}), readBody(r.Header, body, &c.request.responsesPrompt), c.checkPrompt()); no != nil {
		writeJSON(w, no.status, chatError(no))
		return
	}
	writeJSON(w, http.StatusOK, object{"object": "response.input_tokens", "input_tokens": tokens(c.prompt.end().size)})
}
