//go:build unix

package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/config"
	"glassbox/internal/core/tool"
)

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == "serve" {
		fmt.Println("A greeting, which is not JSON.")
		_ = newServer(nil).Run(context.Background(), &sdk.StdioTransport{})
		syscall.Exit(0)
	}
	m.Run()
}

type order struct {
	Do    string `json:"do"`
	Times int    `json:"times,omitempty"`
}

func newServer(hanging func()) *sdk.Server {
	s := sdk.NewServer(&sdk.Implementation{Name: "test"}, &sdk.ServerOptions{PageSize: 1})
	sdk.AddTool(s, &sdk.Tool{Name: "count"}, func(context.Context, *sdk.CallToolRequest, any) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.ImageContent{MIMEType: "image/png", Data: []byte("png")}}, StructuredContent: map[string]int{"n": 2}}, nil, nil
	})
	sdk.AddTool(s, &sdk.Tool{Name: "obey"}, func(ctx context.Context, _ *sdk.CallToolRequest, o order) (*sdk.CallToolResult, any, error) {
		text := strings.Repeat(o.Do, max(o.Times, 1))
		switch o.Do {
		case "look":
			dir, _ := os.Getwd()
			text = fmt.Sprint(filepath.Base(dir), os.Environ())
		case "fail":
			return nil, nil, errors.New("no such page")
		case "crash":
			fmt.Fprintln(os.Stderr, "out of memory, with", os.Getenv("HUB_TOKEN"))
			syscall.Exit(3)
		case "hang":
			hanging()
			<-ctx.Done()
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
	})
	return s
}

type fixture struct {
	*Servers
	t   *testing.T
	dir string
}

func start(t *testing.T, settings ...config.MCPServer) fixture {
	files, err := workspace.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for i := range settings {
		if settings[i].Timeout == 0 {
			settings[i].Timeout = time.Minute
		}
	}
	s := New(settings, files, t.TempDir())
	t.Cleanup(func() { s.Close(); files.Close() })
	return fixture{s, t, files.Dir()}
}

func (f fixture) call(ctx context.Context, name, args string) (text string) {
	t, err := f.Find(ctx, name)
	if name == ReadResult {
		t, err = f.Extras()[0], nil
	}
	if err == nil {
		text, err = t.Run(ctx, tool.Call{Args: json.RawMessage(args), Pictures: new([]tool.Picture)})
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return text
}

func (f fixture) expect(name, args string, wants ...string) string {
	f.t.Helper()
	got := f.call(f.t.Context(), name, args)
	for _, want := range wants {
		if !strings.Contains(got, want) {
			f.t.Errorf("%s %s gave %.400q, want %q", name, args, got, want)
		}
	}
	return got
}

func TestAProgramServesItsTools(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "not for servers")
	self, _ := os.Executable()
	f := start(t, config.MCPServer{Name: "hub", Command: self, Args: []string{"serve"}, Env: []string{"HUB_TOKEN=s3cret-token", "ROOT=${workspace}/src"}})
	if tools, problems := f.Tools(t.Context()); len(tools) != 2 || tools[1].Def().Name != "hub.obey" || problems != nil {
		t.Fatalf("got %v, %v", tools, problems)
	}
	if seen := f.expect("hub.obey", `{"do":"look","times":null}`, "hub[", "ROOT="+f.dir+"/src", "HUB_TOKEN=s3cret"); strings.Contains(seen, "ANTHROPIC") {
		t.Error("the server was given a provider's key")
	}
	f.expect("hub.count", `{}`, "[Not shown: 3 bytes of image/png.]\n{\"n\":2}")
	f.expect("hub.obey", `{"do":"fail"}`, "error: no such page")
	f.expect("hub.obey", `{"do":1}`, `error: "do" must be of type string`)
	f.expect("hub.other", `{}`, "error: there is no tool")
	f.expect("hub.obey", `{"do":"crash"}`, "error: the MCP server hub failed", "out of memory, with [hidden]", "exit status 3")

	// It is started again.
	f.expect("hub.obey", `{"do":"0123456789","times":3000}`, "Read on with offset=29000.", "id=1.")
	if rest := f.expect(ReadResult, `{"id":1,"offset":29000}`); rest != strings.Repeat("0123456789", 100) {
		t.Errorf("the rest is %.40q", rest)
	}
	f.expect(ReadResult, `{"id":2,"offset":0}`, "error: there is no result 2")
}

