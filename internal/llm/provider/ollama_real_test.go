//go:build model

package provider

import (
	"bytes"
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/llm/codec/ollama"
)

// modelfile follows FROM. Ollama ignores a GGUF file's own template, and allows
// tools only with one that mentions them.
const modelfile = `
PARAMETER num_thread 1
PARAMETER stop <|im_end|>
TEMPLATE """{{ if .Tools }}<|im_start|>system
You can call these functions: {{ .Tools }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ if eq .Role "tool" }}user{{ else }}{{ .Role }}{{ end }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""`

// startOllama runs an Ollama of the test's own, holding one model named "small".
func startOllama(t *testing.T) model.Target {
	file, program := os.Getenv("GLASSBOX_TEST_MODEL"), os.Getenv("GLASSBOX_TEST_OLLAMA")
	if file == "" || program == "" {
		t.Fatal("set GLASSBOX_TEST_MODEL to a GGUF file and GLASSBOX_TEST_OLLAMA to ollama")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	home := t.TempDir()
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "OLLAMA_NO_CLOUD=1", "OLLAMA_HOST=" + free.Addr().String()}
		// An interrupt lets it stop the process that holds the model.
		cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 20*time.Second
		return cmd
	}
	var log bytes.Buffer
	server := command("serve")
	server.Stderr = &log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() {
			t.Logf("Ollama's log ends:\n%s", log.Bytes()[max(0, log.Len()-3000):])
		}
	})

	target := model.Target{Label: "Ollama", ID: "small", BaseURL: "http://" + free.Addr().String()}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for tick := time.Tick(100 * time.Millisecond); ; <-tick {
		if _, err := model.List(ctx, ollama.Format, target); err == nil {
			break
		} else if ctx.Err() != nil {
			t.Fatal(err)
		}
	}
	recipe := filepath.Join(home, "Modelfile")
	file, _ = filepath.Abs(file)
	if err := os.WriteFile(recipe, []byte("FROM "+file+modelfile), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := command("create", target.ID, "-f", recipe).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return target
}

func TestARealOllama(t *testing.T) {
	target, describer := startOllama(t), ollama.Format.(model.Describer)
	if list, err := model.List(t.Context(), ollama.Format, target); err != nil || len(list) != 1 || list[0].ID != "small:latest" {
		t.Fatalf("list %+v, %v", list, err)
	}
	own, err := describer.Describe(t.Context(), target)
	if info := own.Info; err != nil || info.Window < 8192 || info.Window > 16_384 || info.NoTools || info.Images || info.Notice != "" {
		t.Fatalf("info %+v, %v", info, err)
	}
	target.ID = "typo"
	_, err = describer.Describe(t.Context(), target)
	wantFault(t, err, fault.UnknownModel, "ollama pull")

	own.Info.Window, own.Info.MaxOutput, own.Info.Cache = 512, 96, &model.Cache{Unreported: true}
	m := model.New(ollama.Format, own)
	t.Run("a conversation", func(t *testing.T) { converse(t, m) })

	t.Run("a tool call", func(t *testing.T) {
		// A small model copies an example more surely than it follows an instruction.
		req := model.Request{Tools: []session.ToolDef{weatherTool}}
		for _, city := range []string{"Oslo", "Lima", "Cairo"} {
			req.Messages = append(req.Messages, user("What is the weather in "+city+"?"),
				model.Message{Role: model.RoleAssistant, Parts: []model.Part{{Kind: model.PartCall, CallID: city, ToolName: weatherTool.Name, Text: `{"location":"` + city + `"}`}}},
				model.Message{Role: model.RoleUser, Parts: []model.Part{{Kind: model.PartResult, CallID: city, Text: "Rain."}}},
				model.Message{Role: model.RoleAssistant, Parts: []model.Part{{Kind: model.PartText, Text: "Rain."}}})
		}
		req.Messages = append(req.Messages, user("What is the weather in Paris?"))
		callsForParis(t, m, req)
	})

	t.Run("only our fields stop it dropping messages", func(t *testing.T) {
		r, err := m.Render(model.Request{Tuning: session.Tuning{MaxOutput: 1}, Messages: []model.Message{
			user(strings.Repeat("many words ", 400)), {Role: model.RoleAssistant, Parts: []model.Part{{Kind: model.PartText, Text: "Yes."}}}, user("Hello"),
		}})
		if err != nil {
			t.Fatal(err)
		}
		_, err = m.Stream(t.Context(), r, func(model.Delta) {})
		wantFault(t, err, fault.ContextOverflow, "offstage")
		r.Body = bytes.Replace(r.Body, []byte(`"truncate":false,`), nil, 1)
		if reply, err := m.Stream(t.Context(), r, func(model.Delta) {}); err != nil || reply.Usage.Prompt() > 50 {
			t.Errorf("without them: usage %+v, %v", reply.Usage, err)
		}
	})

	t.Run("a reply that fills the window is cut short", func(t *testing.T) {
		story := user(strings.Repeat("many words ", 240) + "Now write a long story about a fox.")
		reply, err := send(t, m, model.Request{Tuning: session.Tuning{Temperature: new(0.0), MaxOutput: 200}, Messages: []model.Message{story}})
		if err != nil || !reply.Truncated || reply.Usage.Total() > 513 {
			t.Errorf("reply %+v, usage %+v, %v", reply, reply.Usage, err)
		}
	})
}
