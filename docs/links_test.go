// Package docs checks the manual.
package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	code      = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link      = regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)\s]+))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	namedSpot = regexp.MustCompile(`<a id="(.*?)">`)
	notInSlug = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors names a page's headings as GitHub does, and the places that it names itself.
func anchors(page string) (all []string) {
	for _, m := range heading.FindAllStringSubmatch(page, -1) {
		all = append(all, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	for _, m := range namedSpot.FindAllStringSubmatch(page, -1) {
		all = append(all, m[1])
	}
	return all
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("*.md") // the patterns are well formed
	below, _ := filepath.Glob("*/*.md")
	top, _ := filepath.Glob("../*.md")
	checked := 0
	for _, page := range slices.Concat(pages, below, top) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			target, anchor := page, m[2]
			if checked++; m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is not there", page, target)
			} else if content, _ := os.ReadFile(target); anchor != "" && !slices.Contains(anchors(string(content)), anchor) {
				t.Errorf("%s links to #%s, which %s lacks", page, anchor, target)
			}
		}
	}
	if checked == 0 {
		t.Error("no link was found")
	}
}
