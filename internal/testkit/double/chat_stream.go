package double

import (
	"cmp"
	"fmt"
	"net/http"
)

// OpenRouterCost is what OpenRouter says that each call cost, in dollars.
const OpenRouterCost = 0.00125

// chatStream writes one reply in its call's dialect.
type chatStream struct {
	*chatCall
	out    *events
	reply  Reply
	serial int
}

func (c *chatCall) stream(out *events, reply Reply, serial int) {
	if c.dialect.name == "together" && c.request.MaxTokens == nil && reply.tokens() > 2048 { // its own limit, reasoning included
		reply = Reply{Reasoning: reply.Reasoning, Truncated: true}
	}
	s := chatStream{c, out, reply, serial}
	usage := s.usage()
	if name := c.dialect.name; c.request.Stream && (name == "openrouter" || name == "deepseek") {
		fmt.Fprint(out.w, ": keep-alive\n\n")
	}
	s.delta(object{"role": "assistant", "content": nil})
	s.reasoning()
	out.words(reply.Text, s.say)
	s.calls()
	if reply.Redacted && c.dialect.name == "openrouter" && !c.toClaude() { // Gemini's signature comes last
		s.detail("", chatDetail{Type: "reasoning.encrypted", Data: fmt.Sprint("sealed-", serial)})
	}
	switch {
	case reply.Error != "":
		s.fail()
	case !reply.Cut:
		s.end(usage)
	}
}

func (s chatStream) chunk(choices ...object) object {
	return object{
		"id": fmt.Sprintf("chatcmpl-%06d", s.serial), "object": "chat.completion.chunk", "created": 1798156800,
		"model": s.request.Model, "choices": append([]object{}, choices...),
	}
}

func (s chatStream) delta(d object) {
	s.out.send("", s.chunk(object{"index": 0, "delta": d, "finish_reason": nil}))
}

func (s chatStream) say(piece string) {
	choice := object{"index": 0, "delta": object{"content": piece}, "finish_reason": nil}
	if r := s.request; r.Logprobs || r.NProbs > 0 {
		choice["logprobs"] = object{"content": logprobs(piece, r.TopLogprobs+r.NProbs)}
	}
	s.out.send("", s.chunk(choice))
}

func (s chatStream) finish(reason string) object {
	return s.chunk(object{"index": 0, "delta": object{}, "finish_reason": reason})
}

// detail sends OpenRouter's reasoning, whose words come twice.
func (s chatStream) detail(words string, d chatDetail) {
	d.Format = s.detailFormat()
	s.delta(object{"reasoning": words, "reasoning_details": []chatDetail{d}})
}

func (s chatStream) reasoning() {
	for _, piece := range pieces(s.reply.Reasoning) {
		switch s.dialect.name {
		case "mistral":
			s.delta(object{"content": []chatPart{{Type: "thinking", Thinking: []chatPart{{Type: "text", Text: piece}}}}})
		case "openrouter":
			s.detail(piece, chatDetail{Type: "reasoning.text", Text: &piece})
		default:
			s.delta(object{cmp.Or(s.dialect.thinksIn, "reasoning_content"): piece})
		}
	}
	if !s.toClaude() {
		return
	}
	turn, _ := replyBlocks(s.reply, s.serial)
	if s.reply.Reasoning != "" {
		s.detail("", chatDetail{Type: "reasoning.text", Signature: s.run.sign(block{Type: "thinking", Thinking: &s.reply.Reasoning}, turn)})
	}
	if s.reply.Redacted {
		s.detail("", chatDetail{Type: "reasoning.encrypted", Index: 1, Data: s.run.sign(block{Type: "redacted_thinking"}, turn)})
	}
}

func (s chatStream) calls() {
	idForm, whole := "call_%06d_%d", s.dialect.name == "mistral" || s.dialect.name == "groq"
	if s.dialect.name == "mistral" {
		idForm = "m%06d%02d"
	} else if s.toClaude() {
		idForm = "toolu_%06d_%d"
	}
	for i, call := range s.reply.Calls {
		first, rest := "", call.Args
		if whole {
			first, rest = rest, ""
		}
		id := call.id(fmt.Sprintf(idForm, s.serial, i))
		start := object{"index": i, "id": id, "type": "function", "function": object{"name": call.Name, "arguments": first}}
		if s.options.Signs {
			start["extra_content"] = callSignature(id)
		}
		s.delta(object{"tool_calls": []object{start}})
		for _, piece := range pieces(rest) {
			s.delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}
}

func (s chatStream) usage() object {
	minimum := 0
	if s.toClaude() {
		minimum = 512
	}
	cached, written := s.server.useCache(s.dialect.name+s.request.Model, s.prompt, minimum)
	prompt, details := tokens(s.prompt.end().size), object{"cached_tokens": cached}
	u := object{"prompt_tokens": prompt, "completion_tokens": s.reply.tokens(), "total_tokens": prompt + s.reply.tokens()}
	switch s.dialect.name {
	case "deepseek":
		u["prompt_cache_hit_tokens"], u["prompt_cache_miss_tokens"] = cached, prompt-cached
		return u
	case "together":
		u["cached_tokens"] = cached
		return u
	case "mistral":
		if s.request.CacheKey == "" {
			details["cached_tokens"] = 0
		}
	case "openrouter":
		u["cost"], u["is_byok"] = OpenRouterCost, false
		if s.toClaude() {
			details["cache_write_tokens"] = written
		}
	}
	u["prompt_tokens_details"] = details
	return u
}

func (s chatStream) end(usage object) {
	last, after := s.finish(s.reply.finish("stop", "tool_calls", "length", "content_filter")), s.chunk()
	switch s.dialect.name {
	case "groq":
		last["x_groq"] = object{"usage": usage}
	case "mistral", "deepseek", "together":
		last["usage"] = usage
	case "fireworks", "openrouter":
		after["usage"] = usage
	default:
		if s.request.StreamOptions.IncludeUsage || !s.request.Stream {
			after["usage"] = usage
		}
	}
	s.out.send("", last)
	if after["usage"] != nil {
		s.out.send("", after)
	}
	s.out.send("", "[DONE]")
}

// fail ends with [DONE] where the provider does, so that only the error itself tells of the failure.
func (s chatStream) fail() {
	last := s.finish("error")
	switch s.dialect.name {
	case "groq":
		last = s.finish("stop")
		last["x_groq"] = object{"error": s.reply.Error}
	case "deepseek":
		last = s.finish("insufficient_system_resource")
	case "openrouter":
		last["error"] = object{"code": http.StatusBadGateway, "message": s.reply.Error}
	case "mistral":
	default:
		s.out.send("", chatError(&refusal{kind: "server_error", message: s.reply.Error}))
		return
	}
	s.out.send("", last)
	s.out.send("", "[DONE]")
}
