package double

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type messagesRequest struct {
	Model     string `json:"model"`
	MaxTokens int    `json:"max_tokens"`
	Stream    bool   `json:"stream"`
	System    blocks `json:"system"`
	Messages  []struct {
		Role    string `json:"role"`
		Content blocks `json:"content"`
		// Output is a system message's alone.
		Output *outputConfig `json:"output_config"`
	} `json:"messages"`
	Tools    []messagesTool `json:"tools"`
	Thinking *struct {
		Type    string `json:"type"`
		Display string `json:"display"`
		Budget  int    `json:"budget_tokens"`
		Binding struct {
			OnMismatch string `json:"prefix_mismatch_behavior"`
		} `json:"block_binding"`
	} `json:"thinking"`
	OutputConfig outputConfig `json:"output_config"`
	ToolChoice   *struct {
		Type   string `json:"type"`
		Name   string `json:"name"`
		Serial bool   `json:"disable_parallel_tool_use"`
	} `json:"tool_choice"`
	Metadata struct {
		UserID string `json:"user_id"`
	} `json:"metadata"`
	ContextManagement object   `json:"context_management"`
	StopSequences     []string `json:"stop_sequences"`
	Marker            *marker  `json:"cache_control"`
	Temperature       *float64 `json:"temperature"`
	TopP              *float64 `json:"top_p"`
	TopK              *float64 `json:"top_k"`
}

type outputConfig struct {
	Effort string `json:"effort"`
	Format object `json:"format"`
}

type messagesTool struct {
	Type        string  `json:"type,omitempty"`
	Strict      bool    `json:"strict,omitempty"`
	Eager       bool    `json:"eager_input_streaming,omitempty"`
	Deferred    bool    `json:"defer_loading,omitempty"`
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Schema      object  `json:"input_schema"`
	Marker      *marker `json:"cache_control,omitempty"`
}

type marker struct {
	Type  string `json:"type"`
	TTL   string `json:"ttl"`
	Scope string `json:"scope"`
}

type block struct {
	Type      string       `json:"type"`
	Text      string       `json:"text,omitempty"`
	Thinking  *string      `json:"thinking,omitempty"`
	Signature string       `json:"signature,omitempty"`
	Data      string       `json:"data,omitempty"`
	ID        string       `json:"id,omitempty"`
	Name      string       `json:"name,omitempty"`
	Input     object       `json:"input,omitzero"`
	ToolUseID string       `json:"tool_use_id,omitempty"`
	Content   blocks       `json:"content,omitempty"`
	Source    *imageSource `json:"source,omitempty"`
	IsError   bool         `json:"is_error,omitempty"`
	Citations []object     `json:"citations,omitempty"`
	Caller    object       `json:"caller,omitempty"`
	ToolName  string       `json:"tool_name,omitempty"`
	Tool      object       `json:"tool,omitempty"`
	Marker    *marker      `json:"cache_control,omitempty"`
}

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"`
}

func (b block) isThinking() bool { return b.Type == "thinking" || b.Type == "redacted_thinking" }

// foreignFields reports whether the block has a field of another block type.
func (b block) foreignFields() bool {
	for kind, has := range map[string]bool{
		"text":              b.Text != "",
		"thinking":          b.Thinking != nil || b.Signature != "",
		"image":             b.Source != nil,
		"redacted_thinking": b.Data != "",
		"tool_use":          b.ID != "" || b.Name != "" || b.Input != nil,
		"tool_result":       b.ToolUseID != "" || b.Content != nil || b.IsError,
	} {
		if has && kind != b.Type {
			return true
		}
	}
	return false
}

// blocks is a list of blocks, or a string that stands for one text block.
type blocks []block

func (bs *blocks) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return strict(data, (*[]block)(bs))
	}
	var text string
	err := json.Unmarshal(data, &text)
	if text != "" {
		*bs = blocks{{Type: "text", Text: text}}
	}
	return err
}

