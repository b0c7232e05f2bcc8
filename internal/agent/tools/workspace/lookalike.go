package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/runenames"

	"glassbox/internal/core/tool"
)

// twins are Cyrillic and Greek letters and signs, each followed by the ASCII that it cannot be told from.
const twins = "аaеeоoрpсcуyхxіiјjѕsАAВBЕEКKМMНHОOРPСCТTХXοoνvΑAΒBΕEΖZΗHΙIΚKΜMΝNΟOΡPΤTΥYΧX−-⁄/∕/ʼ'′'‘'’'‚'“\"”\"„\""

// looks is how a text appears: without what has no ink, and with each character in its plainest form.
func looks(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return -1
		case r <= unicode.MaxASCII:
			return r
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		case unicode.Is(unicode.Pd, r):
			return '-'
		}
		if _, after, ok := strings.Cut(twins, string(r)); ok {
			return rune(after[0])
		}
		return r
	}, norm.NFKC.String(text))
}

// glyphs splits a text into characters, each with its accents.
func glyphs(text string) (all []string) {
	for text != "" {
		n := norm.NFC.NextBoundaryInString(text, true)
		all, text = append(all, text[:n]), text[n:]
	}
	return all
}

// unseenDifference names the characters by which a part of have differs from want, if it looks the same. With
// spacing, ordinary spaces, tabs and line breaks count too. what is the name of want.
func unseenDifference(have, want, what string, spacing bool) string {
	at := strings.Index(looks(have), looks(want))
	if at < 0 || looks(want) == "" {
		return ""
	}
	a, b, start := glyphs(have), glyphs(want), 0
	for ; start < len(a) && (at > 0 || looks(a[start]) == ""); start++ {
		at -= len(looks(a[start]))
	}
	// The blanks before the first ink are compared as far back as want's go.
	for i := 0; start > 0 && looks(b[i]) == "" && looks(a[start-1]) == ""; i++ {
		start--
	}
	var found []string
	for a = a[start:]; len(b) > 0 && len(found) < 3; {
		var mine, theirs, said string
		if theirs = b[0]; len(a) > 0 {
			mine = a[0]
		}
		switch {
		case mine == theirs:
			a, b = a[1:], b[1:]
			continue
		case mine == "" || looks(theirs) == "" && looks(mine) != "":
			said, mine, b = fmt.Sprintf("lacks the %s in %s", named(theirs), what), "", b[1:]
		case looks(mine) == "" && (looks(theirs) != "" || !isSpace(mine) && isSpace(theirs)):
			said, theirs, a = fmt.Sprintf("has %s, which %s lacks", named(mine), what), "", a[1:]
		default:
			said, a, b = fmt.Sprintf("has %s where %s has %s", named(mine), what, named(theirs)), a[1:], b[1:]
			if looks(mine) != looks(theirs) { // a ligature, after which the two are out of step
				b = nil
			}
		}
		if (spacing || !isASCII(mine+theirs)) && !slices.Contains(found, said) {
			found = append(found, said)
		}
	}
	return strings.Join(found, ", and ")
}

func isSpace(glyph string) bool { return strings.TrimSpace(glyph) == "" }

func named(glyph string) string {
	var names []string
	for _, r := range glyph {
		name := runenames.Name(r)
		if i := strings.IndexRune("\t\n\r", r); i >= 0 {
			name = []string{"TAB", "LINE FEED", "CARRIAGE RETURN"}[i]
		}
		names = append(names, fmt.Sprintf("U+%04X %s", r, name))
	}
	return strings.Join(names[:min(len(names), 4)], " + ")
}

// pathTool is one whose "path" must exist. If it does not, the error names a path that only looks the same.
type pathTool struct {
	tool.Tool
	w *Workspace
}

func (t pathTool) Run(ctx context.Context, call tool.Call) (string, error) {
	text, err := t.Tool.Run(ctx, call)
	var args struct {
		Path string `json:"path"`
	}
	if errors.Is(err, fs.ErrNotExist) && json.Unmarshal(call.Args, &args) == nil {
		if hint := t.w.lookalike(args.Path); hint != "" {
			return text, fmt.Errorf("%w. %s", err, hint)
		}
	}
	return text, err
}

func (w *Workspace) lookalike(name string) string {
	holder, rel, err := w.locate(name)
	if err != nil {
		return ""
	}
	found := "."
	for part := range strings.SplitSeq(rel, "/") {
		if holder.Visit(path.Join(found, part), func(Entry) error { return nil }) == nil {
			found = path.Join(found, part)
			continue
		}
		dir, err := holder.enter(found, false)
		if err != nil {
			return ""
		}
		entries, _ := holder.listAll(dir, found, -1) // what cannot be listed has no lookalike
		dir.Close()
		i := slices.IndexFunc(entries, func(e Entry) bool { return looks(path.Base(e.Path)) == looks(part) })
		if i < 0 {
			return ""
		}
		found = entries[i].Path
	}
	// The slashes give a difference at either end some ink to stand beside.
	difference := unseenDifference("/"+found+"/", "/"+rel+"/", "your path", true)
	if difference == "" {
		return ""
	}
	return fmt.Sprintf("There is %+q, which %s", w.pathTo(holder, found), difference)
}
