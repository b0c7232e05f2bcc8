//go:build model

package model

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/llm/local"
	"glassbox/internal/testkit/rig"
)

// These tests go through the manager, since the binary never reveals the server's key.
func serve(t *testing.T, model string, window int) (local.Server, error) {
	m := local.New(local.Options{Dir: t.TempDir(), Server: setting(t, "GLASSBOX_LLAMA_SERVER"), Window: window})
	t.Cleanup(m.Stop)
	rig.Must(t, m.Start(model))
	return m.Wait(t.Context())
}

func TestTheRealServerNeedsItsKey(t *testing.T) {
	server, err := serve(t, setting(t, "GLASSBOX_TEST_MODEL"), 512)
	rig.Must(t, err)
	if status, _ := call(t, http.MethodPost, server.BaseURL+"/chat/completions", "wrong", struct{}{}); status != http.StatusUnauthorized {
		t.Errorf("a wrong key got %d", status)
	}
	if server.Window != 512 {
		t.Errorf("the window is %d, want 512", server.Window)
	}
}

func TestACutFileGivesTheRealServersReason(t *testing.T) {
	whole, err := os.Open(setting(t, "GLASSBOX_TEST_MODEL"))
	rig.Must(t, err)
	defer whole.Close()
	beginning, err := io.ReadAll(io.LimitReader(whole, 32<<20))
	rig.Must(t, err)
	cut := filepath.Join(t.TempDir(), "cut.gguf")
	rig.Must(t, os.WriteFile(cut, beginning, 0o600))
	if _, err := serve(t, cut, 512); err == nil || !strings.Contains(err.Error(), "corrupted or incomplete") {
		t.Errorf("got %v", err)
	}
}

func TestAConvertedModelKeepsItsTokenizerAndWindow(t *testing.T) {
	model := setting(t, "GLASSBOX_TEST_MODEL")
	recorded, err := os.ReadFile(model + ".tokens.json")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("convert.py did not make this model")
	}
	rig.Must(t, err)
	var samples []struct {
		Text string
		IDs  []int
	}
	rig.Must(t, json.Unmarshal(recorded, &samples))

	server, err := serve(t, model, 100_000_000) // more than any memory holds, were it passed on
	rig.Must(t, err)
	if server.Window != 8192 || len(samples) == 0 {
		t.Errorf("the window is %d, want SmolLM2's 8192; there are %d samples", server.Window, len(samples))
	}
	url := strings.TrimSuffix(server.BaseURL, "/v1") + "/tokenize"
	for _, sample := range samples {
		got := callFor[struct{ Tokens []int }](t, http.MethodPost, url, server.Key, map[string]string{"content": sample.Text})
		if !slices.Equal(got.Tokens, sample.IDs) {
			t.Errorf("%q became %v, and in the original %v", sample.Text, got.Tokens, sample.IDs)
		}
	}
}
