//go:build agents

package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"glassbox/internal/testkit/double"
)

// agent is one way of running one agent. In its texts, GATEWAY stands for the double's own address.
type agent struct {
	name string
	// command is given the task as its last argument. Its program is under the folder that install.sh made.
	command string
	env     []string
	// files are under the home. The agent works in project.
	files map[string]string
	// host is where its calls must arrive, if not at GATEWAY.
	host string
	// tool reads a file, given args with the file's name in place of FILE.
	tool, args string
}

const (
	claude   = "node_modules/@anthropic-ai/claude-code-linux-*/claude --model " + double.ClaudeModel + " -p"
	codex    = "node_modules/.bin/codex exec --skip-git-repo-check -s danger-full-access -m " + double.GPTModel
	pi       = "node_modules/.bin/pi -p --model "
	opencode = "node_modules/opencode-linux-*[4]/bin/opencode run -m "
	gemini   = "node_modules/.bin/gemini --skip-trust -m " + double.GeminiModel + " -p"

	codexArgs = `text((await tools.exec_command({cmd: "cat FILE"})).output)`
	path      = `{"path":"FILE"}`
	filePath  = `{"file_path":"FILE"}`

	anthropicKey = "ANTHROPIC_API_KEY=" + double.Key
	openAIKey    = "OPENAI_API_KEY=" + double.Key
	geminiKey    = "GEMINI_API_KEY=" + double.Key
)

var programs = []agent{
	{name: "Claude Code", command: claude, env: []string{anthropicKey}, host: "api.anthropic.com", tool: "Read", args: filePath},
	{
		name: "Claude Code with a gateway in its settings", command: claude, tool: "Read", args: filePath,
		files: map[string]string{".claude/settings.json": `{"env":{"ANTHROPIC_BASE_URL":"GATEWAY","ANTHROPIC_AUTH_TOKEN":"` + double.Key + `"}}`},
	},
	{name: "Codex", command: codex, env: []string{"CODEX_API_KEY=" + double.Key}, host: "api.openai.com", tool: "exec", args: codexArgs},
	{
		name: "Codex logged in to ChatGPT", command: codex, host: "chatgpt.com", tool: "exec", args: codexArgs,
		files: map[string]string{".codex/auth.json": `{"auth_mode":"chatgpt","last_refresh":"` + time.Now().UTC().Format(time.RFC3339) + `","tokens":{"id_token":"` +
			chatGPTToken + `","access_token":"` + chatGPTToken + `","refresh_token":"dummy","account_id":"account-1"}}`},
	},
	{
		name: "Codex with a profile", command: codex + " -p work -c model_verbosity=low", env: []string{"WORK_KEY=" + double.Key}, tool: "exec", args: codexArgs,
		files: map[string]string{
			".codex/config.toml":      "[model_providers.work]\nname = 'Work'\nbase_url = 'GATEWAY/v1'\nenv_key = 'WORK_KEY'\n",
			".codex/work.config.toml": "model_provider = 'work'\n",
		},
	},
	{name: "pi", command: pi + "anthropic/" + double.ClaudeModel, env: []string{anthropicKey}, host: "api.anthropic.com", tool: "read", args: path},
	{name: "pi on OpenAI", command: pi + "openai/" + double.GPTModel, env: []string{openAIKey}, host: "api.openai.com", tool: "read", args: path},
	{name: "pi on Gemini", command: pi + "google/" + double.GeminiModel, env: []string{geminiKey}, host: "generativelanguage.googleapis.com", tool: "read", args: path},
	{
		name: "pi with a provider of its own", command: pi + "mine/" + double.ChatModel, tool: "read", args: path,
		files: map[string]string{".pi/agent/models.json": `{"providers":{"mine":{"baseUrl":"GATEWAY/v1","api":"openai-completions","apiKey":"` + double.Key +
			`","models":[{"id":"` + double.ChatModel + `"}]}}}`},
	},
	{name: "opencode", command: opencode + "anthropic/" + double.ClaudeModel, env: []string{anthropicKey}, host: "api.anthropic.com", tool: "read", args: `{"filePath":"FILE"}`},
	{
		name: "opencode with a provider of its own", command: opencode + "mine/" + double.ChatModel, env: []string{"MY_URL=GATEWAY"}, tool: "read", args: `{"filePath":"FILE"}`,
		files: map[string]string{".config/opencode/opencode.jsonc": `{"$schema":"https://opencode.ai/config.json", // mine
			"provider":{"mine":{"npm":"@ai-sdk/openai-compatible","models":{"` + double.ChatModel + `":{}},"options":{"apiKey":"` + double.Key + `","baseURL":"{env:MY_URL}/v1"},}}}`},
	},
	{name: "Gemini CLI", command: gemini, env: []string{geminiKey}, host: "generativelanguage.googleapis.com", tool: "read_file", args: filePath},
	{
		name: "Gemini CLI logged in to Google", command: gemini, host: "cloudcode-pa.googleapis.com", tool: "read_file", args: filePath,
		env: []string{"GOOGLE_GENAI_USE_GCA=true", "GOOGLE_CLOUD_ACCESS_TOKEN=" + double.Key},
	},
	{
		name: "Gemini CLI with a login chosen", command: gemini, env: []string{geminiKey, "GOOGLE_GEMINI_BASE_URL=GATEWAY"}, tool: "read_file", args: filePath,
		files: map[string]string{".gemini/settings.json": `{"security":{"auth":{"selectedType":"gemini-api-key"}}}`},
	},
}

func sdks() (all []agent) {
	for _, language := range []struct{ name, program, script string }{{"Python", "python/bin/python", "agent.py"}, {"Node", "node/bin/node", "agent.cjs"}} {
		for _, api := range []struct{ name, model, key, host string }{
			{"messages", double.ClaudeModel, anthropicKey, "api.anthropic.com"},
			{"chat", double.ChatModel, openAIKey, "api.openai.com"},
			{"responses", double.GPTModel, openAIKey, "api.openai.com"},
			{"gemini", double.GeminiModel, geminiKey, "generativelanguage.googleapis.com"},
		} {
			script, _ := os.ReadFile(filepath.Join("testdata", language.script)) // without it the agent prints no answer
			all = append(all, agent{
				name: language.name + " SDK " + api.name, command: strings.Join([]string{language.program, language.script, api.name, api.model}, " "),
				env: []string{api.key}, files: map[string]string{"project/" + language.script: string(script)}, host: api.host, tool: "read", args: path,
			})
		}
	}
	return all
}

func everyAgent() []agent { return slices.Concat(programs, sdks()) }
