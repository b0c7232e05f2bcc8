package tui

import (
	"slices"
	"strings"

	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/plain"
)

// promptRows gives the prompt files and skills, each as it is typed and with what it does.
func (m *model) promptRows() (rows [][2]string) {
	for _, p := range m.session.Prompts() {
		name := "/" + p.Name
		if slices.ContainsFunc(commands, func(c command) bool { return strings.EqualFold(c.name, name) }) {
			name = "/" + coder.PromptPrefix + p.Name
		}
		rows = append(rows, [2]string{name, plain.Line(strings.TrimPrefix(p.Takes+" · "+p.About, " · "), 120)})
	}
	return rows
}

// parse is the plain one, less the typos that are a prompt's name.
func (m *model) parse(text string) (c *command, args, typo string) {
	c, args, typo = parse(text)
	isCommand := func(c command) bool { return strings.EqualFold(c.name, strings.Fields(text)[0]) }
	if typo != "" && !slices.ContainsFunc(commands, isCommand) && m.session.CallsPrompt(text) {
		typo = ""
	}
	return c, args, typo
}

// listSources prints what the session has of the person's and the project's set-up.
func (m *model) listSources() {
	used, passed := coder.SourceLines(m.session.Sources())
	if len(used) > 0 {
		m.print(m.look.Facts("Loaded", used...))
	}
	if len(passed) > 0 {
		m.print(m.look.Facts("Found and passed over", passed...))
	}
}
