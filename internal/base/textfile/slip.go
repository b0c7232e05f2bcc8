package textfile

import (
	"strings"
	"unicode"
)

// Slip names what an editor or a paste has done to a line of a TOML file that
// would not parse, and how to mend it. It is empty if it sees nothing.
func Slip(line string) string {
	key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
	unseen := func(r rune) bool { return r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)) }
	beforeText, _, _ := strings.Cut(strings.ReplaceAll(line, "'", `"`), `"`)
	switch {
	case strings.HasPrefix(key, `{\rtf`):
		return "This file is in Rich Text Format. Save it as plain text (in TextEdit, Format > Make Plain Text)."
	case strings.HasPrefix(key, "```"):
		return "Remove the lines of ``` that were copied with it."
	case strings.HasPrefix(key, "{") || strings.Contains(key, `":`):
		return `This looks like JSON. Write each field on a line of its own, as name = "text".`
	case strings.ContainsAny(beforeText, "“”‘’") || strings.HasSuffix(value, "”"):
		return `Use straight quotes ("), not curly ones.`
	case strings.ContainsFunc(beforeText, unseen) || strings.TrimRightFunc(line, unseen) != line:
		return "The line has a special space, as text copied from a web page may. Type its spaces again."
	case strings.Contains(value, `\`):
		return WindowsPath
	}
	return ""
}

// WindowsPath is the advice for backslashes in double quotes.
const WindowsPath = `Put a Windows path, or other text with a \, in single quotes, as in 'C:\models\small.gguf'.`
