package acp

import (
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/tui/plain"
)

// Editors draw all text as Markdown, so that of a file, a command or a provider must be kept from becoming a link or a picture.

var (
	markup    = lazy.Regexp("[\\\\`*<\\[|~&#]|\\b_+|_+\\b")
	backticks = lazy.Regexp("`{3,}")
)

func escaped(text string) string {
	return markup().ReplaceAllStringFunc(plain.Visible(text), func(run string) string { return strings.Repeat(`\`+run[:1], len(run)) })
}

// quoted sets Glassbox's words apart from the model's.
func quoted(text string) string {
	return "> " + strings.ReplaceAll(escaped(strings.TrimSpace(text)), "\n", "  \n> ")
}

// fenced shows a text letter for letter.
func fenced(language, text string) string {
	fence := "```"
	for _, run := range backticks().FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + language + "\n" + strings.TrimSuffix(plain.Visible(text), "\n") + "\n" + fence
}

// listed is a titled list of names and what they stand for.
func listed(title string, rows [][2]string) string {
	var list strings.Builder
	list.WriteString("**" + escaped(title) + "**\n")
	for _, row := range rows {
		list.WriteString("\n- " + strings.ReplaceAll(escaped(strings.TrimSuffix(row[0]+": "+row[1], ": ")), "\n", " "))
	}
	return list.String()
}
