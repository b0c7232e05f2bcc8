//go:build linux

package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestToolsStayInTheWorkspace(t *testing.T) {
	f := open(t, map[string]string{"data/token": "private\n", ".git/config": "private\n", "src/a": "a\n"})
	for name, target := range map[string]string{"out": "../outside.txt", "up": "..", "own": "data", "repo": ".git", "loop": "loop", "inside": f.abs("src/a")} {
		must(t, os.Symlink(target, f.abs(name)))
	}
	must(t, os.Link(f.abs("../outside.txt"), f.abs("hard")))
	must(t, unix.Mkfifo(f.abs("pipe"), 0o600))
	for name, reason := range map[string]string{
		"../outside.txt": "outside", f.abs("../outside.txt"): "outside", "out": "outside", "up/outside.txt": "outside", "~/x": "outside",
		"data/token": "Glassbox's own", "DATA/token": "Glassbox's own", "own/token": "Glassbox's own", "hard": "hard link", "pipe": "pipe", "loop": "loop", "src": "folder",
	} {
		f.refuses("read_file", args{"path": name}, reason)
		f.refuses("write_file", args{"path": name, "content": "x"}, reason)
	}
	for _, name := range []string{".git/config", ".GIT/config", "repo/hooks/pre-commit", "src/.git/config"} {
		f.refuses("write_file", args{"path": name, "content": "x"}, "git's own folder")
	}
	f.refuses("list_dir", args{"path": "up"}, "outside")
	f.gives("grep_search", args{"pattern": "private"}, "[No match. Ignored and binary files are not searched.]\n[Could not read 1: hard]")
	f.gives("read_file", args{"path": "inside"}, "a\n")
	f.holds("../outside.txt", "private\n")
}

func TestAnEditChangesOnlyItsText(t *testing.T) {
	const before, after = "# Le café est très apprécié à côté\nx = 1\ny = 2\n", "# Le café est très apprécié à côté\nx = 'é'\nz = 3\ny = 2\n"
	in := func(e encoding.Encoding) func(string) string {
		return func(s string) string { s, _ = e.NewEncoder().String(s); return s }
	}
	for name, save := range map[string]func(string) string{
		"CRLF": strings.NewReplacer("\n", "\r\n").Replace, "CR": strings.NewReplacer("\n", "\r").Replace, "mixed": strings.NewReplacer("2\n", "2\r\n").Replace,
		"BOM": in(unicode.UTF8BOM), "UTF-16": in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	} {
		f := open(t, map[string]string{name: save(before)})
		f.gives("read_file", args{"path": name}, before)
		f.run("edit_file", args{"path": name, "old_text": "1\ny", "new_text": "'é'\nz = 3\ny"})
		f.holds(name, save(after))
		f.run("write_file", args{"path": name, "content": before})
		f.holds(name, save(before))
	}
}

func TestAFileInAnotherEncodingKeepsItsBytes(t *testing.T) {
	const latin, japanese = "# caf\xe9, thé\r\nx = 1\r\n", "A = '\x83A'\n"
	large := strings.Repeat("filler filler filler\n", 60_000) + "caf\xe9\n"
	f := open(t, map[string]string{"a.md": latin, "b.txt": japanese, "large": large, "wide": "# Notes\nh\x00i\x00\r\x00\n\x00"})
	f.gives("read_file", args{"path": "a.md"}, "# caf\ufffd, thé\nx = 1\n"+NotUTF8)
	f.gives("read_file", args{"path": "large", "offset": 60_001}, "caf\ufffd\n"+NotUTF8)
	const note = "\n[Not in UTF-8, so only ASCII is found, and other letters show as \ufffd: "
	f.gives("grep_search", args{"pattern": "caf"}, "a.md:1:# caf\ufffd, thé\nlarge:60001:caf\ufffd"+note+"a.md, large]")
	f.gives("grep_search", args{"pattern": "café"}, "[No match. Ignored and binary files are not searched.]"+note+"a.md, b.txt, large]")
	f.gives("grep_search", args{"pattern": "x = "}, "a.md:2:x = 1")

	f.run("edit_file", args{"path": "a.md", "old_text": "thé\nx = 1", "new_text": "thé vert\nx = 2"})
	f.refuses("edit_file", args{"path": "a.md", "old_text": "2", "new_text": "à"}, "only ASCII can be added")
	f.refuses("write_file", args{"path": "a.md", "content": "# caf\ufffd\n"}, "would be lost")
	f.holds("a.md", "# caf\xe9, thé vert\r\nx = 2\r\n")
	f.refuses("edit_file", args{"path": "b.txt", "old_text": "A", "new_text": "B", "replace_all": true}, "middle of a character")
	f.refuses("edit_file", args{"path": "b.txt", "old_text": "A'", "new_text": "B'"}, "middle of a character")
	f.run("edit_file", args{"path": "b.txt", "old_text": "A =", "new_text": "B ="})
	f.run("edit_file", args{"path": "b.txt", "old_text": "'\n", "new_text": "';\n"})
	f.holds("b.txt", "B = '\x83A';\n")
	f.refuses("edit_file", args{"path": "a.md", "old_text": "caf\ufffd, thé", "new_text": "tea"}, "\": \ufffd stands for bytes")
	f.refuses("edit_file", args{"path": "a.md", "old_text": "# café, thé vert", "new_text": "tea"}, "before or after it:\n# caf\ufffd, thé vert")
	f.refuses("write_file", args{"path": "wide", "content": "x"}, "UTF-16 with no byte-order mark")
}

