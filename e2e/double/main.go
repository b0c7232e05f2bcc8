// Command double serves the provider and weather doubles to the browser tests.
//
//	go run ./e2e/double -addr 127.0.0.1:0
//
// Its first line of output is its address, URL. Point Glassbox at it with
// ANTHROPIC_BASE_URL=URL (or COMPATIBLE_BASE_URL=URL/v1) and
// GLASSBOX_WEATHER_URL=URL. It accepts the key sk-double-0123456789abcdef, and
// knows the weather in Paris, London and Tokyo.
//
// A test steers it with JSON:
//
//	POST /control/queue      [reply, ...]: the next answers, in order
//	POST /control/rules      [{"ifHolds": [text, ...], "reply"}, ...]: once the queue is empty, the first whose texts are all in a request answers it
//	POST /control/release    lets held replies go on
//	POST /control/configure  {"window", "open", "llama", "noTools"}
//	POST /control/reset      forgets the queue, the rules, the options and the requests
//	GET  /control/paths      {variable: path}: where each provider is served
//	GET  /control/requests   [{"format", "body", "refused", "done", "hungUp"}]
//
// A reply is {"reasoning", "text", "calls": [{"id", "name", "args"}],
// "truncated", "refusal", "status", "retryAfter", "error", "cut", "hold", "wordMs"}, all optional,
// as double.Reply describes. "args" and "retryAfter" are strings, and "body" is
// the request's exact text. An unknown field gets 400.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"

	"glassbox/internal/base/config"
	"glassbox/internal/base/providers"
	"glassbox/internal/testkit/double"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:0", "address to listen on")
	flag.Parse()
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, routes(new(double.Server))))
}

type request struct {
	Format  string `json:"format"`
	Body    string `json:"body"`
	Refused string `json:"refused"`
	Done    bool   `json:"done"`
	HungUp  bool   `json:"hungUp"`
}

func routes(s *double.Server) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", s)
	mux.Handle("POST /control/queue", withBody(func(replies []double.Reply) { s.Queue(replies...) }))
	mux.Handle("POST /control/rules", withBody(func(rules []double.Rule) { s.Follow(rules...) }))
	mux.Handle("POST /control/configure", withBody(s.Configure))
	mux.HandleFunc("POST /control/release", func(http.ResponseWriter, *http.Request) { s.Release() })
	mux.HandleFunc("POST /control/reset", func(http.ResponseWriter, *http.Request) { s.Reset() })
	mux.HandleFunc("GET /control/paths", func(w http.ResponseWriter, _ *http.Request) {
		paths := map[string]string{}
		for _, id := range providers.IDs() {
			paths[config.URLVariable(id)] = double.PathOf(id)
		}
		_ = json.NewEncoder(w).Encode(paths)
	})
	mux.HandleFunc("GET /control/requests", func(w http.ResponseWriter, _ *http.Request) {
		all := []request{}
		for _, seen := range s.Requests() {
			all = append(all, request{seen.Format, string(seen.Body), seen.Refused, seen.Done, seen.HungUp})
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(all)
	})
	return mux
}

func withBody[T any](apply func(T)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body T
		dec := json.NewDecoder(r.Body)
		dec.DisallowUnknownFields()
		if err := dec.Decode(&body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		apply(body)
	}
}
