package double

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// chatCall is one call to /v1/chat/completions. Servers of this format differ,
// so it refuses whatever any common one refuses, save what Options or a
// hosted provider's dialect choose.
type chatCall struct {
	server  *Server
	dialect dialect
	request chatRequest
	prompt  prompt
	// text is the prompt, as llama.cpp's /apply-template gives it.
	text    []byte
	gallery gallery
	markers int
	run     thinkingRun
	options Options
}

func (*chatCall) format() string { return "chat" }

func (c *chatCall) errorBody(no *refusal) object {
	switch c.dialect.name {
	case "mistral":
		return object{"object": "error", "message": no.message, "type": cmp.Or(no.code, no.kind), "param": nil, "code": nil}
	case "openrouter":
		return object{"error": object{"message": no.message, "code": no.status}}
	}
	return chatError(no)
}

func chatError(no *refusal) object {
	body := object{"message": no.message, "type": no.kind, "param": nil, "code": nil}
	if no.code != "" {
		body["code"] = no.code
	}
	return object{"error": body}
}

// checkBearer echoes a wrong key, as some servers do.
func checkBearer(h http.Header, o Options) *refusal {
	got := h.Get("Authorization")
	if o.Open || got == "Bearer "+Key {
		return nil
	}
	message := "Incorrect API key provided: " + strings.TrimPrefix(got, "Bearer ")
	return &refusal{http.StatusUnauthorized, "invalid_request_error", "invalid_api_key", message}
}

func (c *chatCall) accept(h http.Header, body []byte, o Options) *refusal {
	o = c.dialect.options(o)
	c.options = o
	if no := c.check(h, body, o); no != nil {
		return no
	}
	n := tokens(c.prompt.end().size)
	if asked := n + c.request.MaxCompletion; o.FreePlan && asked > 8000 {
		message := fmt.Sprintf("Request too large for model `%s` in organization `org_1` service tier `on_demand` on tokens per minute (TPM): Limit 8000, Requested %d, please reduce your message size and try again.", c.request.Model, asked)
		return &refusal{http.StatusRequestEntityTooLarge, "tokens", "rate_limit_exceeded", message}
	}
	if limit := c.request.MaxTokens; c.request.OnOverflow == "error" && limit != nil {
		n += *limit
	}
	if n <= o.window() || c.compress(o) {
		return nil
	}
	if o.Studio {
		return invalid("Cannot truncate prompt with n_keep (%d) >= n_ctx (%d)", n, o.window())
	}
	if o.Llama {
		no := invalid("request (%d tokens) exceeds the available context size (%d tokens), try increasing it", n, o.window())
		no.kind = "exceed_context_size_error"
		return no
	}
	no := invalid("This model's maximum context length is %d tokens. However, your messages resulted in %d tokens.", o.window(), n)
	no.code = "context_length_exceeded"
	return no
}

func (c *chatCall) check(h http.Header, body []byte, o Options) *refusal {
	if no := cmp.Or(checkBearer(h, o), readBody(h, body, &c.request)); no != nil {
		return no
	}
	return cmp.Or(c.checkFields(body), c.checkParameters(o), c.checkMessages(o))
}

// read adds one item to the prompt.
func (c *chatCall) read(item any, marked bool) {
	c.prompt.add(item, marked)
	c.text = append(c.text, encode(item)...)
}

func (c *chatCall) checkParameters(o Options) *refusal {
	r := &c.request
	switch {
	case c.dialect.name == "together" && r.Model == "openai/gpt-oss-120b":
		return &refusal{http.StatusBadRequest, "invalid_request_error", "model_not_available", "Unable to access non-serverless model " + r.Model + "."}
	case c.dialect.name != "" && !c.dialect.has(r.Model):
		return new(c.dialect.noModel)
	case c.dialect.name == "" && r.Model != ChatModel && !o.Llama:
		return &refusal{http.StatusNotFound, "invalid_request_error", "model_not_found", "The model `" + r.Model + "` does not exist"}
	case r.MaxTokens != nil && *r.MaxTokens < 1:
		return invalid("max_tokens: must be at least 1")
	case r.Temperature != nil && (*r.Temperature < 0 || *r.Temperature > cmp.Or(c.dialect.hottest, 2)):
		return invalid("temperature: out of range")
	case !c.dialect.takesEffort(cmp.Or(r.Effort, r.Reasoning.Effort)):
		return invalid("reasoning_effort: unknown value")
	case r.ThinkingBudget != nil && !o.Llama:
		return invalid("Unrecognized request argument supplied: thinking_budget_tokens")
	case r.NProbs > 0 && !o.Llama:
		return invalid("Unrecognized request argument supplied: n_probs")
	case r.TopLogprobs > 0 && !r.Logprobs:
		return invalid("top_logprobs requires logprobs to be set to true")
	case r.Logprobs && len(r.Tools) > 0 && r.Stream:
		return invalid("logprobs is not supported with tools + stream")
	case r.Tools != nil && len(r.Tools) == 0:
		return invalid("Invalid 'tools': empty array")
	}
	for i, t := range r.Tools {
		if t.Type != "function" || !isToolName(t.Function.Name) || t.Function.Parameters["type"] != "object" {
			return invalid("Invalid 'tools[%d]': expected a function with a plain name and a schema of type object", i)
		}
		c.read(t, false)
		c.run.prefix = c.run.prefix.then(t)
	}
	return nil
}

