// Package double stands in for the services that Glassbox calls, in tests
// only. It speaks each provider's wire format over real HTTP and
// refuses what the real services refuse. It shares no code with the codecs, so
// a mistake in one is not hidden by the same mistake in the other.
package double

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

const (
	// Key is the only key that the server accepts.
	Key = "sk-double-0123456789abcdef"
	// ClaudeModel and ChatModel are model ids that the server knows.
	ClaudeModel = "claude-sonnet-5-5"
	ChatModel   = "double-chat"
	// OllamaModel is the one model that Ollama has. It also answers without the tag.
	OllamaModel = "double-ollama:latest"
	// DefaultText is the answer when nothing is queued.
	DefaultText = "Hello from the double."
)

// waitTimeout bounds the wait methods, so that a broken test fails with a reason.
const waitTimeout = 30 * time.Second

// Server is a provider. Its zero value is ready to serve, and every method is
// safe for concurrent use.
type Server struct {
	// URL is Anthropic's, Gemini's and Ollama's base address. OpenAI's and Chat Completions'
	// is URL + "/v1", and that of a hosted provider of it, such as Groq, is URL + "/groq/v1".
	URL string

	mu      sync.Mutex
	options Options
	queue   []Reply
	respond func(Seen) Reply
	seen    []*Seen
	holds   []chan struct{}
	// calls numbers requests, and survives Reset so that ids never repeat.
	calls   int
	cached  map[digest]bool
	changed chan struct{}
	// stored holds, by a response's id, its input and then its output.
	stored map[string][]responsesItem
}

// Options change what kind of server this is.
type Options struct {
	// Window is the context window in tokens of four bytes. 0 means a million.
	Window int `json:"window"`
	// Open makes Chat Completions need no key, like a server on one's own machine.
	Open bool `json:"open"`
	// Llama makes it act as llama.cpp: it has /props, lists its model to anyone
	// and answers to any model name.
	Llama bool `json:"llama"`
	// NoTools makes /props and Ollama report a model that cannot use tools.
	NoTools bool `json:"noTools"`
	// Vision lets llama.cpp's and Ollama's model see pictures, and Thinking lets Ollama's reason.
	Vision   bool `json:"vision"`
	Thinking bool `json:"thinking"`
	// OllamaVersion is the version that Ollama gives and acts as. Empty means 0.24.0.
	OllamaVersion string `json:"ollamaVersion"`
	// RefuseReasoning rejects reasoning_content, as Groq does. NeedReasoning
	// demands it on every assistant message, as DeepSeek does.
	RefuseReasoning bool `json:"refuseReasoning"`
	NeedReasoning   bool `json:"needReasoning"`
	// ShortIDs demands call ids of nine letters or digits, as Mistral does.
	ShortIDs bool `json:"shortIds"`
	// Signs makes the nameless Chat Completions server sign its calls and demand
	// the signatures back, as Gemini's own does.
	Signs bool `json:"signs"`
	// Studio words an overflow as LM Studio does.
	Studio bool `json:"studio"`
	// Workspace makes Anthropic's key one that must name this workspace.
	Workspace string `json:"workspace"`
	// Unverified makes OpenAI refuse summaries of reasoning.
	Unverified bool `json:"unverified"`
	// NewGPT puts UnlistedGPT on OpenAI's list.
	NewGPT bool `json:"newGpt"`
	// FreePlan holds each request to Groq, with its output limit, to 8,000 tokens.
	FreePlan bool `json:"freePlan"`
	// Gone is a Claude model that has been withdrawn, and Overdue one whose last day has passed and that still answers.
	Gone    string `json:"gone"`
	Overdue string `json:"overdue"`
	// OtherClients allows what the real services take and Glassbox must never send: responses
	// that OpenAI stores, Gemini's deprecated sampling parameters, and chat messages whose roles do not alternate.
	OtherClients bool `json:"otherClients"`
}

func (o Options) window() int {
	if o.Window == 0 {
		return 1_000_000
	}
	return o.Window
}

// Seen is one model call as it arrived. Model lists and /props are not recorded.
type Seen struct {
	// Format names the wire format, such as "anthropic", "chat" or "ollama".
	Format string
	Header http.Header
	Body   []byte
	// Refused is the rule that the request broke, or empty. A queued failure is not a refusal.
	Refused string
	// Done is set once the answer has ended, and HungUp if the client left first.
	Done   bool
	HungUp bool
}

