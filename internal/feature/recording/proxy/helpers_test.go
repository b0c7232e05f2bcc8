package proxy

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
)

const (
	key      = "sk-test-0123456789/abcdefghij"
	chatPath = "/v1/chat/completions"
	streamed = `{"model":"m","stream":true,"messages":[{"role":"user","content":"Hi"}]}`
	whole    = `{"model":"m","messages":[{"role":"user","content":"Hi"}]}`

	firstEvent = `data: {"id":"c1","choices":[{"index":0,"delta":{"role":"assistant","content":"Hello"}}]}` + "\n\n"
	lastEvents = `data: {"id":"c1","choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%.2000s", diff)
	}
}

func holds(t testing.TB, text, part string, want bool) {
	t.Helper()
	if strings.Contains(text, part) != want {
		t.Fatalf("holding %q should be %v of %.2000q", part, want, text)
	}
}

func upstreamAt(t testing.TB, handler http.HandlerFunc) *url.URL {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	at, err := url.Parse(server.URL)
	must(t, err)
	return at
}

// start puts a proxy before the handler, unless that is nil.
func start(t testing.TB, upstream http.HandlerFunc, o Options) *Proxy {
	if upstream != nil {
		o.Upstreams = []Upstream{{URL: upstreamAt(t, upstream)}}
	}
	p, err := Listen("", o)
	must(t, err)
	t.Cleanup(p.Close)
	return p
}

func unreachable(t testing.TB) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s reached the upstream", r.URL) }
}

func flush(w http.ResponseWriter, piece string) {
	_, _ = io.WriteString(w, piece)
	w.(http.Flusher).Flush()
}

func says(reply string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		flush(w, reply)
	}
}

// answer is a response whose body the test's end closes.
type answer struct{ *http.Response }

var plainClient = &http.Transport{DisableCompression: true}

// send adds no header but the pairs, and follows no redirect.
func send(t testing.TB, method, address, body string, pairs ...string) answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	must(t, err)
	request.Header.Set("User-Agent", "")
	for i := 0; i < len(pairs); i += 2 {
		request.Header.Set(pairs[i], pairs[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := plainClient.RoundTrip(request)
	must(t, err)
	t.Cleanup(func() { response.Body.Close() })
	return answer{response}
}

func post(t testing.TB, address, body string, pairs ...string) answer {
	t.Helper()
	return send(t, http.MethodPost, address, body, pairs...)
}

func (a answer) text(t testing.TB) string {
	t.Helper()
	body, err := io.ReadAll(a.Body)
	must(t, err)
	return string(body)
}

func expect(t testing.TB, r io.Reader, want string) {
	t.Helper()
	got := make([]byte, len(want))
	_, err := io.ReadFull(r, got)
	must(t, err)
	equal(t, string(got), want)
}

// seen is a call that Handle forwarded and read.
type seen struct {
	*Call
	status int
	reply  string
	err    error
}

func read(c *Call, r *Response) seen {
	reply, err := io.ReadAll(r)
	return seen{c, r.Status(), string(reply), err}
}

func watcher() (func(*Call), chan seen) {
	calls := make(chan seen, 64)
	return func(c *Call) { calls <- read(c, c.Forward(nil, true)) }, calls
}

type compressor interface {
	io.WriteCloser
	Flush() error
}

var compressors = []struct {
	encoding string
	to       func(io.Writer) compressor
}{
	{"gzip", func(w io.Writer) compressor { return gzip.NewWriter(w) }},
	{"deflate", func(w io.Writer) compressor { return zlib.NewWriter(w) }},
	{"deflate", func(w io.Writer) compressor { c, _ := flate.NewWriter(w, flate.BestSpeed); return c }},
	{"br", func(w io.Writer) compressor { return brotli.NewWriter(w) }},
	{"zstd", func(w io.Writer) compressor { c, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)); return c }},
}

// compress gives the bytes that each piece adds to a stream, and then its end.
func compress(to func(io.Writer) compressor, pieces ...string) (out []string) {
	var buffer bytes.Buffer
	c := to(&buffer)
	for _, piece := range pieces {
		_, _ = io.WriteString(c, piece)
		_ = c.Flush()
		out = append(out, string(buffer.Next(buffer.Len())))
	}
	_ = c.Close()
	return append(out, buffer.String())
}

func gzipped(text string) string { return strings.Join(compress(compressors[0].to, text), "") }
