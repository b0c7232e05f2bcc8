package local

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"glassbox/internal/base/fault"
)

func newManager(t *testing.T, opts Options) *Manager {
	nothing := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(nothing.Close)
	self, err := os.Executable()
	must(t, err)
	opts.Dir, opts.Server, opts.ReleasesURL, opts.HubURL = t.TempDir(), self, nothing.URL, cmp.Or(opts.HubURL, nothing.URL)
	m := New(opts)
	t.Cleanup(m.Stop)
	return m
}

func ready(t *testing.T, m *Manager, path string) Server {
	t.Helper()
	must(t, m.Start(path))
	server, err := m.Wait(t.Context())
	must(t, err)
	return server
}

func ask(server Server, route string) (seen launch, err error) {
	req, err := http.NewRequest(http.MethodGet, server.BaseURL+route, nil)
	if err != nil {
		return seen, err
	}
	req.Header.Set("Authorization", "Bearer "+server.Key)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return seen, err
	}
	defer resp.Body.Close()
	err = json.NewDecoder(resp.Body).Decode(&seen)
	return seen, err
}

func wantGone(t *testing.T, server Server) {
	t.Helper()
	if _, err := ask(server, "/launch"); err == nil {
		t.Errorf("%s still answers", server.Model)
	}
}

func wantFailure(t *testing.T, m *Manager, words string) {
	t.Helper()
	_, err := m.Wait(t.Context())
	if !fault.Is(err, fault.ModelNotReady) || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want a fault with %q", err, words)
	}
	if status := m.Status(); status.Phase != PhaseFailed || status.Error != err.Error() {
		t.Errorf("status is %+v", status)
	}
}

// awaitStatus polls, as the lab does.
func awaitStatus(m *Manager, reached func(Status) bool) Status {
	for {
		if status := m.Status(); reached(status) || status.Phase == PhaseFailed {
			return status
		}
		<-time.After(time.Millisecond)
	}
}

func TestTheSizeIsStatedFirst(t *testing.T) {
	m := newManager(t, Options{})
	want := Status{Phase: PhaseOff, Model: "qwen3-0.6b", Label: "Qwen3 0.6B", DownloadBytes: 639_446_688}
	if got := m.Status(); got != want || m.Downloaded() {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if _, err := m.Wait(t.Context()); !fault.Is(err, fault.ModelNotReady) {
		t.Errorf("Wait before Start gave %v", err)
	}
	must(t, m.Start(""))
	wantFailure(t, m, "HF_ENDPOINT")
}

func TestTheDefaultModelIsFetchedAcrossAStop(t *testing.T) {
	weights := ggufHeader(40960)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/Qwen/Qwen3-0.6B-GGUF/resolve/23749fefcc72300e3a2ad315e1317431b06b590a/Qwen3-0.6B-Q8_0.gguf":
			http.NotFound(w, r)
		case r.Header.Get("Range") == "bytes=100-":
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(weights))
		default:
			_, _ = w.Write(weights[:100])
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	}))
	t.Cleanup(hub.Close)
	m := newManager(t, Options{HubURL: hub.URL + "/"})
	size := int64(len(weights))
	m.weights.Size, m.weights.SHA256 = size, fmt.Sprintf("%x", sha256.Sum256(weights))

	must(t, m.Start(""))
	if got := awaitStatus(m, func(s Status) bool { return s.Done == 100 }); got.Phase != PhaseDownloading || got.Total != size {
		t.Fatalf("while downloading: %+v", got)
	}
	m.Stop()
	if got := m.Status(); got.Phase != PhaseOff || got.DownloadBytes != size-100 || got.Error != "" || m.Downloaded() {
		t.Fatalf("after Stop: %+v", got)
	}

	server := ready(t, m, "")
	if got, want := m.Status(), (Status{Phase: PhaseReady, Model: "qwen3-0.6b", Label: "Qwen3 0.6B"}); got != want || !m.Downloaded() {
		t.Errorf("got %+v, want %+v", got, want)
	}
	seen, err := ask(server, "/launch")
	must(t, err)
	for name, want := range map[string]string{"temp": "0.6", "top-p": "0.95", "top-k": "20", "ctx-size": "8192", "reasoning-budget": "512"} {
		if seen.Flags[name] != want {
			t.Errorf("--%s is %q, want %q", name, seen.Flags[name], want)
		}
	}
}

