package agents

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// piHosts serve pi's built-in providers in a format that can be recorded.
var piHosts = strings.Fields(`api.anthropic.com api.openai.com chatgpt.com generativelanguage.googleapis.com openrouter.ai opencode.ai
	api.individual.githubcopilot.com api.business.githubcopilot.com api.enterprise.githubcopilot.com ai-gateway.vercel.sh
	gateway.ai.cloudflare.com router.huggingface.co api.cerebras.ai api.deepseek.com api.fireworks.ai api.groq.com api.kimi.com api.meta.ai
	api.minimax.io api.mistral.ai api.moonshot.ai api.together.ai api.x.ai api.z.ai inference.baseten.co integrate.api.nvidia.com`)

// planPi loads an extension for this run alone, so pi keeps its own folder, with its logins and sessions.
func planPi(l *Launch) error {
	dir := cmp.Or(lastOption(l.args(), "--agent-dir"), l.env.get("PI_CODING_AGENT_DIR"), "~/.pi/agent")
	if rest, ok := strings.CutPrefix(dir, "~"); ok {
		dir = filepath.Join(l.home, rest)
	}
	var file struct {
		Providers map[string]struct {
			BaseURL string
			Models  []struct{ BaseURL string }
		}
	}
	if err := readSettings(filepath.Join(dir, "models.json"), looseJSON, &file); err != nil {
		return err
	}
	bases, moved := []string{l.env.get("AZURE_OPENAI_BASE_URL")}, map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(file.Providers)) {
		provider := file.Providers[name]
		bases, moved[name] = append(bases, provider.BaseURL), provider.BaseURL != ""
		for _, model := range provider.Models {
			bases, moved[name] = append(bases, model.BaseURL), moved[name] || model.BaseURL != ""
		}
	}
	for _, host := range piHosts {
		bases = append(bases, "https://"+host)
	}
	r := l.redirect(bases...)
	// At their own addresses, the one would keep the history at the provider and the other would use a WebSocket.
	for name, base := range map[string]string{"anthropic": anthropicURL, "openai-codex": chatGPTURL} {
		if !moved[name] {
			r.Providers[name], _ = l.route(base, "") // these are addresses
		}
	}
	l.point = func(p *pointed) error {
		path, err := p.write("glassbox.js", []byte(r.script(p.proxyURL)))
		p.command = slices.Insert(p.command, l.own+len(l.args()), "--extension", path)
		return err
	}
	return nil
}
