package runner

import (
	"regexp"
	"strings"
)

// lineHints explain syntax errors whose cause shows in the line and not in the message.
var lineHints = []hintRule{
	{JavaScript, regexp.MustCompile(`^\s*(def \w+\(.*|elif .*|for \w+ in .*|(if|while) [^(].*):\s*$`), "This line looks like Python, and the cell runs JavaScript, so none of it ran. Choose Python as the cell's language."},
	{JavaScript, regexp.MustCompile(`^\s*(import|export)\s`), "A cell has no modules, so none of the program ran. Leave out import and export, and write everything in this one cell."},
	{JavaScript, regexp.MustCompile(`^\s*#`), "A comment starts with // in JavaScript, not with #. None of the program ran."},
	{JavaScript, curlyQuote, curlyQuoteHint},
	{Python, regexp.MustCompile(`^\s*((let|const|var|function) \w|//)`), "This line looks like JavaScript, and the cell runs Python, so none of it ran. Choose JavaScript as the cell's language."},
	{Python, curlyQuote, curlyQuoteHint},
}

// curlyQuote matches one that comes before any straight quote or comment, inside which it would be harmless.
var curlyQuote = regexp.MustCompile("^[^\"'`/#]*[“”‘’]")

const curlyQuoteHint = `This line has curly quotes (“ ” or ‘ ’), as word processors and phones make them, so none of the program ran. Type straight ones in their place: " or '.`

func lineHint(req Request, f Failure) string {
	lines := strings.Split(req.Code, "\n")
	if f.Kind != FailSyntax || f.Line < 1 || f.Line > len(lines) {
		return ""
	}
	for _, rule := range lineHints {
		if rule.language == req.Language && rule.pattern.MatchString(lines[f.Line-1]) {
			return rule.text
		}
	}
	return ""
}
