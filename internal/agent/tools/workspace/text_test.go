package workspace

import (
	"bytes"
	"strings"
	"testing"
)

// FuzzEdit holds that any file which can be read is written back as it was, and
// that an edit puts its text in and leaves the bytes of the lines before it alone.
func FuzzEdit(f *testing.F) {
	for _, file := range []string{"a\r\nb\nc\r\n", "a\rb\rc", "\nb\r", "\ufeffa\r\r\nb", "\xff\xfea\x00\n\x00b\x00", "caf\xe9 au lait\nb\n", "a\x81\nb"} {
		f.Add([]byte(file), "b", "é\nx")
	}
	f.Fuzz(func(t *testing.T, data []byte, old, replacement string) {
		file, err := decode(data)
		if err != nil {
			return
		}
		if again, err := file.encode(file.body); !bytes.Equal(again, data) {
			t.Fatalf("%q was written back as %q, %v", data, again, err)
		}
		// A model's text is valid UTF-8, and what its lone "\r" means depends on the file.
		old, replacement = readable(old), readable(replacement)
		after, err := editArgs{OldText: old, NewText: replacement, ReplaceAll: true}.rewrite(&file)
		if err != nil || strings.Contains(old+replacement+withLF(file.body), "\r") {
			return
		}
		plain := withLF(file.body)
		if want := strings.ReplaceAll(plain, old, replacement); withLF(after) != want {
			t.Fatalf("%q became %q, want %q", file.body, after, want)
		}
		if before := strings.Join(lines(file.body)[:lineAt(plain, strings.Index(plain, old))-1], ""); !strings.HasPrefix(after, before) {
			t.Fatalf("%q became %q", file.body, after)
		}
		if _, err := file.encode(after); err != nil {
			t.Fatalf("%q was admitted and cannot be written: %v", after, err)
		}
	})
}