func TestAnASCIIFileThatNamesAnotherEncodingGetsNoUTF8(t *testing.T) {
	for _, c := range [][3]string{
		{"pom.xml", `<?xml version="1.0" encoding="ISO-8859-1"?>`, "ISO-8859-1"}, {"a.py", "# -*- coding: latin-1 -*-", "latin-1"},
		{"a.html", `<meta charset="windows-1252">`, "windows-1252"},
		{"a.py", "# coding: utf-8"}, {"converted.py", "# coding: latin-1 à"}, {"a.go", `// <meta charset="latin1">`},
	} {
		f := open(t, map[string]string{c[0]: c[1] + "\n@\n"})
		if edit := (args{"path": c[0], "old_text": "@", "new_text": "é"}); c[2] != "" {
			f.refuses("edit_file", edit, "it is in "+c[2])
		} else {
			f.run("edit_file", edit)
			f.holds(c[0], c[1]+"\né\n")
		}
	}
}

func TestAWriteKeepsAttributesAndLinks(t *testing.T) {
	f := open(t, map[string]string{"run": "1", "twin": "1", "locked": "1"})
	must(t, os.Chmod(f.abs("run"), 0o751))
	must(t, os.Chmod(f.abs("locked"), 0o444))
	must(t, os.Symlink("run", f.abs("link")))
	must(t, os.Link(f.abs("twin"), f.abs("other")))
	marked := unix.Setxattr(f.abs("run"), "user.note", []byte("kept"), 0) == nil
	reader, err := os.Open(f.abs("run"))
	must(t, err)
	defer reader.Close()
	for _, name := range []string{"link", "twin"} {
		f.run("edit_file", args{"path": name, "old_text": "1", "new_text": "2"})
	}
	f.holds("run", "2")
	f.holds("other", "2")
	f.refuses("write_file", args{"path": "locked", "content": "2"}, "read-only")
	seen := make([]byte, 4)
	if _, _ = reader.Read(seen); seen[0] != '1' {
		t.Error("the file was written in place, where a reader could find half of it")
	}
	if info, _ := os.Lstat(f.abs("run")); info.Mode() != fs.FileMode(0o751) {
		t.Errorf("the mode is %v", info.Mode())
	}
	if _, _ = unix.Getxattr(f.abs("run"), "user.note", seen); marked && string(seen) != "kept" {
		t.Error("an extended attribute was lost")
	}
}

func TestAFailedEditSaysWhatWasMeant(t *testing.T) {
	const source = "def total(items):\n\treturn sum(items)\n\ndef mean(items):\n\treturn total(items) / len(items)\n"
	f := open(t, map[string]string{"a.py": source})
	for old, reason := range map[string]string{
		"def mean(items):\n    return total(items) / len(items)": "Only spaces, tabs or line breaks differ. The file has U+0009 TAB where old_text has U+0020 SPACE, and lacks the U+0020 SPACE in old_text. The nearest match starts at line 4",
		"return sum(item_list)":                                  "exactly:\n\treturn sum(items)", "return": "at lines 2, 5", "zzzzzz": "Nothing like it", "": "empty",
	} {
		f.refuses("edit_file", args{"path": "a.py", "old_text": old, "new_text": "x"}, reason)
	}
	f.holds("a.py", source)
}

var readOn = regexp.MustCompile(`(\n\[Line \d+ is cut|\[Lines [^\]]*)\. Read on with offset=(\d+)(?:, column=(\d+))?\.\]$`)

func TestLongFilesAndLinesAreReadInParts(t *testing.T) {
	var rows strings.Builder
	for i := range 40_000 {
		fmt.Fprintf(&rows, "row %d of a file past the limit\n", i)
	}
	files := map[string]string{"rows": rows.String(), "line": "first\n" + strings.Repeat("лягушка", 9000) + "\nlast\n"}
	f := open(t, files)
	for name, want := range files {
		var whole strings.Builder
		for next := (args{"path": name}); ; {
			part := f.run("read_file", next)
			mark := readOn.FindStringSubmatch(part)
			if mark == nil {
				whole.WriteString(part)
				break
			}
			whole.WriteString(strings.TrimSuffix(part, mark[0]))
			next["offset"], _ = strconv.Atoi(mark[2])
			next["column"], _ = strconv.Atoi(mark[3])
		}
		if whole.String() != want {
			t.Errorf("%s came back as %d of %d bytes", name, whole.Len(), len(want))
		}
	}
	f.gives("grep_search", args{"pattern": "^row 39999 "}, "rows:40000:row 39999 of a file past the limit")
}

func TestASearchHonoursGitignore(t *testing.T) {
	files := map[string]string{".gitignore": "\ufeff*.log\r\n!keep.log\r\n/build/\r\n", "src/.gitignore": "gen\n", "binary": "frog\x00\x00\x01"}
	for _, name := range []string{"a.log", "keep.log", "build/a", "src/build/a", "src/gen/a"} {
		files[name] = "frog\n"
	}
	f := open(t, files)
	f.gives("grep_search", args{"pattern": "frog"}, "keep.log:1:frog\nsrc/build/a:1:frog")
	f.gives("grep_search", args{"pattern": "frog", "path": "build"}, "build/a:1:frog")
	f.refuses("grep_search", args{"pattern": "frog("}, "backslash")
}
