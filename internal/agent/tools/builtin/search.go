package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/core/session"
)

const (
	passageBytes  = 800
	shownPassages = 4
)

// passage is a stretch of a document that holds at least one term of the query.
type passage struct {
	file, text string
	line       int
	// length counts all terms; hits counts each of the query's, by its number.
	length int
	hits   map[int]int
	score  float64
}

// search ranks passages by BM25. It keeps no index: documents come and go with
// the branch, and one pass over them is quick.
func search(ctx context.Context, query string, documents []session.Card) (string, error) {
	if len(documents) == 0 {
		return "There are no documents to search. The user has not attached any.", nil
	}
	wanted := queryTerms(query)
	if len(wanted) == 0 {
		return "", errors.New("the query has no words or numbers. Call again with words to look for")
	}
	var (
		matches            []passage
		files              []string
		passages, allTerms float64
		passagesWith       = make([]float64, len(wanted))
	)
	for i, document := range documents {
		file := cmp.Or(document.Metadata.FileName, fmt.Sprintf("document %d", i+1))
		files = append(files, file)
		for rest, line := document.Content, 1; rest != ""; {
			if err := ctx.Err(); err != nil {
				return "", err
			}
			p := passage{file: file, text: rest[:passageEnd(rest)], line: line, hits: map[int]int{}}
			rest, line = rest[len(p.text):], line+strings.Count(p.text, "\n")
			for term := range terms(p.text) {
				p.length++
				if n, ok := wanted[term]; ok {
					p.hits[n]++
				}
			}
			passages, allTerms = passages+1, allTerms+float64(p.length)
			for n := range p.hits {
				passagesWith[n]++
			}
			if len(p.hits) > 0 {
				matches = append(matches, p)
			}
		}
	}
	if len(matches) == 0 {
		return fmt.Sprintf("No passage matches %.200q in %s. Try other words, in the document's language.", query, nameFiles(files)), nil
	}
	for i := range matches {
		matches[i].rank(passagesWith, passages, allTerms/passages)
	}
	slices.SortStableFunc(matches, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
	return present(matches), nil
}

// rank adds terms up in their own order, so that equal passages tie exactly.
func (p *passage) rank(passagesWith []float64, passages, meanLength float64) {
	const saturation, lengthWeight = 1.2, 0.75
	damping := saturation * (1 - lengthWeight + lengthWeight*float64(p.length)/meanLength)
	for n, with := range passagesWith {
		if hits := float64(p.hits[n]); hits > 0 {
			rarity := math.Log(1 + (passages-with+0.5)/(with+0.5))
			p.score += rarity * hits / (hits + damping)
		}
	}
}

// passageEnd prefers the end of a paragraph, then of a line, a sentence or a word.
func passageEnd(text string) int {
	if len(text) <= passageBytes {
		return len(text)
	}
	const shortest = passageBytes / 4
	for _, boundary := range []string{"\n\n", "\n", ". ", "。", "，", "、", " ", ","} {
		if i := strings.LastIndex(text[shortest:passageBytes], boundary); i >= 0 {
			return shortest + i + len(boundary)
		}
	}
	end := passageBytes
	for end > shortest && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

func present(matches []passage) string {
	var parts []string
	if len(matches) > shownPassages {
		parts = append(parts, fmt.Sprintf("The best %d of %d matching passages:", shownPassages, len(matches)))
	}
	for _, p := range matches[:min(len(matches), shownPassages)] {
		text := strings.TrimLeft(p.text, "\n")
		line := p.line + len(p.text) - len(text)
		parts = append(parts, fmt.Sprintf("[%s, line %d]\n%s", p.file, line, strings.TrimRightFunc(text, unicode.IsSpace)))
	}
	return strings.Join(parts, "\n\n")
}

func nameFiles(files []string) string {
	if len(files) > 10 {
		return fmt.Sprintf("the %d documents", len(files))
	}
	return strings.Join(files, ", ")
}