// messagesCall is one call to /v1/messages.
type messagesCall struct {
	server  *Server
	request messagesRequest
	model   claude
	prompt  prompt
	markers int
	gallery gallery
	// counting is set for /count_tokens, which takes no output limit and has no window.
	counting bool
	run      thinkingRun
	betas    string
}

func (*messagesCall) format() string { return "anthropic" }

func (*messagesCall) errorBody(no *refusal) object {
	return object{"type": "error", "error": object{"type": no.kind, "message": no.message}}
}

func checkAnthropicHeaders(h http.Header, o Options) *refusal {
	if h.Get("X-Api-Key") != Key && h.Get("Authorization") != "Bearer "+Key {
		return &refusal{status: http.StatusUnauthorized, kind: "authentication_error", message: "invalid x-api-key"}
	}
	if v := h.Get("Anthropic-Version"); v != "2026-10-21" && v != "2023-06-01" {
		return invalid("anthropic-version: header is required, and must name a known version")
	}
	if h.Get("Anthropic-Workspace-Id") != o.Workspace {
		return invalid("This API key is not scoped to a workspace, so this request must include the anthropic-workspace-id header with the ID of the workspace to use.")
	}
	return nil
}

func (c *messagesCall) accept(h http.Header, body []byte, o Options) *refusal {
	if no := cmp.Or(checkAnthropicHeaders(h, o), readBody(h, body, &c.request)); no != nil {
		return no
	}
	c.betas = strings.Join(h.Values("Anthropic-Beta"), ",")
	if o.Gone != "" && c.request.Model == o.Gone {
		return &refusal{status: http.StatusNotFound, kind: "not_found_error", message: "model: " + o.Gone}
	}
	if no := cmp.Or(c.checkParameters(), c.checkPreamble(), c.checkMessages()); no != nil {
		return no
	}
	if c.request.Marker != nil {
		c.markers++
		c.prompt[len(c.prompt)-1].marked = true
	}
	if c.markers > 4 {
		return invalid("A maximum of 4 blocks with cache_control may be provided. Found %d.", c.markers)
	}
	if n := tokens(c.prompt.end().size); n > o.window() && !c.counting {
		return invalid("prompt is too long: %d tokens > %d maximum", n, o.window())
	}
	return nil
}

func (c *messagesCall) checkParameters() *refusal {
	r := &c.request
	i := slices.IndexFunc(claudes, func(m claude) bool { return m.id == r.Model })
	if i < 0 {
		return &refusal{status: http.StatusNotFound, kind: "not_found_error", message: "model: " + r.Model}
	}
	c.model = claudes[i]
	switch t := r.Thinking; {
	case c.counting && (r.MaxTokens != 0 || r.Stream):
		return invalid("max_tokens, stream: Extra inputs are not permitted")
	case r.OutputConfig.Effort != "" && (c.model.thinking != "adaptive" || !slices.Contains(claudeEfforts, r.OutputConfig.Effort)):
		return invalid("output_config.effort: %q is not supported for this model", r.OutputConfig.Effort)
	case r.ContextManagement != nil && !strings.Contains(c.betas, "context-management-"):
		return invalid("context_management: Extra inputs are not permitted")
	case t != nil && t.Binding.OnMismatch != "" && !strings.Contains(c.betas, "thinking-binding-controls-"):
		return invalid("thinking.block_binding: Extra inputs are not permitted")
	case r.ToolChoice != nil && r.ToolChoice.Type != "none" && len(r.Tools) == 0:
		return invalid("tool_choice: may only be specified while providing tools")
	case r.ToolChoice != nil && r.ToolChoice.Type == "tool" && !slices.ContainsFunc(r.Tools, func(t messagesTool) bool { return t.Name == r.ToolChoice.Name }):
		return invalid("tool_choice: Tool '%s' not found in provided tools", r.ToolChoice.Name)
	case c.counting:
	case r.MaxTokens < 1 || r.MaxTokens > c.model.maxOutput:
		return invalid("max_tokens: must be between 1 and %d", c.model.maxOutput)
	case r.Temperature != nil || r.TopP != nil || r.TopK != nil:
		return invalid("temperature, top_p and top_k are not supported")
	case t != nil && t.Type != c.model.thinking:
		return invalid("thinking.type: %q is not supported for this model", t.Type)
	case t != nil && t.Type == "enabled" && (t.Budget < 1024 || t.Budget >= r.MaxTokens):
		return invalid("thinking.budget_tokens: must be at least 1024 and less than max_tokens")
	case t != nil && t.Type != "enabled" && t.Budget != 0:
		return invalid("thinking.budget_tokens: Extra inputs are not permitted")
	}
	return nil
}

