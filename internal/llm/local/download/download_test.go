package download

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"glassbox/internal/base/fault"
)

const size = 600_000

var content = func() []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
}()

// hub answers each request with the next of its handlers, and then repeats the last.
type hub struct {
	mu     sync.Mutex
	ranges []string
}

func newHub(t *testing.T, handlers ...http.HandlerFunc) (*hub, File) {
	h := &hub{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		handler := handlers[min(len(h.ranges), len(handlers)-1)]
		h.ranges = append(h.ranges, r.Header.Get("Range"))
		h.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return h, File{
		URL: server.URL + "/m.gguf?signature=hush", Path: filepath.Join(t.TempDir(), "m.gguf"),
		Size: size, SHA256: fmt.Sprintf("%x", sha256.Sum256(content)), Pause: time.Millisecond,
	}
}

func (h *hub) wantRanges(t *testing.T, want ...string) {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Equal(h.ranges, want) {
		t.Errorf("requests had ranges %q, want %q", h.ranges, want)
	}
}

func honest(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// upTo ignores Range, and drops the connection after n bytes.
func upTo(n int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(size))
		_, _ = w.Write(content[:n])
		_ = http.NewResponseController(w).Flush()
	}
}

func hangAfter(n int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		upTo(n)(w, r)
		<-r.Context().Done()
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func quiet(Stage, int64) {}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func wantWhole(t *testing.T, f File, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(f.Path); !bytes.Equal(got, content) {
		t.Errorf("the file's %d bytes differ from the original", len(got))
	}
	if !f.Whole() || f.Remaining() != 0 || sizeOf(f.partial()) != 0 {
		t.Errorf("whole %v, remaining %d, partial %d", f.Whole(), f.Remaining(), sizeOf(f.partial()))
	}
}

func wantFault(t *testing.T, f File, err error, words string) {
	t.Helper()
	if !fault.Is(err, fault.ModelNotReady) || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hush") {
		t.Errorf("got %v, want a fault with %q and no signed link", err, words)
	}
	if f.Whole() {
		t.Error("the file is in place after a failure")
	}
}

func TestFetchCompletes(t *testing.T) {
	redirect := func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/cdn", http.StatusFound) }
	type handlers = []http.HandlerFunc
	for _, c := range []struct {
		name           string
		partial, final []byte
		handlers       handlers
		ranges         []string
	}{
		{"afresh", nil, nil, handlers{honest}, []string{""}},
		{"resumed through a redirect", content[:1000], nil, handlers{redirect, honest}, []string{"bytes=1000-", "bytes=1000-"}},
		{"Range ignored", content[:300_001], nil, handlers{upTo(size)}, []string{"bytes=300001-"}},
		{
			"more breaks than tries, each with progress", nil, nil,
			handlers{upTo(10), upTo(20), upTo(30), upTo(40), honest},
			[]string{"", "bytes=10-", "bytes=20-", "bytes=30-", "bytes=40-"},
		},
		{"busy at first", nil, nil, handlers{status(503), status(429), honest}, []string{"", "", ""}},
		{"fetched but not yet verified", content, nil, handlers{honest}, nil},
		{"partial file too long", make([]byte, size+1), nil, handlers{honest}, []string{""}},
		{"already there", nil, content, handlers{honest}, nil},
		{"there but damaged", nil, make([]byte, size), handlers{honest}, []string{""}},
		{"there but short", nil, content[:5], handlers{honest}, []string{""}},
	} {
		t.Run(c.name, func(t *testing.T) {
			h, f := newHub(t, c.handlers...)
			if c.partial != nil {
				write(t, f.partial(), c.partial)
			}
			if c.final != nil {
				write(t, f.Path, c.final)
			}
			wantWhole(t, f, f.Fetch(t.Context(), quiet))
			h.wantRanges(t, c.ranges...)
		})
	}
}

func TestAFailureKeepsWhatWasFetched(t *testing.T) {
	signIn := func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<html>Sign in", strings.Repeat(" ", 10_000)) // long enough to have no stated length
	}
	other := func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content[1:]))
	}
	gap := func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Range", "bytes=2000-")
		honest(w, r)
	}
	for words, handler := range map[string]http.HandlerFunc{
		"403 Forbidden":        status(403),
		"502 Bad Gateway":      status(502),
		"the connection broke": upTo(500),
		"sign-in page":         signIn,
		"something other than": other,
		"the wrong part":       gap,
	} {
		t.Run(words, func(t *testing.T) {
			_, f := newHub(t, handler)
			write(t, f.partial(), content[:1000])
			wantFault(t, f, f.Fetch(t.Context(), quiet), words)
			if f.Remaining() != size-1000 {
				t.Errorf("%d bytes remain, want %d", f.Remaining(), size-1000)
			}
		})
	}
}

func TestAStallEndsTheTry(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"before the headers": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"in the body":        hangAfter(1000),
	} {
		t.Run(name, func(t *testing.T) {
			_, f := newHub(t, handler)
			f.Stall = 50 * time.Millisecond
			wantFault(t, f, f.Fetch(t.Context(), quiet), "nothing arrived for 50ms")
		})
	}
}

func TestAWrongChecksumStartsOver(t *testing.T) {
	h, f := newHub(t, honest)
	write(t, f.partial(), []byte("not its start"))
	wantFault(t, f, f.Fetch(t.Context(), quiet), "checksum")
	wantWhole(t, f, f.Fetch(t.Context(), quiet))
	h.wantRanges(t, "bytes=13-", "")
}

func TestAFullDiskIsNamed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	h, f := newHub(t, honest)
	if err := os.Symlink("/dev/full", f.partial()); err != nil {
		t.Fatal(err)
	}
	wantFault(t, f, f.Fetch(t.Context(), quiet), "no space left on device. It needs 600 kB more")
	h.wantRanges(t, "")
}

func TestAnAddressWithoutASchemeIsNamed(t *testing.T) {
	_, f := newHub(t, honest)
	f.URL = strings.TrimPrefix(f.URL, "http://")
	wantFault(t, f, f.Fetch(t.Context(), quiet), "must start with https://")
}

// The lock belongs to an open file, so two fetches in one process contend as two processes do.
func TestASecondFetchWaitsAndTakesOver(t *testing.T) {
	h, f := newHub(t, hangAfter(1000), honest)
	ctx, cancel := context.WithCancel(t.Context())
	begun, first := make(chan struct{}), make(chan error)
	signal := sync.OnceFunc(func() { close(begun) })
	go func() {
		first <- f.Fetch(ctx, func(_ Stage, done int64) {
			if done == 1000 {
				signal()
			}
		})
	}()
	<-begun

	var stages []Stage
	err := f.Fetch(t.Context(), func(stage Stage, done int64) {
		if len(stages) == 0 && done != 1000 {
			t.Errorf("the second fetch sees %d of the first one's 1000 bytes", done)
		}
		stages = append(stages, stage)
		cancel()
	})
	wantWhole(t, f, err)
	if err := <-first; !errors.Is(err, context.Canceled) {
		t.Errorf("the cancelled fetch gave %v", err)
	}
	if got := slices.Compact(stages); !slices.Equal(got, []Stage{Waiting, Fetching, Verifying}) {
		t.Errorf("stages were %v", got)
	}
	h.wantRanges(t, "", "bytes=1000-")
}
