package acp

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"glassbox/internal/testkit/rig"
)

func TestHunksTurnTheOldTextIntoTheNew(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []string{"-- a/x", "++ b/y", "@@ -1 +1 @@", `\ no`, "[cut]", ""}
	for range 300 {
		var old, changed []string
		for i := range random.IntN(40) {
			line := fmt.Sprint("line ", i, ".")
			old, changed = append(old, line), append(changed, line)
			if side := []*[]string{&old, &changed}[random.IntN(2)]; random.IntN(8) == 0 {
				*side = append(*side, odd[random.IntN(len(odd))])
			}
		}
		text := func(lines []string) string { return strings.Join(lines, "\n") + strings.Repeat("\n", random.IntN(2)) }
		before, after := text(old), text(changed)
		hunks, whole := hunksOf(udiff.Unified("a/f", `"b/f\u00e9"`, before, after))
		rig.Equal(t, whole, true)
		for _, h := range hunks {
			rig.Equal(t, h.path, "fé")
			before = strings.Replace(before, h.before, h.after, 1)
		}
		rig.Equal(t, before, after)
	}
}

func TestADiffThatWasCutIsShownAsText(t *testing.T) {
	content, _ := (&thread{}).changes("--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n-a\n+b\n[The diff is cut here.]\n")
	rig.Holds(t, content[0].Content.Content.Text.Text, "+b\n[The diff is cut here.]", true)
}

func TestOthersWordsStayWords(t *testing.T) {
	rig.Equal(t, quoted("![x](http://a) <img> __init__.py snake_case\x1b\n# b"), `> !\[x](http://a) \<img> \_\_init\_\_.py snake_case\\x1b  `+"\n"+`> \# b`)
}

func TestAFileIsNamedHoweverTheEditorSpellsIt(t *testing.T) {
	editor := &thread{dir: filepath.FromSlash("/work")}
	for uri, want := range map[string][2]string{
		"file:///work/my%20notes.md":            {"my notes.md", "my notes.md"},
		"file:///work/100% c#.txt":              {"100% c#.txt", "100% c#.txt"},
		"file://localhost/work/a/b.go#L3:9":     {"a/b.go#L3:9", "a/b.go"},
		"file:///work/b.go?symbol=Main#L10-L12": {"b.go#L10-L12", "b.go"},
		"file:///workshop/b.go":                 {"/workshop/b.go", "/workshop/b.go"},
		"https://example.com/page":              {"https://example.com/page", ""},
	} {
		name, file := editor.nameOf(uri)
		rig.Equal(t, [2]string{name, file}, want)
	}
}
