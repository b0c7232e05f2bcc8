package double

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// ollamaWindow is the window of a request that names none.
const ollamaWindow = 4096

type ollamaRequest struct {
	Model    string          `json:"model"`
	Messages []ollamaMessage `json:"messages"`
	Tools    []chatTool      `json:"tools"`
	Stream   *bool           `json:"stream"`
	Truncate *bool           `json:"truncate"`
	Shift    *bool           `json:"shift"`
	Think    any             `json:"think"`
	Logprobs bool            `json:"logprobs"`
	Top      int             `json:"top_logprobs"`
	Options  struct {
		Window      int     `json:"num_ctx"`
		MaxOutput   int     `json:"num_predict"`
		Temperature float64 `json:"temperature"`
	} `json:"options"`
}

type ollamaMessage struct {
	Role       string   `json:"role"`
	Content    string   `json:"content"`
	Thinking   string   `json:"thinking,omitempty"`
	Images     []string `json:"images,omitempty"`
	ToolName   string   `json:"tool_name,omitempty"`
	ToolCallID string   `json:"tool_call_id,omitempty"`
	ToolCalls  []struct {
		ID       string `json:"id"`
		Function struct {
			Name      string `json:"name"`
			Arguments object `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls,omitempty"`
}

// ollamaCall is one call to /api/chat. Ollama takes messages in any order, and needs no key.
type ollamaCall struct {
	request ollamaRequest
	// read is the size in tokens of what the model gets to see.
	read int
}

func (*ollamaCall) format() string { return "ollama" }

func (*ollamaCall) errorBody(no *refusal) object { return object{"error": no.message} }

func checkOllamaModel(id string) *refusal {
	if id == OllamaModel || id+":latest" == OllamaModel {
		return nil
	}
	return &refusal{status: http.StatusNotFound, message: fmt.Sprintf("model '%s' not found", id)}
}

func (o Options) ollamaVersion() string { return cmp.Or(o.OllamaVersion, "0.24.0") }

func (c *ollamaCall) accept(h http.Header, body []byte, o Options) *refusal {
	r := &c.request
	if no := readBody(h, body, r); no != nil {
		return no
	}
	switch no := checkOllamaModel(r.Model); {
	case no != nil:
		return no
	case r.Stream != nil && !*r.Stream:
		return invalid("stream: this double only streams")
	case !slices.ContainsFunc([]any{nil, true, false, "low", "medium", "high", "max"}, func(v any) bool { return v == r.Think }):
		return invalid("invalid think value: %v", r.Think)
	case r.Think != nil && r.Think != false && !o.Thinking:
		return invalid("%q does not support thinking", r.Model)
	case len(r.Tools) > 0 && o.NoTools:
		return invalid("%s does not support tools", r.Model)
	}
	for _, t := range r.Tools {
		var schema ollamaSchema
		if err := json.Unmarshal(encode(t.Function.Parameters), &schema); err != nil {
			return invalid("%v", err)
		}
		c.read += len(encode(t))
	}
	return c.readMessages(o)
}

// ollamaSchema is the part of a schema for which Ollama insists on objects.
type ollamaSchema struct {
	Properties map[string]ollamaSchema
	AnyOf      []ollamaSchema
}

// readMessages drops the oldest messages of a long prompt, unless told not to in a version that listens.
func (c *ollamaCall) readMessages(o Options) *refusal {
	r := &c.request
	var pictures gallery
	for _, m := range r.Messages {
		for i := range m.Images {
			if no := pictures.hang("", &m.Images[i], 0, 0); no != nil {
				return no
			}
		}
		c.read += len(encode(m))
	}
	v := make([]int, 3)
	_, _ = fmt.Sscanf(o.ollamaVersion(), "%d.%d.%d", &v[0], &v[1], &v[2]) // nonsense is older than anything
	window := min(cmp.Or(r.Options.Window, ollamaWindow), o.window())
	if tokens(c.read) > window && r.Truncate != nil && !*r.Truncate && slices.Compare(v, []int{0, 12, 6}) >= 0 {
		return invalid("the input length exceeds the context length")
	}
	for i, m := range r.Messages {
		if tokens(c.read) > window && m.Role != "system" && i < len(r.Messages)-1 {
			c.read -= len(encode(m))
		}
	}
	c.read = min(tokens(c.read), window)
	return nil
}

func (c *ollamaCall) stream(out *events, reply Reply, serial int) {
	out.w.Header().Set("Content-Type", "application/x-ndjson")
	write := func(line object) {
		if _, err := fmt.Fprintf(out.w, "%s\n", encode(line)); err != nil {
			out.hungUp = true
		}
	}
	line := func(field string, value any) object {
		message := object{"role": "assistant", "content": ""}
		message[field] = value
		return object{"model": c.request.Model, "created_at": "2026-12-25T00:00:00Z", "message": message, "done": false}
	}
	for _, piece := range pieces(reply.Reasoning) {
		write(line("thinking", piece))
	}
	out.words(reply.Text, func(piece string) {
		said := line("content", piece)
		if c.request.Logprobs {
			said["logprobs"] = logprobs(piece, c.request.Top)
		}
		write(said)
	})
	for i, call := range reply.Calls {
		// Ollama parses a call itself, and sends only those that are whole.
		args := cmp.Or(call.Args, "{}")
		if strings.HasPrefix(args, "{") && json.Valid([]byte(args)) && (call.Args != "" || reply.finished()) {
			write(line("tool_calls", []object{{
				"id":       call.id(fmt.Sprintf("call_%06d_%d", serial, i)),
				"function": object{"index": i, "name": call.Name, "arguments": json.RawMessage(args)},
			}}))
		}
	}
	switch {
	case reply.Error != "":
		write(object{"error": reply.Error})
	case !reply.Cut:
		last := line("content", "")
		last["done"], last["done_reason"] = true, reply.finish("stop", "stop", "length", "stop")
		last["prompt_eval_count"], last["eval_count"] = c.read, reply.tokens()
		write(last)
	}
}

func (r Reply) finished() bool { return r.Error == "" && !r.Cut && !r.Truncated }

// serveOllama answers what Ollama says about itself and its model.
func (s *Server) serveOllama(w http.ResponseWriter, r *http.Request) {
	o := s.currentOptions()
	details := object{"format": "gguf", "family": "llama"}
	switch r.URL.Path {
	case "/api/version":
		writeJSON(w, http.StatusOK, object{"version": o.ollamaVersion()})
		return
	case "/api/tags":
		writeJSON(w, http.StatusOK, object{"models": []object{{"name": OllamaModel, "model": OllamaModel, "details": details}}})
		return
	}
	var question struct{ Model string }
	_ = json.NewDecoder(r.Body).Decode(&question) // what cannot be read names no model
	if no := checkOllamaModel(question.Model); no != nil {
		writeJSON(w, no.status, object{"error": no.message})
		return
	}
	can := []string{"completion"}
	for ability, has := range map[string]bool{"tools": !o.NoTools, "vision": o.Vision, "thinking": o.Thinking} {
		if has {
			can = append(can, ability)
		}
	}
	writeJSON(w, http.StatusOK, object{
		"details": details, "capabilities": can,
		"model_info": object{"general.architecture": "llama", "llama.context_length": o.window()},
	})
}
