package double

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Reply is one answer, in no particular format.
type Reply struct {
	Reasoning string `json:"reasoning"`
	// Redacted adds reasoning with no words after the rest, where the format has such a thing.
	Redacted bool   `json:"redacted"`
	Text     string `json:"text"`
	Calls    []Call `json:"calls"`
	// Truncated ends the reply as the output limit would.
	Truncated bool `json:"truncated"`
	// Refusal ends the reply as a safety stop would, with this explanation where the format has room for one.
	Refusal string `json:"refusal"`

	// Status fails the request with that HTTP status, and with Error as its
	// message. RetryAfter is the header's value: "0" retries at once.
	Status     int    `json:"status"`
	RetryAfter string `json:"retryAfter"`
	// Error, without Status, is an error event in place of the stream's ending.
	Error string `json:"error"`
	// Cut closes the stream after the content, without its ending.
	Cut bool `json:"cut"`
	// Hold pauses after the first word of Text (or where it would be) until
	// Release, or until the client hangs up.
	Hold bool `json:"hold"`
	// WordMs sends Text a word at a time, this many milliseconds apart, as a model does.
	WordMs int `json:"wordMs"`
}

// Call is a tool call. An empty ID gets a fresh one. Args is JSON text, sent
// as it is even when broken; empty means no arguments. A tool that takes free text gets it as that.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Args string `json:"args"`
	// NoID leaves the id out, in Chat Completions and Ollama's format.
	NoID bool `json:"noId"`
}

func (c Call) id(fresh string) string {
	if c.NoID {
		return ""
	}
	return cmp.Or(c.ID, fresh)
}

// object is JSON on its way out.
type object = map[string]any

// exchange is one request in one format.
type exchange interface {
	format() string
	// accept reads the request and returns the first rule that it breaks.
	accept(h http.Header, body []byte, o Options) *refusal
	errorBody(*refusal) object
	// stream writes the content, then the ending or the failure that the reply asks for.
	stream(out *events, reply Reply, serial int)
}

type refusal struct {
	status              int
	kind, code, message string
}

func invalid(format string, args ...any) *refusal {
	return &refusal{status: http.StatusBadRequest, kind: "invalid_request_error", message: fmt.Sprintf(format, args...)}
}

func (s *Server) serveCall(w http.ResponseWriter, r *http.Request, call exchange) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	seen := &Seen{Format: call.format(), Header: r.Header.Clone(), Body: body}
	if no := call.accept(r.Header, body, s.currentOptions()); no != nil {
		seen.Refused, seen.Done = no.message, true
		s.update(func() { s.seen = append(s.seen, seen) })
		writeJSON(w, no.status, call.errorBody(no))
		return
	}

	reply, serial := s.next(seen)
	out := &events{w: w, gone: r.Context().Done(), pace: time.Duration(reply.WordMs) * time.Millisecond}
	if reply.Hold {
		out.hold = make(chan struct{})
		s.update(func() { s.holds = append(s.holds, out.hold) })
	}
	defer s.update(func() {
		seen.Done, seen.HungUp = true, out.hungUp
		s.holds = slices.DeleteFunc(s.holds, func(h chan struct{}) bool { return h == out.hold })
	})
	if reply.Status != 0 {
		if reply.RetryAfter != "" {
			w.Header().Set("Retry-After", reply.RetryAfter)
		}
		kind := cmp.Or(errorKinds[reply.Status], "api_error")
		writeJSON(w, reply.Status, call.errorBody(&refusal{status: reply.Status, kind: kind, message: cmp.Or(reply.Error, http.StatusText(reply.Status), "Overloaded")}))
		return
	}
	if whole, ok := call.(unstreamed); ok && !whole.streams() {
		serveWhole(w, call, whole, out, reply, serial)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	call.stream(out, reply, serial)
}

var errorKinds = map[int]string{
	400: "invalid_request_error", 401: "authentication_error", 402: "billing_error", 403: "permission_error",
	404: "not_found_error", 413: "request_too_large", 429: "rate_limit_error", 529: "overloaded_error",
}

// next records an accepted request and picks its answer.
func (s *Server) next(seen *Seen) (reply Reply, serial int) {
	reply = Reply{Text: DefaultText}
	var respond func(Seen) Reply
	s.update(func() {
		s.seen = append(s.seen, seen)
		s.calls++
		serial = s.calls
		if len(s.queue) > 0 {
			reply, s.queue = s.queue[0], s.queue[1:]
		} else {
			respond = s.respond
		}
	})
	if respond != nil {
		reply = respond(*seen)
	}
	return reply, serial
}

// events writes a server-sent event stream. It flushes only at a hold or a pace, which
// keeps thousands of requests cheap.
type events struct {
	w      http.ResponseWriter
	gone   <-chan struct{}
	hold   chan struct{}
	pace   time.Duration
	hungUp bool
	// kept, unless it is nil, takes the events in place of the client, and nothing is flushed.
	kept []json.RawMessage
}

// flush needs no result, since a failure shows as the client being gone.
func (e *events) flush() {
	if e.kept == nil {
		_ = http.NewResponseController(e.w).Flush()
	}
}

func (e *events) send(name string, data any) {
	if e.kept != nil {
		e.kept = append(e.kept, encode(data))
		return
	}
	if name != "" {
		name = "event: " + name + "\n"
	}
	text, ok := data.(string)
	if !ok {
		text = string(encode(data))
	}
	if _, err := fmt.Fprintf(e.w, "%sdata: %s\n\n", name, text); err != nil {
		e.hungUp = true
	}
}

// words sends text in pieces, and pauses after the first when the reply is held.
func (e *events) words(text string, send func(piece string)) {
	first, rest := text, ""
	if i := strings.IndexByte(text, ' '); i >= 0 {
		first, rest = text[:i+1], text[i+1:]
	}
	if first != "" {
		send(first)
	}
	if e.hold != nil {
		e.flush()
		select {
		case <-e.hold:
		case <-e.gone:
			e.hungUp = true
		}
	}
	if e.pace == 0 {
		for _, piece := range pieces(rest) {
			send(piece)
		}
		return
	}
	for word := range strings.SplitAfterSeq(rest, " ") {
		e.flush()
		select {
		case <-time.After(e.pace):
			send(word)
		case <-e.gone:
			e.hungUp = true
			return
		}
	}
}

// pieces cuts text between characters, into about four parts.
func pieces(text string) []string {
	var all []string
	for size := len(text)/4 + 2; text != ""; {
		n := min(size, len(text))
		for n < len(text) && !utf8.RuneStart(text[n]) {
			n++
		}
		all, text = append(all, text[:n]), text[n:]
	}
	return all
}

// tokens is the server's tokenizer: four bytes a token.
func tokens(size int) int { return (size + 3) / 4 }

func (r Reply) tokens() int {
	size := len(r.Reasoning) + len(r.Text)
	for _, c := range r.Calls {
		size += len(c.Name) + len(c.Args)
	}
	return max(1, tokens(size))
}

func (r Reply) finish(plain, calls, truncated, refused string) string {
	switch {
	case r.Refusal != "":
		return refused
	case r.Truncated:
		return truncated
	case len(r.Calls) > 0:
		return calls
	}
	return plain
}

func encode(v any) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(b.Bytes())
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(v))
}
