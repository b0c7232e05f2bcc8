package regression

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/core/check"
)

// mostSearched bounds the search for a prompt file, in case the lab was started in a home folder.
const mostSearched = 20_000

var promptEndings = []string{".md", ".txt", ".prompt", ".markdown", ".mdx", ".xml"}

// findPrompt gives the file whose words are nearest to the instructions, if they are near at all. It may have been mended since they were sent.
func findPrompt(project, instructions string) (found string) {
	sent, best, seen := wordPairs(instructions), 0.5, 0
	if len(sent) == 0 {
		return ""
	}
	size := int64(len(instructions))
	walk(project, func(path string) bool {
		if seen++; !slices.Contains(promptEndings, strings.ToLower(filepath.Ext(path))) {
			return seen < mostSearched
		}
		if info, err := os.Stat(path); err == nil && info.Size() > size/3 && info.Size() < size*3+10 {
			text, _ := readPrompt(path) // what cannot be read has no words
			pairs, shared := wordPairs(text), 0
			for pair := range pairs {
				if sent[pair] {
					shared++
				}
			}
			if likeness := 2 * float64(shared) / float64(len(sent)+len(pairs)); likeness > best {
				found, best = path, likeness
			}
		}
		return seen < mostSearched && best < 1
	})
	return found
}

func wordPairs(text string) map[[2]string]bool {
	pairs, before := map[[2]string]bool{}, ""
	for _, word := range check.NewText(text).Words() {
		pairs[[2]string{before, word}], before = true, word
	}
	return pairs
}

// comparePrompt says what a test will send in place of the step's instructions.
func comparePrompt(text, sent string) string {
	if sameText(text, sent) {
		return "This file holds the instructions that were sent. The test reads it at every run."
	}
	return fmt.Sprintf("Against the instructions that were sent, this file adds %s and lacks %s. The test sends the file.",
		english.Plural(linesOnlyIn(text, sent), "line", ""), english.Plural(linesOnlyIn(sent, text), "line", ""))
}

func linesOnlyIn(text, other string) (n int) {
	known := map[string]bool{"": true}
	for line := range strings.Lines(other) {
		known[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(text) {
		if !known[strings.TrimSpace(line)] {
			n++
		}
	}
	return n
}
