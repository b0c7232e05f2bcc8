package double

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"unicode/utf8"
)

// serveCount is Anthropic's /count_tokens. Like the tokenizer, it agrees with the usage that a call reports.
func (s *Server) serveCount(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a cut body is refused as JSON
	call := &messagesCall{server: s, counting: true}
	if no := call.accept(r.Header, body, s.currentOptions()); no != nil {
		writeJSON(w, no.status, call.errorBody(no))
		return
	}
	writeJSON(w, http.StatusOK, object{"input_tokens": tokens(call.prompt.end().size)})
}

// serveTokenizer is llama.cpp's /apply-template and /tokenize.
func (s *Server) serveTokenizer(w http.ResponseWriter, r *http.Request) {
	o := s.currentOptions()
	if !o.Llama {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body) // a cut body is refused as JSON
	var no *refusal
	var answer object
	if r.URL.Path == "/apply-template" {
		call := &chatCall{server: s}
		no = call.check(r.Header, body, o)
		answer = object{"prompt": string(call.text)}
	} else {
		var question struct {
			Model, Content string
			AddSpecial     bool `json:"add_special"`
			WithPieces     bool `json:"with_pieces"`
		}
		no = cmp.Or(checkBearer(r.Header, o), readBody(r.Header, body, &question))
		n := tokens(len(question.Content))
		if !question.AddSpecial { // the first token of a call's prompt is the start token
			n = max(n-1, 0)
		}
		answer = object{"tokens": make([]int, n)}
		if question.WithPieces {
			answer["tokens"] = tokenPieces(question.Content)
		}
	}
	if no != nil {
		writeJSON(w, no.status, chatError(no))
		return
	}
	writeJSON(w, http.StatusOK, answer)
}

// tokenPieces gives a token that is not whole characters as a list of bytes, as llama.cpp does.
func tokenPieces(text string) (all []object) {
	for piece := range slices.Chunk([]byte(text), 4) {
		token := object{"id": len(all), "piece": string(piece)}
		if !utf8.Valid(piece) {
			token["piece"] = numbers(string(piece))
		}
		all = append(all, token)
	}
	return all
}
