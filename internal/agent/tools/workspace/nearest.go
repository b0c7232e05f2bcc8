package workspace

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/clip"
)

// notFound explains a failed edit, with the text that was most likely meant.
func notFound(plain, old, replacement string) error {
	const unmatchable = "\ufffd stands for bytes that are not UTF-8, which old_text cannot match. Use only the text before or after it"
	if strings.ContainsRune(old, '\ufffd') && !utf8.ValidString(plain) {
		return errors.New(unmatchable)
	}
	message := "old_text is not in the file."
	if len(looks(replacement)) > 8 && strings.Count(plain, replacement) == 1 && !strings.Contains(old, replacement) {
		message += fmt.Sprintf(" new_text is, at line %d, so the edit may have been made already.", lineAt(plain, strings.Index(plain, replacement)))
	}
	have, want := strings.Split(strings.TrimSuffix(plain, "\n"), "\n"), strings.Split(strings.Trim(old, "\n"), "\n")
	from, ok := nearest(have, want)
	if !ok {
		return errors.New(message + " Nothing like it is there either. Read the file again")
	}
	to := min(from+len(want), len(have))
	match, advice := strings.Join(have[from:to], "\n"), "Copy from it exactly"
	if difference := unseenDifference(match, old, "old_text", false); difference != "" {
		message += fmt.Sprintf(" It only looks the same: the file %s. In JSON, such a character is written like \\u00a0.", difference)
	} else if difference = unseenDifference(match, old, "old_text", true); difference != "" {
		message += fmt.Sprintf(" Only spaces, tabs or line breaks differ. The file %s.", difference)
	}
	if !utf8.ValidString(match) {
		match, advice = readable(match), unmatchable
	}
	if head := clip.Head(match, 4000); head != match {
		match = fmt.Sprintf("%s\n[Cut. Use read_file with offset=%d.]", head, from+1)
	}
	return fmt.Errorf("%s The nearest match starts at line %d. %s:\n%s", message, from+1, advice, match)
}

// nearest returns where in have the lines of want fit best. Each line that is
// in both, as far as it looks, votes for a start by its length. The longest
// wanted line also votes for the lines that resemble it.
func nearest(have, want []string) (int, bool) {
	places, longest, total := map[string][]int{}, 0, 0
	for i, line := range want[:min(len(want), 200)] {
		key := looks(line)
		places[key] = append(places[key], i)
		if total += len(key); len(key) > len(looks(want[longest])) {
			longest = i
		}
	}
	anchor := looks(want[longest])
	pairs := map[string]bool{}
	for i := range len(anchor) - 1 {
		pairs[anchor[i:i+2]] = true
	}
	votes := make([]float64, len(have))
	for i, line := range have {
		key := looks(line)
		for _, place := range places[key] {
			if i >= place {
				votes[i-place] += float64(len(key))
			}
		}
		if key != anchor && i >= longest {
			votes[i-longest] += likeness(key, anchor, pairs) * float64(len(anchor))
		}
	}
	best := 0
	for i, vote := range votes {
		if vote > votes[best] {
			best = i
		}
	}
	return best, votes[best] > float64(total)/5
}

// likeness is below 1. It grows with the share of the anchor's letter pairs
// that a line has, and a little with how few others it has.
func likeness(line, anchor string, pairs map[string]bool) float64 {
	shared := map[string]bool{}
	for i := range len(line) - 1 {
		if pair := line[i : i+2]; pairs[pair] {
			shared[pair] = true
		}
	}
	if len(shared) == 0 {
		return 0
	}
	n := float64(len(shared))
	return 0.6*n/float64(len(pairs)) + 0.39*n/float64(max(len(line), len(anchor)))
}