func TestTheChildIsPrivateAndFitsTheModel(t *testing.T) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "GLASSBOX_TOKEN", "LLAMA_ARG_TOOLS", "LLAMA_API_KEY"} {
		t.Setenv(name, "withheld")
	}
	m := newManager(t, Options{Window: 100_000, ThinkingBudget: 64})
	server := ready(t, m, writeFile(t, "My plain.gguf", ggufHeader(2048)))
	if server.Model != "my-plain" || server.Window != 2048 || server.ThinkingBudget != 64 || !server.NoTools || !m.Status().NoTools {
		t.Errorf("server is %+v", server)
	}
	seen, err := ask(server, "/launch")
	must(t, err)
	if f := seen.Flags; f["host"] != "127.0.0.1" || f["ctx-size"] != "2048" || f["reasoning-budget"] != "64" || f["temp"] != "" {
		t.Errorf("flags are %v", f)
	}
	if len(server.Key) < 26 || strings.Contains(fmt.Sprint(seen.Flags), server.Key) || strings.Contains(fmt.Sprint(seen.Env), "withheld") {
		t.Errorf("key %q, launch %+v", server.Key, seen)
	}
}

func TestAChosenKeyIsTheServers(t *testing.T) {
	server := ready(t, newManager(t, Options{Key: "chosen"}), writeFile(t, "a.gguf", ggufHeader(512)))
	if _, err := ask(Server{BaseURL: server.BaseURL, Key: "chosen"}, "/launch"); err != nil || server.Key != "chosen" {
		t.Errorf("key %q, %v", server.Key, err)
	}
}

func TestStartKeepsTheSameModelAndReplacesAnother(t *testing.T) {
	m := newManager(t, Options{})
	a, b := writeFile(t, "a.gguf", ggufHeader(512)), writeFile(t, "b.gguf", ggufHeader(512))
	first := ready(t, m, a)
	if again := ready(t, m, `"`+a+`"`); again != first {
		t.Errorf("the same model was restarted: %+v, then %+v", first, again)
	}
	second := ready(t, m, b)
	if second.Model != "b" || second.Key == first.Key || second.NoTools {
		t.Errorf("%+v was replaced by %+v", first, second)
	}
	wantGone(t, first)
	m.Stop()
	wantGone(t, second)
}

func TestADeadChildGivesItsLastWordsAndStartsAgain(t *testing.T) {
	m := newManager(t, Options{})
	must(t, m.Start(writeFile(t, "broken.gguf", ggufHeader(512))))
	wantFailure(t, m, "not within the file bounds\n(exit status 1)")

	path := writeFile(t, "a.gguf", ggufHeader(512))
	_, _ = ask(ready(t, m, path), "/crash")
	awaitStatus(m, func(s Status) bool { return s.Phase != PhaseReady })
	wantFailure(t, m, "failed to allocate buffer\n(exit status 9)")

	_, err := ask(ready(t, m, path), "/launch")
	must(t, err)
}

func TestWaitEndsWithItsContextOrAStop(t *testing.T) {
	m := newManager(t, Options{})
	must(t, m.Start(writeFile(t, "endless.gguf", ggufHeader(512))))
	stopped := make(chan error)
	go func() {
		_, err := m.Wait(t.Context())
		stopped <- err
	}()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := m.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) || m.Status().Phase != PhaseStarting {
		t.Errorf("got %v in phase %s", err, m.Status().Phase)
	}
	m.Stop()
	if err := <-stopped; !fault.Is(err, fault.ModelNotReady) {
		t.Errorf("Stop gave the waiter %v", err)
	}
}

func TestRacingCallersLeaveOneWorkingModel(t *testing.T) {
	m := newManager(t, Options{})
	paths := []string{writeFile(t, "a.gguf", ggufHeader(512)), writeFile(t, "b.gguf", ggufHeader(512))}
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() {
			if err := m.Start(paths[i%2]); err != nil {
				t.Error(err)
			}
			if m.Status(); i%3 == 0 {
				m.Stop()
			}
		})
	}
	all.Wait()
	seen, err := ask(ready(t, m, paths[0]), "/launch")
	if err != nil || seen.Flags["model"] != paths[0] {
		t.Errorf("the child runs %q, %v", seen.Flags["model"], err)
	}
}
