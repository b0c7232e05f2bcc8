package agents

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
)

const (
	anthropicHost = "api.anthropic.com"
	anthropicURL  = "https://" + anthropicHost
	openAIURL     = "https://api.openai.com/v1"
	geminiURL     = "https://generativelanguage.googleapis.com"
)

// sdkVariables name a provider's base URL. The official SDK reads the first, and LangChain, LiteLLM and aider the second.
var sdkVariables = []struct {
	names    []string
	standard string
}{
	{[]string{"ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE"}, anthropicURL},
	{[]string{"OPENAI_BASE_URL", "OPENAI_API_BASE"}, openAIURL},
	{[]string{"GOOGLE_GEMINI_BASE_URL"}, geminiURL},
}

// planSDKs points any program through the variables that the SDKs read. A program that loads a .env file keeps
// what the environment has, so that file's addresses are the upstreams: its keys belong to them.
func planSDKs(l *Launch) error {
	var names []string
	for _, provider := range sdkVariables {
		names = append(names, provider.names...)
	}
	file := l.nearestDotenv()
	dotenv, err := readDotenv(file, names...)
	if err != nil {
		return err
	}
	paths, direct := map[string]string{}, false
	for _, provider := range sdkVariables {
		given := map[string]string{}
		shared := provider.standard
		for _, name := range slices.Backward(provider.names) {
			if given[name] = l.env.get(name); given[name] == "" && dotenv[name] != "" {
				given[name] = dotenv[name]
				l.Notes = append(l.Notes, fmt.Sprintf("%s is taken from %s.", name, file))
			}
			shared = cmp.Or(given[name], shared)
		}
		direct = direct || shared == anthropicURL
		for _, name := range provider.names {
			if paths[name], err = l.route(cmp.Or(given[name], shared), name); err != nil {
				return err
			}
		}
	}
	if l.env.on("GOOGLE_GENAI_USE_VERTEXAI") {
		l.bypass = append(l.bypass, "GOOGLE_GENAI_USE_VERTEXAI sends Google's SDK to Vertex AI, which is not recorded.")
	}
	l.noteClouds(l.env)
	l.point = func(p *pointed) error {
		for _, name := range names {
			p.env.set(name, p.proxyURL+paths[name])
		}
		p.env.suggest("LANGCHAIN_OPENAI_STREAM_CHUNK_TIMEOUT_S", "0")
		steadyClaude(&p.env, direct) // the program may start Claude Code, as its Agent SDK does
		return nil
	}
	return nil
}

// nearestDotenv looks where the dotenv libraries do: upwards from a script that the command names, and from the current folder.
func (l *Launch) nearestDotenv() string {
	dirs := upwards(l.dir)
	if at := slices.IndexFunc(l.command, func(word string) bool { return filepath.Ext(word) == ".py" && isFile(word) }); at >= 0 {
		if script, err := filepath.Abs(l.command[at]); err == nil {
			dirs = append(upwards(filepath.Dir(script)), dirs...)
		}
	}
	for _, dir := range dirs {
		if path := filepath.Join(dir, ".env"); isFile(path) {
			return path
		}
	}
	return ""
}
