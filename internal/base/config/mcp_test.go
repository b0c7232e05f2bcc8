package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestMCPServers(t *testing.T) {
	read := func(text string) (*Config, error) {
		env := map[string]string{"GLASSBOX_HOME": t.TempDir(), "HUB_TOKEN": "s3cret"}
		if err := os.WriteFile(filepath.Join(env["GLASSBOX_HOME"], "config.toml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return Load(func(name string) string { return env[name] })
	}
	c, err := read(`[mcp.hub]
		command = "npx"
		args = ["a, b", ""]
		env = { LOG = "debug" }
		pass_env = ["HUB_TOKEN", "ABSENT"]
		[mcp.docs]
		url = "https://docs.example/mcp/?v=1"
		token_env = "HUB_TOKEN"
		timeout_seconds = 5`)
	want := []MCPServer{
		{Name: "docs", URL: "https://docs.example/mcp/?v=1", Token: "s3cret", Timeout: 5 * time.Second},
		{Name: "hub", Command: "npx", Args: []string{"a, b", ""}, Env: []string{"LOG=debug", "HUB_TOKEN=s3cret", "ABSENT="}, Timeout: 2 * time.Minute, Unset: []string{"ABSENT"}},
	}
	if err != nil || !reflect.DeepEqual(c.MCP, want) {
		t.Fatalf("got %+v, %v", c, err)
	}
	for text, reason := range map[string]string{
		"[[mcp]]\ncommand='x'":                           `line 1: "mcp" needs a heading`,
		"[mcp]\ncommand='x'":                             `line 2: "mcp.command" needs a heading`,
		"[mcp.a]":                                        "needs a command or a url",
		"[mcp.a]\ncommand='npx server'":                  `line 2: "mcp.a.command" must be a program's name`,
		"[mcp.a]\ncommand='./server'":                    "or its full path",
		"[mcp.a]\ncommand='x'\nargs=[1]":                 `line 3: "mcp.a.args" must be a list`,
		"[mcp.a]\ncommand='x'\nurl='https://a.example'":  "mixes two kinds",
		"[mcp.a]\ncomand='x'":                            "Use command, args",
		"[mcp.a]\nenv={HUB_TOKEN='s3cret'}":              `pass_env = ["HUB_TOKEN"]`,
		"[mcp.a]\ntoken_env='sk-s3cret'":                 "not its value",
		"[mcp.a]\nurl='https://u:s3cret@a.example'":      "holds no password",
		"[mcp.a]\nurl='http://a.example'\ntoken_env='T'": "unencrypted",
		"[mcp.a]\ntimeout_seconds=0":                     "from 1 to",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), reason) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q gave %v, want %q", text, err, reason)
		}
	}
}
