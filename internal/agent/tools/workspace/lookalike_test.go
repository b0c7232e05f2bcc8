package workspace

import (
	"strings"
	"testing"
)

func TestAnInvisibleDifferenceIsNamed(t *testing.T) {
	for _, c := range []struct{ stored, typed, named string }{
		{"total\u00a0due", "total due", "has U+00A0 NO-BREAK SPACE where WHAT has U+0020 SPACE"},
		{"total due", "total\u202fdue", "has U+0020 SPACE where WHAT has U+202F NARROW NO-BREAK SPACE"},
		{"user\u200bname", "username", "has U+200B ZERO WIDTH SPACE, which WHAT lacks"},
		{"a\u00ad b", "a b", "has U+00AD SOFT HYPHEN, which WHAT lacks"},
		{"username", "user\u2060name", "lacks the U+2060 WORD JOINER in WHAT"},
		{"cafe\u0301s", "caf\u00e9s", "has U+0065 LATIN SMALL LETTER E + U+0301 COMBINING ACUTE ACCENT where WHAT has U+00E9 LATIN SMALL LETTER E WITH ACUTE"},
		{"it\u2019s 1\u20132", "it's 1-2", "has U+2019 RIGHT SINGLE QUOTATION MARK where WHAT has U+0027 APOSTROPHE, and has U+2013 EN DASH where WHAT has U+002D HYPHEN-MINUS"},
		{"s\u0441ore", "score", "has U+0441 CYRILLIC SMALL LETTER ES where WHAT has U+0063 LATIN SMALL LETTER C"},
		{"pro\ufb01le", "profile", "has U+FB01 LATIN SMALL LIGATURE FI where WHAT has U+0066 LATIN SMALL LETTER F"},
	} {
		named := func(what string) string { return strings.ReplaceAll(c.named, "WHAT", what) }
		f := open(t, map[string]string{"a.txt": "first é\nsay " + c.stored + " now\n", c.stored + "/b.txt": "b\n"})
		f.refuses("edit_file", args{"path": "a.txt", "old_text": "say " + c.typed, "new_text": "x"}, "the file "+named("old_text")+".")
		f.gives("grep_search", args{"pattern": c.typed}, "[No match. Ignored and binary files are not searched.]\n[a.txt:2 looks the same, but "+named("the pattern")+".]")
		if _, err := f.call("list_dir", args{"path": c.typed}); err != nil { // some disks do not tell the forms of é apart
			f.refuses("list_dir", args{"path": c.typed}, "which "+named("your path"))
			f.refuses("read_file", args{"path": c.typed + "/b.txt"}, "which "+named("your path"))
		}
	}
}

func TestAVisibleDifferenceIsNotCalledInvisible(t *testing.T) {
	f := open(t, map[string]string{"café.txt": "un café noir\n", "data/key.txt": "x\n"})
	f.put("notes.txt ", "x\n")
	f.refuses("read_file", args{"path": "notes.txt"}, `There is "notes.txt ", which has U+0020 SPACE, which your path lacks`)
	f.gives("grep_search", args{"pattern": "uncafé"}, "[No match. Ignored and binary files are not searched.]")
	for name, a := range map[string]args{
		"read_file": {"path": "cafe.txt"},
		"list_dir":  {"path": "da\u200bta"},
		"edit_file": {"path": "café.txt", "old_text": "un cafe noir", "new_text": "x"},
	} {
		if _, err := f.call(name, a); err == nil || strings.Contains(err.Error(), "U+") {
			t.Errorf("%s(%v): %v", name, a, err)
		}
	}
}
