package config

import (
	"cmp"
	"path/filepath"
)

// AgentHomes are the folders under which other agents keep their sessions and settings, by those agents' own variables. One that cannot be told is empty.
type AgentHomes struct{ Claude, Codex, Pi, Gemini, Opencode, OpencodeSettings string }

func homeOf(getenv func(string) string) string { return cmp.Or(getenv("HOME"), getenv("USERPROFILE")) }

// AgentHomesOf reads no file.
func AgentHomesOf(getenv func(string) string) AgentHomes {
	home := homeOf(getenv)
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

		OpencodeSettings: under("XDG_CONFIG_HOME", ".config", "opencode"),
	}
}
