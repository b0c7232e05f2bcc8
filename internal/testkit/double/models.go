package double

import "net/http"

type claude struct {
	id, thinking            string
	maxOutput, cacheMinimum int
}

// UnlistedClaude is a model that the server has and no data file does, like one released tomorrow.
const UnlistedClaude = "claude-double-9"

var claudes = []claude{
	{ClaudeModel, "adaptive", 128_000, 512},
	{"claude-opus-5-5", "adaptive", 128_000, 512},
	{"claude-haiku-5-5", "adaptive", 128_000, 512},
	{"claude-fable-5-2", "adaptive", 128_000, 512},
	{"claude-haiku-4-5", "enabled", 64_000, 4096},
	{UnlistedClaude, "adaptive", 16_000, 512},
}

var claudeEfforts = []string{"low", "medium", "high", "xhigh", "max"}

func (m claude) efforts() object {
	all := object{"supported": m.thinking == "adaptive"}
	for _, e := range claudeEfforts {
		all[e] = object{"supported": m.thinking == "adaptive"}
	}
	return all
}

// serveModels tells the two formats apart by their headers, since they share the path.
func (s *Server) serveModels(w http.ResponseWriter, r *http.Request) {
	o := s.currentOptions()
	if r.Header.Get("X-Api-Key") == "" && r.Header.Get("Anthropic-Version") == "" {
		serveChatModels(w, r, o)
		return
	}
	if no := checkAnthropicHeaders(r.Header, o); no != nil {
		writeJSON(w, no.status, new(messagesCall).errorBody(no))
		return
	}
	var list []object
	for _, m := range claudes {
		lifecycle, retires := "active", any(nil)
		switch m.id {
		case o.Gone:
			lifecycle, retires = "retired", "2026-01-01T00:00:00Z"
		case o.Overdue:
			lifecycle, retires = "deprecated", "2026-01-01T00:00:00Z"
		}
		list = append(list, object{
			"type": "model", "id": m.id, "display_name": m.id, "lifecycle": lifecycle,
			"max_input_tokens": o.window(), "max_tokens": m.maxOutput, "retires_at": retires,
			"capabilities": object{"image_input": object{"supported": true}, "effort": m.efforts(), "thinking": object{"supported": true, "types": object{
				"adaptive": object{"supported": m.thinking == "adaptive"},
				"enabled":  object{"supported": m.thinking == "enabled"},
			}}},
		})
	}
	writeJSON(w, http.StatusOK, object{"data": list, "has_more": false})
}

func serveChatModels(w http.ResponseWriter, r *http.Request, o Options) {
	entry := object{"id": ChatModel, "object": "model", "owned_by": "double", "max_model_len": o.window()}
	if o.Llama {
		entry = object{"id": ChatModel, "object": "model", "owned_by": "llamacpp"}
	} else if no := checkBearer(r.Header, o); no != nil {
		writeJSON(w, no.status, chatError(no))
		return
	}
	list := []object{entry}
	if !o.Llama {
		list = append(list, object{"id": GPTModel, "object": "model", "created": 1790000000, "owned_by": "system", "shutdown_date": nil})
	}
	if o.NewGPT {
		list = append(list, object{"id": UnlistedGPT, "object": "model", "created": 1790000000, "owned_by": "system", "shutdown_date": nil})
	}
	writeJSON(w, http.StatusOK, object{"object": "list", "data": list})
}

func (s *Server) serveProps(w http.ResponseWriter, r *http.Request) {
	o := s.currentOptions()
	if !o.Llama {
		http.NotFound(w, r)
		return
	}
	if no := checkBearer(r.Header, o); no != nil {
		writeJSON(w, no.status, chatError(no))
		return
	}
	writeJSON(w, http.StatusOK, object{
		"default_generation_settings": object{"n_ctx": o.window()},
		"modalities":                  object{"vision": o.Vision},
		"chat_template_caps":          object{"supports_tools": !o.NoTools, "supports_tool_calls": !o.NoTools},
	})
}
