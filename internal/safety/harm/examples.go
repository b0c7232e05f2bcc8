package harm

import (
	"embed"
	"slices"
	"strings"
)

//go:embed examples/*.txt
var exampleFiles embed.FS

// example is a labelled text. It is harmless unless its heading is a Kind.
type example struct{ heading, text string }

// kind gives none for a harmless one.
func (e example) kind() Kind {
	if slices.Contains(Kinds, Kind(e.heading)) {
		return Kind(e.heading)
	}
	return ""
}

func builtInExamples() (all []example) {
	files, _ := exampleFiles.ReadDir("examples") // embedded, so it cannot fail
	for _, file := range files {
		data, _ := exampleFiles.ReadFile("examples/" + file.Name())
		all = append(all, parseExamples(string(data))...)
	}
	return all
}

// parseExamples reads one from each line, under a [heading]. A # starts a comment.
func parseExamples(text string) (all []example) {
	var heading string
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			heading = strings.Trim(line, "[]")
		default:
			all = append(all, example{heading, line})
		}
	}
	return all
}

// passages cuts each harmless example as Screen would, since every part of it is harmless.
func passages(examples []example) (all []example) {
	for _, e := range examples {
		if e.kind() != "" {
			all = append(all, e)
			continue
		}
		before := -1
		for start, end := range Sentences(e.text) {
			all = append(all, example{e.heading, e.text[start:end]})
			if before >= 0 && end-before <= longestPair {
				all = append(all, example{e.heading, e.text[before:end]})
			}
			before = start
		}
	}
	return all
}
