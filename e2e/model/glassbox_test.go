//go:build model

package model

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

var signInLink = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/\?token=`)

func setting(t *testing.T, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Fatalf("%s is not set. Run these tests with `make test-model`.", name)
	}
	return value
}

// eventually polls, for what offers no event to wait on.
func eventually(t *testing.T, what string, limit time.Duration, holds func() bool) {
	t.Helper()
	for deadline := time.After(limit); !holds(); {
		select {
		case <-deadline:
			t.Fatalf("waited %v for %s", limit, what)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// call sends body, if there is one, as JSON.
func call(t *testing.T, method, url, token string, body any) (status int, answer []byte) {
	t.Helper()
	var payload bytes.Buffer
	if body != nil {
		rig.Must(t, json.NewEncoder(&payload).Encode(body))
	}
	req, err := http.NewRequestWithContext(t.Context(), method, url, &payload)
	rig.Must(t, err)
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	rig.Must(t, err)
	defer resp.Body.Close()
	answer, err = io.ReadAll(resp.Body)
	rig.Must(t, err)
	return resp.StatusCode, answer
}

func callFor[T any](t *testing.T, method, url, token string, body any) (result T) {
	t.Helper()
	status, answer := call(t, method, url, token, body)
	if status >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: %d %s", method, url, status, answer)
	}
	rig.Must(t, json.Unmarshal(answer, &result))
	return result
}

// glassbox is the built binary, serving a ready local model from a home of its own.
type glassbox struct {
	process       *os.Process
	origin, token string
	// modelPath is a link that only this test uses, so it tells this llama-server from any other.
	modelPath string
	local     wire.LocalStatus
}

func start(t *testing.T, model string) *glassbox {
	home := t.TempDir()
	g := &glassbox{token: rand.Text(), modelPath: filepath.Join(t.TempDir(), filepath.Base(model))}
	rig.Must(t, os.Symlink(model, g.modelPath))
	nothing := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(nothing.Close)

	cmd := exec.Command(setting(t, "GLASSBOX_TEST_BINARY"), "serve", "--addr", "127.0.0.1:0", "--no-open")
	// Nothing else is inherited, so a developer's provider keys are never used.
	cmd.Env = []string{
		"HOME=" + home, "GLASSBOX_HOME=" + home, "GLASSBOX_TOKEN=" + g.token,
		"GLASSBOX_LLAMA_SERVER=" + setting(t, "GLASSBOX_LLAMA_SERVER"),
		"GLASSBOX_LLAMA_RELEASES_URL=" + nothing.URL, "HF_ENDPOINT=" + nothing.URL, "OLLAMA_BASE_URL=" + nothing.URL,
	}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "LLAMA_ARG_THREADS"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	output, err := cmd.StdoutPipe()
	rig.Must(t, err)
	cmd.Stderr = cmd.Stdout
	rig.Must(t, cmd.Start())
	g.process = cmd.Process

	var printed bytes.Buffer
	origins := make(chan string, 1) // closed when the output ends
	go func() {
		defer close(origins)
		for lines := bufio.NewScanner(io.TeeReader(output, &printed)); lines.Scan(); {
			if link := signInLink.FindStringSubmatch(lines.Text()); link != nil {
				origins <- link[1]
			}
		}
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		for range origins {
		}
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("Glassbox printed:\n%s", &printed)
		}
	})
	select {
	case g.origin = <-origins:
	case <-time.After(time.Minute):
	}
	if g.origin == "" {
		t.Fatal("Glassbox printed no link")
	}

	callFor[wire.SetupStatus](t, http.MethodPost, g.origin+"/api/setup/local", g.token, wire.LocalStart{Path: g.modelPath})
	eventually(t, "the model to load", 5*time.Minute, func() bool {
		g.local = get[wire.SetupStatus](t, g, "/api/setup").Local
		return g.local.Phase == "ready" || g.local.Phase == "failed"
	})
	if g.local.Phase != "ready" {
		t.Fatal(g.local.Error)
	}
	return g
}

func get[T any](t *testing.T, g *glassbox, route string) T {
	t.Helper()
	return callFor[T](t, http.MethodGet, g.origin+route, g.token, nil)
}