// New starts a server on loopback that ends with the test.
func New(t testing.TB) *Server {
	s := new(Server)
	ts := httptest.NewServer(s)
	s.URL = ts.URL
	t.Cleanup(func() {
		s.Reset()
		ts.CloseClientConnections()
		ts.Close()
	})
	return s
}

// ServeHTTP routes the provider and weather endpoints.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.Method + " " + r.URL.Path {
	case "POST /v1/messages":
		s.serveCall(w, r, &messagesCall{server: s})
	case "POST /v1/chat/completions":
		s.serveCall(w, r, &chatCall{server: s})
	case "POST /v1/messages/count_tokens":
		s.serveCount(w, r)
	case "POST /apply-template", "POST /tokenize":
		s.serveTokenizer(w, r)
	case "POST /api/chat":
		s.serveCall(w, r, &ollamaCall{})
	case "GET /api/version", "GET /api/tags", "POST /api/show":
		s.serveOllama(w, r)
	case "POST /v1/responses":
		s.serveCall(w, r, &responsesCall{server: s})
	case "POST /v1/responses/input_tokens":
		s.serveResponsesCount(w, r)
	case "POST /v1/moderations":
		s.serveModeration(w, r)
	case "GET /v1/models":
		s.serveModels(w, r)
	case "GET /props":
		s.serveProps(w, r)
	case "GET /v1/search":
		serveSearch(w, r)
	case "GET /v1/forecast":
		serveForecast(w, r)
	default:
		if !s.serveGemini(w, r) && !s.serveHosted(w, r) {
			writeJSON(w, http.StatusNotFound, chatError(&refusal{kind: "not_found_error", message: "Not found"}))
		}
	}
}

// Configure replaces the options.
func (s *Server) Configure(o Options) { s.update(func() { s.options = o }) }

// Queue adds answers for the next accepted requests. A refused request takes none.
func (s *Server) Queue(replies ...Reply) { s.update(func() { s.queue = append(s.queue, replies...) }) }

// Respond sets what answers when the queue is empty. Calls may overlap.
func (s *Server) Respond(f func(Seen) Reply) { s.update(func() { s.respond = f }) }

// Release lets every held reply go on. If none is held yet, the next queued one will not pause.
func (s *Server) Release() {
	s.update(func() {
		if i := slices.IndexFunc(s.queue, func(r Reply) bool { return r.Hold }); i >= 0 && len(s.holds) == 0 {
			s.queue[i].Hold = false
		}
		s.releaseLocked()
	})
}

func (s *Server) releaseLocked() {
	for _, hold := range s.holds {
		close(hold)
	}
	s.holds = nil
}

// Reset releases held replies and forgets the options, the queue, the
// responder, the requests and the prompt cache. Signatures stay valid.
func (s *Server) Reset() {
	s.update(func() {
		s.releaseLocked()
		s.options, s.queue, s.respond, s.seen, s.cached = Options{}, nil, nil, nil, nil
	})
}

// Requests returns the model calls so far, oldest first.
func (s *Server) Requests() []Seen {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := make([]Seen, len(s.seen))
	for i, seen := range s.seen {
		all[i] = *seen
	}
	return all
}

// Last returns the newest model call, or the zero Seen.
func (s *Server) Last() Seen {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.seen) == 0 {
		return Seen{}
	}
	return *s.seen[len(s.seen)-1]
}

// WaitHeld returns once a reply with Hold is being answered.
func (s *Server) WaitHeld(t testing.TB) {
	t.Helper()
	s.wait(t, "a held reply", func() bool { return len(s.holds) > 0 })
}

// WaitDone returns request n, counting from 1, once its answer has ended.
func (s *Server) WaitDone(t testing.TB, n int) Seen {
	t.Helper()
	var seen Seen
	s.wait(t, "a request to end", func() bool {
		if len(s.seen) >= n {
			seen = *s.seen[n-1]
		}
		return seen.Done
	})
	return seen
}

// wait calls ready, with the lock held, after every change.
func (s *Server) wait(t testing.TB, what string, ready func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), waitTimeout)
	defer cancel()
	for {
		s.mu.Lock()
		if s.changed == nil {
			s.changed = make(chan struct{})
		}
		ok, changed := ready(), s.changed
		s.mu.Unlock()
		if ok {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			t.Fatalf("double: gave up waiting for %s", what)
		}
	}
}

func (s *Server) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

func (s *Server) currentOptions() Options {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.options
}
