package double

import (
	"encoding/json"
	"slices"
	"strings"
)

// chatRequest has the fields of all dialects. Each takes only some.
type chatRequest struct {
	Model         string        `json:"model"`
	Messages      []chatMessage `json:"messages"`
	Tools         []chatTool    `json:"tools"`
	Stream        bool          `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	MaxTokens      *int     `json:"max_tokens"`
	MaxCompletion  int      `json:"max_completion_tokens"`
	Temperature    *float64 `json:"temperature"`
	TopP           *float64 `json:"top_p"`
	Logprobs       bool     `json:"logprobs"`
	TopLogprobs    int      `json:"top_logprobs"`
	NProbs         int      `json:"n_probs"`
	ThinkingBudget *int     `json:"thinking_budget_tokens"`
	Effort         string   `json:"reasoning_effort"`
	CacheKey       string   `json:"prompt_cache_key"`
	OnOverflow     string   `json:"context_length_exceeded_behavior"`
	Reasoning      struct {
		Effort string `json:"effort"`
	} `json:"reasoning"`
	Thinking struct {
		Type string `json:"type"`
	} `json:"thinking"`
	Store      bool     `json:"store"`
	Plugins    []plugin `json:"plugins"`
	ToolChoice any      `json:"tool_choice"`
	Parallel   bool     `json:"parallel_tool_calls"`
	Format     object   `json:"response_format"`
}

type plugin struct {
	ID      string `json:"id"`
	Enabled bool   `json:"enabled"`
}

type chatTool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Parameters  object `json:"parameters"`
		Strict      bool   `json:"strict,omitempty"`
	} `json:"function"`
}

type chatMessage struct {
	Role       string       `json:"role"`
	Content    *chatContent `json:"content"`
	Reasoning  *string      `json:"reasoning_content,omitempty"`
	Thought    *string      `json:"reasoning,omitempty"`
	Details    []chatDetail `json:"reasoning_details,omitempty"`
	ToolCallID string       `json:"tool_call_id,omitempty"`
	Refusal    *string      `json:"refusal,omitempty"`
	ToolCalls  []struct {
		ID       string `json:"id"`
		Type     string `json:"type"`
		Function struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		} `json:"function"`
		Extra json.RawMessage `json:"extra_content,omitempty"`
	} `json:"tool_calls,omitzero"`
}

type chatDetail struct {
	Type      string  `json:"type"`
	ID        string  `json:"id,omitempty"`
	Format    string  `json:"format"`
	Index     int     `json:"index"`
	Text      *string `json:"text,omitempty"`
	Summary   string  `json:"summary,omitempty"`
	Signature string  `json:"signature,omitempty"`
	Data      string  `json:"data,omitempty"`
}

// chatContent is a list of parts, or a string that stands for one text part.
type chatContent struct {
	parts  []chatPart
	listed bool
}

type chatPart struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	Image *struct {
		URL string `json:"url"`
	} `json:"image_url,omitempty"`
	Thinking []chatPart `json:"thinking,omitempty"`
	Marker   *marker    `json:"cache_control,omitempty"`
}

func (c *chatContent) UnmarshalJSON(data []byte) error {
	if c.listed = data[0] == '['; c.listed {
		return strict(data, &c.parts)
	}
	c.parts = []chatPart{{Type: "text"}}
	return json.Unmarshal(data, &c.parts[0].Text)
}

func (c *chatContent) MarshalJSON() ([]byte, error) {
	if len(c.parts) == 1 && c.parts[0].Type == "text" {
		return encode(c.parts[0].Text), nil
	}
	return encode(c.parts), nil
}

func (c *chatContent) all() []chatPart {
	if c == nil {
		return nil
	}
	return c.parts
}

func (c *chatContent) blank() bool {
	return !slices.ContainsFunc(c.all(), func(p chatPart) bool { return p.Image != nil || !blank(p.Text) })
}

// readMessage checks a message's parts and adds it to the prompt. Claude caches
// only up to a marker, and other models up to any message.
func (c *chatCall) readMessage(i int, m chatMessage, o Options) *refusal {
	marked := !c.toClaude()
	for j := range m.Content.all() {
		p := &m.Content.parts[j]
		if no := c.checkPart(i, m, p, o); no != nil {
			return no
		}
		if p.Marker != nil {
			c.markers++
			p.Marker, marked = nil, true
		}
	}
	if c.markers > 4 {
		return invalid("A maximum of 4 blocks with cache_control may be provided.")
	}
	if no := c.checkDetails(i, m); no != nil {
		return no
	}
	c.read(m, marked)
	m.Details = nil
	c.run.prefix = c.run.prefix.then(m)
	return nil
}

func (c *chatCall) checkPart(i int, m chatMessage, p *chatPart, o Options) *refusal {
	switch {
	case p.Marker != nil && c.dialect.name != "openrouter":
		return invalid("messages[%d]: property 'cache_control' is unsupported", i)
	case p.Type == "text" && m.Content.listed && blank(p.Text):
		return invalid("messages[%d]: text content blocks must contain non-whitespace text", i)
	case p.Type == "text", p.Type == "thinking" && m.Role == "assistant" && c.dialect.name == "mistral":
		return nil
	case p.Type != "image_url" || p.Image == nil || m.Role != "user":
		return invalid("messages[%d]: a %q part is not allowed in %s content", i, p.Type, m.Role)
	case o.Llama && !o.Vision:
		return invalid("image input is not supported - hint: if this is unexpected, you may need to provide the mmproj")
	}
	kind, data, _ := strings.Cut(strings.TrimPrefix(p.Image.URL, "data:"), ";base64,")
	no := c.gallery.hang(kind, &data, c.dialect.images, c.dialect.imageBytes)
	p.Image.URL = data
	return no
}
