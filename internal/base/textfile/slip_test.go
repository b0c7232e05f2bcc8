package textfile

import (
	"strings"
	"testing"
)

func TestASlipIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		`{\rtf1\ansi`: "Rich Text", "```toml": "Remove the lines", `{"mcpServers": {`: "JSON", `  "command": "npx",`: "JSON",
		"a = “b”": "straight", `a = "b”`: "straight", "a = [‘b’]": "straight", `a = "C:\models"`: "single quotes",
		"a =\u00a0\"b\"": "special space", "\u200ba = 1": "special space", "a = \"b\"\u00a0": "special space",
		"a = \"it’s\u00a0here": "", "a = b": "",
	} {
		if got := Slip(line); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("Slip(%q) = %q, want %q", line, got, want)
		}
	}
}
