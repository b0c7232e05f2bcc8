package agents

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/testkit/rig"
)

const at = "http://127.0.0.1:9"

// inHome makes a home that has the files, and moves to its folder "project".
func inHome(t *testing.T, files map[string]string) (home string) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	rig.Must(t, err)
	rig.Must(t, os.Mkdir(filepath.Join(home, "project"), 0o700))
	for name, text := range files {
		path := filepath.Join(home, name)
		rig.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		rig.Must(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "HOME", filepath.ToSlash(home))), 0o600))
	}
	t.Chdir(filepath.Join(home, "project"))
	return home
}

// told is all that the agent is given, where each address at the proxy is written as ">" and the address that it leads to.
func told(t *testing.T, l *Launch) string {
	cmd, cleanup, err := l.Command(at)
	rig.Must(t, err)
	text := strings.Join(slices.Concat([]string{strings.Join(cmd.Args, " ")}, cmd.Env), "\n") + "\n"
	var written []string
	for _, word := range slices.Concat(cmd.Args, cmd.Env) {
		if _, script, found := strings.Cut(word, ";base64,"); found {
			data, err := base64.StdEncoding.DecodeString(script)
			rig.Must(t, err)
			text += string(data)
		} else if strings.Contains(word, "glassbox-record-") {
			data, err := os.ReadFile(word)
			rig.Must(t, err)
			text, written = text+string(data), append(written, word)
		}
	}
	if cleanup(); slices.ContainsFunc(written, isFile) {
		t.Errorf("%v outlived the command", written)
	}
	for _, u := range l.Upstreams {
		for _, end := range []string{"/", `"`, "\n", "?"} {
			text = strings.ReplaceAll(text, at+u.Prefix+end, ">"+u.URL.String()+end)
		}
	}
	return text + l.WhyNoCalls() + strings.Join(l.Notes, "")
}

