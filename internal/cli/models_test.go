package cli

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"glassbox/internal/base/config"
	"glassbox/internal/core/model"
	"glassbox/internal/llm/catalogue"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// listModels runs the command with every address at a double, and the variables in env over those.
func listModels(t *testing.T, env map[string]string, args ...string) (stdout, stderr string) {
	t.Helper()
	for _, vars := range []map[string]string{rig.Env(t.TempDir(), double.New(t)), {"GEMINI_API_KEY": ""}, env} {
		for name, value := range vars {
			t.Setenv(name, value)
		}
	}
	var out, problems strings.Builder
	cmd := modelsCommand()
	cmd.SetOut(&out)
	cmd.SetErr(&problems)
	cmd.SetArgs(append([]string{}, args...))
	rig.Must(t, cmd.ExecuteContext(t.Context()))
	return out.String(), problems.String()
}

func wantLines(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("nothing matches %s in:\n%s", pattern, text)
		}
	}
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > tableWidth {
			t.Errorf("%d columns: %s", len(line), line)
		}
	}
}

func TestModelsTable(t *testing.T) {
	out, problems := listModels(t, map[string]string{"MISTRAL_API_KEY": ""}, "--all")
	wantLines(t, out,
		`^\* anthropic/claude-sonnet-5-5 +1M +2\.00 +10\.00 +0\.10  tools img eff$`,
		`^  together/zai-org/GLM-5.3-Flash +1\.04M +0\.15 +0\.50 +0\.03 `,
		`^  compatible/double-chat +1M +unknown unknown unknown  tools temp$`,
		`^  ollama/double-ollama:latest +16384 +free +free +free `,
		`^  fireworks/accounts/fireworks/models/glm-5p3\n +1\.04M +1\.40 `,
		`^Not set up.*\n  mistral/mistral-medium-2604 `,
		`^1\. With a prompt of over 100K`, "catalogue of "+catalogue.AsOf())
	rig.Equal(t, problems, "")

	out, _ = listModels(t, map[string]string{"MISTRAL_API_KEY": ""}, "Mistral")
	wantLines(t, out, `"Mistral".* add --all`)

	out, _ = listModels(t, nil, "claude-sonet-5-5")
	wantLines(t, out, `Did you mean anthropic/claude-sonnet-5-5`)
}

func TestModelsJSON(t *testing.T) {
	out, _ := listModels(t, map[string]string{"FIREWORKS_API_KEY": ""}, "GLM-5", "--all", "--json")
	var report modelReport
	rig.Must(t, json.Unmarshal([]byte(out), &report))
	got := map[string]bool{}
	for _, m := range report.Models {
		got[m.Name] = m.SetUp
	}
	rig.Equal(t, got, map[string]bool{"together/zai-org/GLM-5.3-Flash": true, "fireworks/accounts/fireworks/models/glm-5p3": false})
}

func TestModelsPrintsNoControlCharacter(t *testing.T) {
	const raw = "\x1b[2J\u009b\u202e\x7f"
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, `{"error":{"message":"no \u001b[2J\u009b\u202e\u007f"}}`)
	}))
	defer refusing.Close()
	for _, flag := range []string{"--all", "--json"} {
		out, problems := listModels(t, map[string]string{"GROQ_BASE_URL": refusing.URL}, flag)
		if text := out + problems; strings.ContainsAny(text, "\x1b\u009b\u202e\x7f") || !strings.Contains(text, "groq: ") {
			t.Errorf("%s printed %q", flag, text)
		}
	}
	report := modelReport{Models: []modelRow{{Info: model.Info{Name: "a/" + raw, Notice: raw}}}}
	wantLines(t, report.table("", false), `a/\\u001b\[2J\\u009b\\u202e\\u007f`, `^1\. \\u001b`)
}

func TestModelsStartsNoLocalServer(t *testing.T) {
	dir := t.TempDir()
	file, server := filepath.Join(dir, "mine.gguf"), filepath.Join(dir, "llama-server")
	rig.Must(t, os.WriteFile(file, []byte("GGUF"), 0o600))
	rig.Must(t, os.WriteFile(server, []byte("#!/bin/sh\n: > \"$0.ran\"\n"), 0o700))
	env := map[string]string{"GLASSBOX_MODEL": "local/mine", "GLASSBOX_LOCAL_MODEL": file, "GLASSBOX_LLAMA_SERVER": server, config.LocalKeyVariable: ""}
	out, _ := listModels(t, env, "local/")
	wantLines(t, out, `^\* local/mine unknown +free `)
	if _, err := os.Stat(server + ".ran"); err == nil {
		t.Error("the server was started")
	}
}
