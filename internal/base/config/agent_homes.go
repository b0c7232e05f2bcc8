package config

import (
	"cmp"
	"path/filepath"
)

// AgentHomes are the folders under which other agents keep their sessions, by those agents' own variables. One that cannot be told is empty.
type AgentHomes struct{ Claude, Codex, Pi, Gemini, Opencode string }

// AgentHomesOf reads no file.
func AgentHomesOf(getenv func(string) string) AgentHomes {
	home := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
	under := func(variable, usual, within string) string {
		root := getenv(variable)
		if root == "" && home != "" {
			root = filepath.Join(home, usual)
		}
		if !filepath.IsAbs(root) {
			return ""
		}
		return filepath.Join(root, within)
	}
	return AgentHomes{
		Claude:   under("CLAUDE_CONFIG_DIR", ".claude", ""),
		Codex:    under("CODEX_HOME", ".codex", ""),
		Pi:       under("PI_CODING_AGENT_DIR", ".pi/agent", ""),
		Gemini:   under("GEMINI_CLI_HOME", "", ".gemini"),
		Opencode: under("XDG_DATA_HOME", ".local/share", "opencode"),
	}
}