func (c *messagesCall) checkPreamble() *refusal {
	names := map[string]bool{}
	for i, t := range c.request.Tools {
		switch {
		case !isToolName(t.Name):
			return invalid("tools.%d.name: String should match pattern '^[a-zA-Z0-9_-]{1,64}$'", i)
		case names[t.Name]:
			return invalid("tools: Tool names must be unique.")
		case t.Schema["type"] != "object":
			return invalid("tools.%d.input_schema.type: Input should be 'object'", i)
		}
		names[t.Name] = true
		mark := t.Marker
		t.Marker = nil
		c.read(t, mark, true)
	}
	for i, b := range c.request.System {
		if i == 0 && strings.HasPrefix(b.Text, "x-anthropic-billing-header:") && !strings.Contains(strings.TrimSpace(b.Text), "\n") {
			continue // Anthropic takes Claude Code's billing line off, so no reasoning is bound to it
		}
		if no := c.checkBlock(fmt.Sprintf("system.%d", i), "system", b); no != nil {
			return no
		}
	}
	return nil
}

// read adds one item to the prompt, and to what later thinking is bound to.
func (c *messagesCall) read(item any, mark *marker, binds bool) {
	if mark != nil {
		c.markers++
	}
	c.prompt.add(item, mark != nil)
	if binds {
		c.run.prefix = c.run.prefix.then(item)
	}
}

var allowedBlocks = map[string][]string{
	"system":    {"text", "tool_addition", "tool_removal"},
	"user":      {"text", "image", "tool_result"},
	"assistant": {"text", "thinking", "redacted_thinking", "tool_use"},
}

func (c *messagesCall) checkBlock(at, role string, b block) *refusal {
	switch {
	case !slices.Contains(allowedBlocks[role], b.Type):
		return invalid("%s: a %q block is not allowed in %s content", at, b.Type, role)
	case b.foreignFields():
		return invalid("%s: Extra inputs are not permitted", at)
	case b.Type == "text" && blank(b.Text):
		return invalid("%s: text content blocks must contain non-whitespace text", at)
	case b.Marker != nil && b.isThinking():
		return invalid("%s.cache_control: cannot be set on a thinking block", at)
	case b.Marker != nil && b.Marker.Type != "ephemeral":
		return invalid("%s.cache_control.type: Input should be 'ephemeral'", at)
	case b.Marker != nil && b.Marker.Scope != "" && !strings.Contains(c.betas, "prompt-caching-scope-"):
		return invalid("%s.cache_control.ephemeral.scope: Extra inputs are not permitted", at)
	case b.Type == "thinking" && b.Thinking == nil:
		return invalid("%s.thinking: Field required", at)
	case b.Type == "tool_use" && !identifier.MatchString(b.ID):
		return invalid("%s.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'", at)
	case b.Type == "tool_use" && !isToolName(b.Name):
		return invalid("%s.tool_use.name: String should match pattern '^[a-zA-Z0-9_-]{1,64}$'", at)
	case b.Type == "tool_use" && b.Input == nil:
		return invalid("%s.tool_use.input: Input should be a valid dictionary", at)
	case b.Type == "tool_use" && len(c.request.Tools) == 0:
		return invalid("Requests which include `tool_use` or `tool_result` blocks must define tools.")
	case b.Type == "image" && (b.Source == nil || b.Source.Type != "base64"):
		return invalid("%s.image.source: Field required", at)
	case b.IsError && (len(b.Content) == 0 || blank(b.Content[0].Text)):
		return invalid("%s.tool_result: content cannot be empty if `is_error` is true", at)
	}
	if b.Type == "image" {
		if no := c.gallery.hang(b.Source.MediaType, &b.Source.Data, 100, 32<<20); no != nil {
			return no
		}
	}
	mark := b.Marker
	b.Marker = nil
	c.read([]any{role, b}, mark, !b.isThinking())
	return nil
}