var nineCharacters = regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)

func (c *chatCall) checkMessages(o Options) *refusal {
	used := map[string]bool{}
	var open []string
	previous := "system"
	for i, m := range c.request.Messages {
		if no := cmp.Or(checkChatMessage(i, m, o), c.checkDialect(i, m, previous)); no != nil {
			return no
		}
		switch k := slices.Index(open, m.ToolCallID); {
		case m.Role == "tool" && k < 0:
			return invalid("messages[%d]: a message with role 'tool' must be a response to a preceding message with 'tool_calls'", i)
		case m.Role == "tool":
			open = slices.Delete(open, k, k+1)
		case len(open) > 0:
			return unansweredCalls(open)
		case m.Role == "system" && i > 0:
			return invalid("messages[%d]: a system message must be at the beginning", i)
		case m.Role == "assistant" && previous == "system":
			return invalid("messages[%d]: the first message must use the user role", i)
		case m.Role == previous && m.Role != "system" && !o.OtherClients:
			return invalid("messages[%d]: conversation roles must alternate", i)
		}
		for _, call := range m.ToolCalls {
			switch {
			case call.ID == "" || len(call.ID) > 40 || o.ShortIDs && !nineCharacters.MatchString(call.ID):
				return invalid("messages[%d]: tool call id %q is not valid", i, call.ID)
			case used[call.ID]:
				return invalid("messages[%d]: duplicate tool call id %q", i, call.ID)
			case call.Type != "function" || !isToolName(call.Function.Name):
				return invalid("messages[%d]: a tool call needs type 'function' and a plain name", i)
			case !json.Valid([]byte(call.Function.Arguments)):
				return invalid("messages[%d]: failed to parse tool call arguments as JSON", i)
			case !o.Signs && call.Extra != nil:
				return invalid("messages[%d]: property 'extra_content' is unsupported", i)
			case o.Signs && !bytes.Equal(call.Extra, encode(callSignature(call.ID))):
				return invalid("messages[%d]: Function call is missing a thought_signature in functionCall parts.", i)
			case len(c.request.Tools) == 0:
				return invalid("messages[%d]: requests with tool calls must define tools", i)
			}
			used[call.ID], open = true, append(open, call.ID)
		}
		previous = m.Role
		if no := c.readMessage(i, m, o); no != nil {
			return no
		}
	}
	switch {
	case len(open) > 0:
		return unansweredCalls(open)
	case previous != "user" && previous != "tool":
		return invalid("Expected last role user or tool but got %s: prefill is not supported", previous)
	}
	return nil
}

func callSignature(id string) object {
	return object{"google": object{"thought_signature": stamp(id)}}
}

func unansweredCalls(ids []string) *refusal {
	return invalid("An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id': %v", ids)
}

func checkChatMessage(i int, m chatMessage, o Options) *refusal {
	assistant := m.Role == "assistant"
	switch {
	case !slices.Contains([]string{"system", "user", "assistant", "tool"}, m.Role):
		return invalid("messages[%d].role: invalid value %q", i, m.Role)
	case !assistant && (m.ToolCalls != nil || m.Reasoning != nil || m.Thought != nil || m.Details != nil), m.Role != "tool" && m.ToolCallID != "":
		return invalid("messages[%d]: extra inputs are not permitted for role %s", i, m.Role)
	case m.ToolCalls != nil && len(m.ToolCalls) == 0:
		return invalid("messages[%d].tool_calls: empty array", i)
	case len(m.ToolCalls) == 0 && (m.Content == nil || m.Role != "tool" && m.Content.blank()):
		return invalid("messages[%d].content: must not be empty", i)
	case o.RefuseReasoning && m.Reasoning != nil:
		return invalid("messages[%d]: property 'reasoning_content' is unsupported", i)
	case o.NeedReasoning && assistant && m.Reasoning == nil:
		return invalid("messages[%d]: the reasoning_content in thinking mode must be passed back", i)
	}
	return nil
}
