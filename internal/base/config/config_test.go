package config

import (
	"cmp"
	"encoding/binary"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
)

// load reads the file's text and NAME=value variables in a new home.
func load(t *testing.T, file string, env ...string) (*Config, error) {
	t.Helper()
	home := t.TempDir()
	write(t, filepath.Join(home, "config.toml"), file)
	return Load(environment(append(env, "GLASSBOX_HOME="+home)...))
}

func environment(pairs ...string) func(string) string {
	return func(name string) string {
		for _, pair := range pairs {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func wantMode(t *testing.T, path string, want os.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	if got := info.Mode().Perm(); got != want && runtime.GOOS != "windows" {
		t.Errorf("%s has mode %o, want %o", path, got, want)
	}
}

const everything = `# Zoë's settings
addr = "0.0.0.0:80"
auth = "access"
allowed_hosts = ["Lab.example", "other.example"]
model = "compatible/org/model"
fallback_model = "llamacpp/small"
budget_usd = 2.5
budget_tokens = 100_000
database_url = "postgres://db/glassbox"
log_level = "debug"
retries = 0
stall_seconds = 90
weather = { base_url = "http://weather.example/" }

[local]
model = 'C:\Zoë\small.gguf'
server = "/bin/llama-server"
server_source = "conda"
window = 4_096
thinking_budget = 100

[providers.compatible]
base_url = "http://LOCALHOST:1234/v1/"
`

func TestAFileInAnyEncoding(t *testing.T) {
	windows := "\uFEFF" + strings.ReplaceAll(everything, "\n", "\r\n")
	wide := func(order binary.ByteOrder) string {
		data, _ := binary.Append(nil, order, utf16.Encode([]rune(windows)))
		return string(data)
	}
	for name, file := range map[string]string{
		"UTF-8": everything, "BOM and CRLF": windows, "UTF-16LE": wide(binary.LittleEndian), "UTF-16BE": wide(binary.BigEndian),
		"a comment in Windows-1252": "# caf\xe9\n" + everything,
	} {
		c, err := load(t, file)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		want := &Config{
			ConfigDir: c.ConfigDir, DataDir: c.ConfigDir, Addr: "0.0.0.0:80", Auth: "access", AllowedHosts: []string{"lab.example", "other.example"},
			Model: "compatible/org/model", DatabaseURL: "postgres://db/glassbox", LogLevel: slog.LevelDebug, Stall: 90 * time.Second,
			FallbackModel: "llamacpp/small", BudgetUSD: 2.5, BudgetTokens: 100_000, Drain: 5 * time.Second, Hosting: defaultHosting, Agent: defaultAgent, Trace: defaultTrace,
			Weather:   Weather{BaseURL: "http://weather.example"},
			Local:     Local{Model: `C:\Zoë\small.gguf`, Server: "/bin/llama-server", ServerSource: "conda", Window: 4096, ThinkingBudget: 100},
			Providers: map[string]*Provider{"compatible": {BaseURL: "http://localhost:1234/v1"}},
		}
		for _, id := range providers.IDs() {
			want.Providers[id] = cmp.Or(want.Providers[id], &Provider{})
		}
		want.sources, want.vault = c.sources, c.vault
		if !reflect.DeepEqual(c, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, c, want)
		}
	}
}

func TestDefaultsAndTheEnvironment(t *testing.T) {
	c, err := load(t, "")
	if err != nil || c.Addr != "127.0.0.1:7667" || c.Auth != "token" || c.Retries != 3 || c.LogLevel != slog.LevelInfo {
		t.Fatalf("defaults: %+v, %v", c, err)
	}
	c, err = load(t, everything, "GLASSBOX_MODEL=local/x", "GLASSBOX_ALLOWED_HOSTS=a, b", "GLASSBOX_RETRIES=5", "GLASSBOX_AUTH=",
		"COMPATIBLE_BASE_URL=https://env.example", "ANTHROPIC_API_KEY= key\r\n", "HF_ENDPOINT=http://mirror.example")
	if err != nil {
		t.Fatal(err)
	}
	got := []any{c.Model, c.AllowedHosts, c.Retries, c.Auth, c.Providers["compatible"].BaseURL, c.Providers["anthropic"].Key, c.Local.HubURL}
	if want := []any{"local/x", []string{"a", "b"}, 5, "access", "https://env.example", "key", "http://mirror.example"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAMistakeNamesItsPlace(t *testing.T) {
	for file, want := range map[string]string{
		"\nmodl = 'a/b'\nzzz = 1":                          `line 2: "modl" is not a setting. The nearest is "model"`,
		"[locl]\n\nwindow = 512":                           `line 3: "locl.window" is not a setting. The nearest is "local.window"`,
		"[local]\nauth = 'none'":                           `line 2: "local.auth" is not a setting. Move auth above`,
		"colour_scheme = 1":                                `line 1: "colour_scheme" is not a setting. Remove it`,
		"[providers.anthropic]\napi_key = 'SECRET'":        `line 2: "providers.anthropic.api_key" is a secret`,
		"\r\n\r\nauth = 'password'":                        `line 3: "auth" must be one of token, none, access`,
		"retries = '3'":                                    `line 1: "retries" must be a whole number without quotes`,
		"retries = -1":                                     `line 1: "retries" must be a whole number from 0 to 10`,
		"\nlocal = { window = 1.5 }":                       `line 2: "local.window" must be a whole number`,
		"budget_usd = '$5'":                                `line 1: "budget_usd" must be a number without quotes`,
		"budget_usd = -1":                                  `line 1: "budget_usd" must be a number of dollars`,
		"budget_usd = nan":                                 `line 1: "budget_usd" must be a number of dollars`,
		"fallback_model = 'qwen'":                          `line 1: "fallback_model" must be provider/model`,
		"allowed_hosts = [1]":                              `line 1: "allowed_hosts" must be a list`,
		"allowed_hosts = ['https://a']":                    `line 1: "allowed_hosts" must hold whole host names`,
		"addr = '7667'":                                    `line 1: "addr" must be a host and a port`,
		"model = 'claude'":                                 `line 1: "model" must be provider/model`,
		"database_url = 'mysql://u:SECRET@h'":              `line 1: "database_url" must start with postgres://`,
		"weather.base_url = 'localhost:1'":                 `line 1: "weather.base_url" must be a web address`,
		"providers.llamacpp.base_url = 'http://:SECRET@h'": `line 1: "providers.llamacpp.base_url" must not hold a password`,
		"\nmodel = a/b":                                    `line 2, at "model": this is not valid TOML`,
		"auth = 'none'\nauth = 'none'":                     `line 2, at "auth"`,
		"[local]\nmodel = \"D:\\temp\\new.gguf\"":          `line 2: "local.model" has lost its backslashes`,
		"[mcp.a]\nargs = [\"--in=D:\\repo\"]":              `line 2: "mcp.a.args" has lost its backslashes`,
		"model = “a/b”":                                    `straight quotes`,
		`local.model = "C:\Users\me"`:                      `single quotes`,
	} {
		_, err := load(t, file)
		if !fault.Is(err, fault.BadRequest) || !strings.Contains(err.Error(), "config.toml, line") || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q:\ngot  %v\nwant %s", file, err, want)
		}
	}
	for file, want := range map[string]string{"\n[local]\nmodel = 'Zo\xeb.gguf'": "not in UTF-8: line 3", "retries = 1\n#\x00\r\x00\n\x00": "zero bytes"} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
	if _, err := load(t, "", "GLASSBOX_RETRIES=many"); err == nil || !strings.Contains(err.Error(), "GLASSBOX_RETRIES must be") {
		t.Errorf("got %v", err)
	}
}

func TestFolders(t *testing.T) {
	env := environment("HOME=/h", "APPDATA=/roaming", "LOCALAPPDATA=/local", "XDG_DATA_HOME=/data", "XDG_CONFIG_HOME=relative")
	for goos, want := range map[string]string{
		"linux":   "/h/.config/glassbox /data/glassbox",
		"darwin":  "/h/Library/Application Support/glassbox /h/Library/Application Support/glassbox",
		"windows": "/roaming/glassbox /local/glassbox",
	} {
		if config, data := folders(goos, env); filepath.ToSlash(config+" "+data) != want {
			t.Errorf("%s: got %s and %s", goos, config, data)
		}
	}

	home := filepath.Join(t.TempDir(), "new")
	if _, err := Load(environment("GLASSBOX_HOME=" + home)); err != nil {
		t.Fatal(err)
	}
	wantMode(t, home, 0o700)
	write(t, filepath.Join(home, "file"), "")
	for _, env := range []string{"", "GLASSBOX_HOME=" + filepath.Join(home, "file")} {
		if _, err := Load(environment(env)); err == nil || !strings.Contains(err.Error(), "Set GLASSBOX_HOME") {
			t.Errorf("%q: got %v", env, err)
		}
	}
}

// Token keeps nothing in memory, so goroutines race for the file just as processes do.
func TestEightAtOnceGetOneToken(t *testing.T) {
	for range 10 {
		c := &Config{DataDir: t.TempDir()}
		var tokens [8]string
		var wg sync.WaitGroup
		for i := range tokens {
			wg.Go(func() { tokens[i], _ = c.Token() })
		}
		wg.Wait()
		later, err := c.Token()
		files, _ := os.ReadDir(c.DataDir)
		if err != nil || len(later) < 26 || strings.Join(tokens[:], "") != strings.Repeat(later, 8) || len(files) != 1 {
			t.Fatalf("tokens %q, then %q, %v, files %v", tokens, later, err, files)
		}
		wantMode(t, filepath.Join(c.DataDir, "token"), 0o600)
	}
}

func TestAGivenOrEmptyToken(t *testing.T) {
	c, _ := load(t, "", "GLASSBOX_TOKEN=mine")
	if token, err := c.Token(); token != "mine" || err != nil {
		t.Errorf("got %q, %v", token, err)
	}
	c, _ = load(t, "")
	write(t, filepath.Join(c.DataDir, "token"), "\n")
	if token, err := c.Token(); err == nil {
		t.Errorf("an empty file gave the token %q", token)
	}
}

func TestStoredFiles(t *testing.T) {
	c, _ := load(t, everything)
	credential, choice := Credential{BaseURL: "https://a.example", Key: "k"}, Choice{Model: "local/x", LocalFile: "/x.gguf"}
	if c.SaveCredential("anthropic", credential) != nil || c.SaveChoice(choice) != nil {
		t.Fatal("not saved")
	}
	// These texts are a released format.
	for path, want := range map[string]string{
		"keys/anthropic.json": "{\n  \"version\": 1,\n  \"baseUrl\": \"https://a.example\",\n  \"key\": \"k\"\n}\n",
		"choice.json":         "{\n  \"version\": 1,\n  \"model\": \"local/x\",\n  \"localFile\": \"/x.gguf\"\n}\n",
		"config.toml":         everything,
	} {
		path = filepath.Join(c.DataDir, path)
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %s", path, got)
		}
		wantMode(t, path, 0o600)
	}
	if got, err := c.Credential("anthropic"); got != credential || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}

	write(t, c.choicePath(), `{"version":1,"model":`)
	if _, err := c.Choice(); !fault.Is(err, fault.UnreadableFile) || c.SaveChoice(choice) != nil {
		t.Errorf("a damaged file gave %v, or could not be replaced", err)
	}
	write(t, c.choicePath(), `{"version":2}`)
	if _, err := c.Choice(); !fault.Is(err, fault.Conflict) || c.SaveChoice(choice) == nil {
		t.Errorf("a newer file gave %v, or was replaced", err)
	}
}

func TestOpenSandboxsOwnNameForItsKeyIsRead(t *testing.T) {
	c, err := load(t, "", "OPEN_SANDBOX_API_KEY=theirs")
	if err != nil || c.Agent.OpenSandboxKey != "theirs" || !slices.Contains(c.SecretVariables(), "OPEN_SANDBOX_API_KEY") {
		t.Errorf("got %+v, %v", c, err)
	}
}