type turn struct {
	role    string
	content blocks
}

func (c *messagesCall) checkMessages() *refusal {
	var turns []turn
	for i, m := range c.request.Messages {
		switch n := len(turns); {
		case allowedBlocks[m.Role] == nil:
			return invalid("messages.%d.role: Input should be 'user', 'assistant' or 'system'", i)
		case m.Output != nil && (m.Role != "system" || c.betas == ""):
			return invalid("messages.%d.output_config: Extra inputs are not permitted", i)
		case m.Output != nil && len(m.Content) == 0: // it only changes the effort, and may stand anywhere
		case len(m.Content) == 0:
			return invalid("messages.%d: all messages must have non-empty content", i)
		case n > 0 && turns[n-1].role == m.Role:
			turns[n-1].content = append(turns[n-1].content, m.Content...)
		case m.Role == "system" && (n == 0 || turns[n-1].role != "user"), m.Role == "user" && n > 0 && turns[n-1].role == "system":
			return invalid("messages.%d: a 'system' message must follow a 'user' message, and be the last or precede an 'assistant' message", i)
		default:
			turns = append(turns, turn{m.Role, m.Content})
		}
	}
	switch {
	case len(turns) == 0 || turns[0].role != "user":
		return invalid(`messages: first message must use the "user" role`)
	case turns[len(turns)-1].role == "assistant":
		return invalid("This model does not support assistant message prefill. The conversation must end with a user message.")
	}
	for i, t := range turns {
		for j, b := range t.content {
			at := fmt.Sprintf("messages.%d.content.%d", i, j)
			if no := c.checkBlock(at, t.role, b); no != nil {
				return no
			}
			if b.isThinking() {
				if no := c.run.verify(at, b, t.content); no != nil && !c.drops(no) {
					return no
				}
			}
		}
	}
	return checkPairs(turns)
}

// drops reports whether the request asks that a thinking block be left out, in place of this refusal.
func (c *messagesCall) drops(no *refusal) bool {
	t := c.request.Thinking
	return t != nil && t.Binding.OnMismatch == "drop_block" && strings.HasSuffix(no.message, boundElsewhere)
}

func checkPairs(turns []turn) *refusal {
	used := map[string]bool{}
	var open []string
	for i, t := range turns {
		for j, b := range t.content {
			switch k := slices.Index(open, b.ToolUseID); {
			case b.Type == "tool_use" && used[b.ID]:
				return invalid("messages.%d.content.%d: `tool_use` ids must be unique", i, j)
			case b.Type == "tool_use":
				used[b.ID], open = true, append(open, b.ID)
			case b.Type == "tool_result" && k < 0:
				return invalid("messages.%d.content.%d: unexpected `tool_use_id` found in `tool_result` blocks: %s", i, j, b.ToolUseID)
			case b.Type == "tool_result":
				open = slices.Delete(open, k, k+1)
			case len(open) > 0:
				return unanswered(i, open)
			}
		}
		if t.role == "user" && len(open) > 0 {
			return unanswered(i, open)
		}
	}
	return nil
}

func unanswered(i int, ids []string) *refusal {
	return invalid("messages.%d: `tool_use` ids were found without `tool_result` blocks immediately after: %v", i, ids)
}