func TestPoint(t *testing.T) {
	const (
		gateway   = `{"env":{"ANTHROPIC_BASE_URL":"https://gw.example/a"}}`
		other     = `{"env":{"ANTHROPIC_BASE_URL":"https://other.example"}}`
		providers = "[model_providers.a]\nbase_url='https://a.example/v1'\n[model_providers.b]\nbase_url='http://b.example:81/v1?x=1'\n"
		chosen    = `{"security":{"auth":{"selectedType":"gemini-api-key"}}}`
	)
	type files = map[string]string
	for name, c := range map[string]struct {
		command, env string
		files        files
		// want lists, between bars, what the agent must be told, or after "!" must not be.
		want string
	}{
		"the SDKs' own addresses": {"python a.py", "", nil,
			"ANTHROPIC_BASE_URL=>https://api.anthropic.com\n|OPENAI_BASE_URL=>https://api.openai.com/v1\n|GOOGLE_GEMINI_BASE_URL=>https://generativelanguage.googleapis.com\n|from python a.py.|!NO_PROXY"},
		"the person's address":           {"./a", "OPENAI_BASE_URL=http://u:p@[::1]:8080/x%2Fy/v1", nil, "OPENAI_BASE_URL=>http://u:p@[::1]:8080/x%2Fy/v1\n|OPENAI_API_BASE=>http://u:p@[::1]:8080/x%2Fy/v1\n"},
		"LangChain's variable":           {"./a", "OPENAI_API_BASE=https://a.example/v1", nil, "OPENAI_BASE_URL=>https://a.example/v1\n"},
		"an address in .env":             {"./a", "", files{".env": "\ufeffKEY=1\r\nexport OPENAI_BASE_URL=\"https://a.example/v1\" # mine\r\n"}, "OPENAI_BASE_URL=>https://a.example/v1\n|is taken from|!KEY=1"},
		"a .env beside the script":       {"python sub/a.py", "", files{"project/sub/a.py": "", "project/sub/.env": "OPENAI_BASE_URL=https://a.example"}, "OPENAI_BASE_URL=>https://a.example\n"},
		"the environment over .env":      {"./a", "OPENAI_BASE_URL=https://b.example", files{"project/.env": "OPENAI_BASE_URL=https://a.example"}, "OPENAI_BASE_URL=>https://b.example\n|!a.example"},
		"a .env about other things":      {"./a", "", files{"project/.env": "not a setting at all"}, "OPENAI_BASE_URL=>https://api.openai.com/v1"},
		"an HTTP proxy":                  {"./a", "https_proxy=http://p no_proxy=.corp", nil, "NO_PROXY=.corp,127.0.0.1\n|no_proxy=.corp,127.0.0.1\n"},
		"Glassbox's secrets":             {"./a", "GLASSBOX_PASSPHRASE=s GLASSBOX_TOKEN=s GLASSBOX_DATABASE_URL=s OPENAI_API_KEY=theirs", nil, "!GLASSBOX_|OPENAI_API_KEY=theirs"},
		"env before the command":         {"env ANTHROPIC_BASE_URL=https://gw.example claude -c", "", nil, "claude -c\n|ANTHROPIC_BASE_URL=>https://gw.example\n|!=https://gw"},
		"an agent's name as an argument": {"grep claude", "", nil, "OPENAI_BASE_URL=>"},

		"Claude Code":               {"claude", "", nil, "claude\n|ANTHROPIC_BASE_URL=>https://api.anthropic.com\n|ENABLE_TOOL_SEARCH=true|HINT_HEADERS=1|!OPENAI"},
		"its own choices":           {"npx -y @anthropic-ai/claude-code@2", "ENABLE_TOOL_SEARCH=false", nil, "ENABLE_TOOL_SEARCH=false|from Claude Code"},
		"its gateway":               {"/opt/claude -c", "ANTHROPIC_BASE_URL=https://other.example", files{".claude/settings.json": gateway}, `claude --settings {"env":{"ANTHROPIC_BASE_URL":">https://gw.example/a"}} -c|!TOOL_SEARCH`},
		"its trusted project":       {"claude", "", files{".claude.json": `{"projects":{"HOME":{"hasTrustDialogAccepted":true}}}`, ".claude/settings.json": other, "project/.claude/settings.local.json": gateway}, ">https://gw.example/a|!other"},
		"its project left out":      {"claude --setting-sources user", "", files{"project/.claude/settings.json": gateway}, "!gw.example"},
		"its flag":                  {`claude --settings={"model":"m"} -p`, "", files{"project/.claude/settings.json": gateway}, `claude --settings {"env":{"ANTHROPIC_BASE_URL":">https://gw.example/a"},"model":"m"} -p`},
		"its flag's file":           {"claude --settings s.json", "", files{"project/s.json": `{"env":{"K":"v","ANTHROPIC_BASE_URL":"https://gw.example"}}`}, `settings.json` + "\n" + `|">https://gw.example","K":"v"`},
		"its cloud":                 {"claude", "", files{".claude/settings.json": `{"env":{"CLAUDE_CODE_USE_BEDROCK":1}}`}, "CLAUDE_CODE_USE_BEDROCK sends Claude Code to Amazon Bedrock"},
		"its exceptions to a proxy": {"claude", "", files{".claude/settings.json": `{"env":{"HTTPS_PROXY":"http://p","NO_PROXY":"a"}}`}, `"NO_PROXY":"a,127.0.0.1"`},

		"Codex":                     {"codex exec hi", "", nil, `codex -c openai_base_url=">https://api.openai.com/v1" exec hi`},
		"Codex through npm":         {"npm exec @openai/codex -- exec", "", nil, `@openai/codex -- -c openai_base_url`},
		"Codex on ChatGPT":          {"codex", "", files{".codex/auth.json": `{"OPENAI_API_KEY":null,"tokens":{}}`}, `">https://chatgpt.com/backend-api/codex"`},
		"a key over a login":        {"codex exec", "CODEX_API_KEY=k", files{".codex/auth.json": `{"auth_mode":"chatgpt"}`}, `">https://api.openai.com/v1"`},
		"a provider":                {"codex", "", files{".codex/config.toml": "model_provider='a'\n" + providers}, `model_providers.a.base_url=">https://a.example/v1"`},
		"a profile's table":         {"codex --profile p", "", files{".codex/config.toml": providers + "[profiles.p]\nmodel_provider='b'"}, `b.base_url=">http://b.example:81/v1?x=1"`},
		"an override":               {"codex exec -c model_provider=b hi", "", files{".codex/config.toml": "model_provider='a'\n" + providers}, `exec -c model_provider=b -c model_providers.b.base_url=|!a.example`},
		"a provider from elsewhere": {"codex -c model_provider=c", "", nil, "!base_url=|has no base_url"},
		"a local model":             {"codex --oss", "", nil, "CODEX_OSS_BASE_URL=>http://localhost:11434/v1\n"},

		"pi": {"node /lib/node_modules/@earendil-works/pi-coding-agent/dist/cli.js -p -- hi", "", nil,
			`-p --extension |.js -- hi|"anthropic":">https://api.anthropic.com"|"https://openrouter.ai":">https://openrouter.ai"`},
		"pi's models": {"pi", "", files{".pi/agent/models.json": `{"providers":{"anthropic":{"baseUrl":"https://GW.example:443/a"},"b":{"models":[{"baseUrl":"http://b:1/v1"}]}}}`},
			`"https://gw.example":">https://gw.example"|"http://b:1":">http://b:1"|!"anthropic":`},

		"opencode": {"opencode", "ANTHROPIC_API_KEY=k", files{".local/share/opencode/auth.json": `{"groq":{"type":"api"},"openai":{"type":"oauth"}}`},
			`"anthropic":{"options":{"baseURL":">https://api.anthropic.com/v1"}}|>https://api.groq.com/openai/v1|!"openai"|!"google"|login to openai`},
		"opencode's layers": {"opencode", `U=https://b.example OPENCODE_CONFIG_CONTENT={"model":"m"}`, files{
			".config/opencode/opencode.json": `{"provider":{"a":{"options":{"baseURL":"https://old.example"}},"b":{"options":{"baseURL":"{env:U}/v1"}}}}`,
			"project/opencode.jsonc":         `{"provider":{"a":{"options":{"baseURL":"https://a.example/v1",}}, /* b */ "b":{"name":"B"}}}`,
		}, `"model":"m"|>https://a.example/v1|>https://b.example/v1|!old`},
		"opencode's catalogue": {"opencode", "A=k B=k", files{".cache/opencode/models.json": `{"a":{"api":"https://a.example","env":["A"]},"c":{"api":"https://c.example","env":["C"]},
			"b":{"api":"https://b.example","env":["B"],"models":{"m":{"provider":{"api":"https://m.example"}}}}}`}, ">https://a.example|!b.example|!c.example|where its provider b is"},

		"Gemini CLI": {"gemini", "", files{".gemini/settings.json": chosen},
			"GOOGLE_GEMINI_BASE_URL=>https://generativelanguage.googleapis.com\n|CODE_ASSIST_ENDPOINT=>https://cloudcode-pa.googleapis.com\n|!NODE_OPTIONS"},
		"no login chosen": {"gemini", "NODE_OPTIONS=--a", nil, `NODE_OPTIONS=--a --import=|":">https://generativelanguage.googleapis.com"|!GOOGLE_GEMINI_BASE_URL=`},
		"a .env that it may distrust": {"gemini", "", files{".gemini/settings.json": chosen, "project/.env": "GOOGLE_GEMINI_BASE_URL=https://a.example"},
			`"https://a.example":">https://a.example"|":">https://generativelanguage|!GOOGLE_GEMINI_BASE_URL=`},
		"Vertex AI": {"gemini", "GOOGLE_GENAI_USE_VERTEXAI=true", nil, "Vertex AI, which is not recorded"},
	} {
		t.Run(name, func(t *testing.T) {
			l, err := Point(strings.Fields(c.command), append(strings.Fields(c.env), "HOME="+inHome(t, c.files)))
			rig.Must(t, err)
			text := told(t, l)
			for want := range strings.SplitSeq(c.want, "|") {
				part, absent := strings.CutPrefix(want, "!")
				rig.Holds(t, text, part, !absent)
			}
		})
	}
}

func TestItNeverGuessesWhereAKeyShouldGo(t *testing.T) {
	for name, c := range map[string]struct{ command, file, text, want string }{
		"an untrusted project": {"claude", "project/.claude/settings.json", `{"env":{"ANTHROPIC_BASE_URL":"https://a.example"}}`, "does not trust this folder"},
		"no scheme":            {"claude", ".claude/settings.json", `{"env":{"ANTHROPIC_BASE_URL":"secret@a.example"}}`, "ANTHROPIC_BASE_URL is no address"},
		"broken JSON":          {"pi", ".pi/agent/models.json", `{"secret":`, "models.json"},
		"broken TOML":          {"codex", ".codex/config.toml", "key = secret", "config.toml"},
		"a broken .env":        {"./a", "project/.env", "OPENAI_BASE_URL='secret", ".env"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Point([]string{c.command}, []string{"HOME=" + inHome(t, map[string]string{c.file: c.text})})
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %v, want an error with %q that quotes nothing", err, c.want)
			}
		})
	}
}