func TestAServerThatFailsIsNamedAndTheRestWork(t *testing.T) {
	self, _ := os.Executable()
	f := start(t,
		config.MCPServer{Name: "absent", Command: "planted"},
		config.MCPServer{Name: "dies", Command: "sh", Args: []string{"-c", "echo started >>${workspace}/starts; echo no database >&2"}},
		config.MCPServer{Name: "good", Command: self, Args: []string{"serve"}},
		config.MCPServer{Name: "keyless", Command: "true", Unset: []string{"HUB_TOKEN"}},
		config.MCPServer{Name: "mute", Command: "sh", Args: []string{"-c", "cat >/dev/null"}, Timeout: time.Second / 10},
	)
	if err := os.WriteFile(filepath.Join(f.dir, "planted"), []byte("#!/bin/sh\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", f.dir+":"+os.Getenv("PATH"))
	for range 2 {
		tools, problems := f.Tools(t.Context())
		for i, want := range []string{"not on the PATH, outside the workspace", "no database", "needs HUB_TOKEN", "did not answer in 0.1 s"} {
			if len(tools) != 2 || len(problems) != 4 || !strings.Contains(problems[i], want) {
				t.Fatalf("got %d tools and %q, want %q", len(tools), problems, want)
			}
		}
	}
	if starts, _ := os.ReadFile(filepath.Join(f.dir, "starts")); string(starts) != "started\n" {
		t.Errorf("a failed server was started again at once: %q", starts)
	}
}

func TestProgramsOfEveryAgeConnect(t *testing.T) {
	self, _ := os.Executable()
	for name, onFirstLine := range map[string]string{
		"exits":   `*server/discover*) exit 1`,
		"ignores": `*server/discover*) exec cat >/dev/null`,
		"newest":  `*'"initialize"'*) echo '{"jsonrpc":"2.0","id":1,"error":{"code":-32601,"message":"no such method"}}'; exec cat >/dev/null`,
	} {
		script := `read -r first; case $first in ` + onFirstLine + `;; esac; { printf '%s\n' "$first"; cat; } | "$0" serve`
		start(t, config.MCPServer{Name: name, Command: "sh", Args: []string{"-c", script, self}}).expect(name+".obey", `{"do":"hello"}`, "hello")
	}
}

func TestCloseEndsAServerAndItsChildren(t *testing.T) {
	self, _ := os.Executable()
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	f := start(t, config.MCPServer{Name: "hub", Command: "sh", Args: []string{"-c", `sleep 600 >"$1" & exec "$0" serve`, self, pipe}})
	f.expect("hub.obey", `{"do":"hello"}`, "hello")
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	f.Close()
	if _, err := io.ReadAll(held); err != nil {
		t.Fatal(err)
	}
	f.expect("hub.obey", `{"do":"hello"}`, "error: ")
}

func TestOverHTTP(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	var handler atomic.Value
	restart := func() {
		handler.Store(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return newServer(stop) }, nil))
	}
	restart()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	t.Cleanup(elsewhere.Close)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/moved":
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		case r.Header.Get("Authorization") != "Bearer right":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			handler.Load().(http.Handler).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(site.Close)
	f := start(t, config.MCPServer{Name: "docs", URL: site.URL, Token: "right"}, config.MCPServer{Name: "shut", URL: site.URL, Token: "wrong"},
		config.MCPServer{Name: "moved", URL: site.URL + "/moved", Token: "right"})
	f.expect("shut.obey", `{}`, "error: ", "Unauthorized")
	f.expect("moved.obey", `{}`, "error: ", "redirects elsewhere")
	if got := f.call(stopped, "docs.obey", `{"do":"hang"}`); got != "error: context canceled" {
		t.Errorf("a stopped call gave %q", got)
	}
	f.expect("docs.obey", `{"do":"hello"}`, "hello")
	// A server that has forgotten the session may cost one call.
	restart()
	f.call(t.Context(), "docs.count", `{}`)
	f.expect("docs.obey", `{"do":"hello"}`, "hello")
}
