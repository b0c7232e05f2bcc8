package checkpoint

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"glassbox/internal/base/textfile"
)

// maxDiffed is the size of the largest file whose lines are compared.
const maxDiffed = 2 << 20

// Diff returns changes as a unified diff in UTF-8, with git's headers for modes and links.
// Of a binary, very large or ignored file, and of a folder that stands for its files, it gives only the name.
func (s *Store) Diff(changes []Change) (string, error) {
	var out strings.Builder
	for _, c := range changes {
		d := c.delta
		if c.Files > 0 {
			from, to := label("a/"+c.Path), label("b/"+c.Path)
			fmt.Fprintf(&out, "diff --git %s %s\nFiles %[1]s and %[2]s differ: %d in this folder\n", from, to, c.Files)
			continue
		}
		steps := []delta{d}
		if d.from.kind != d.to.kind && !d.from.leftOut() && !d.to.leftOut() {
			steps = []delta{{path: d.path, from: d.from}, {path: d.path, to: d.to}}
		}
		for _, step := range steps {
			if !step.from.isLeaf() && !step.to.isLeaf() {
				continue
			}
			// An ignored file may have held a secret that masking has never seen. A new one that runs by itself must be read.
			if err := s.writeDiff(&out, step, c.Ignored && (!c.Autorun || c.Kind != Added)); err != nil {
				return "", err
			}
		}
	}
	return out.String(), nil
}

func (s *Store) writeDiff(out *strings.Builder, d delta, ignored bool) error {
	from, to := label("a/"+d.path), label("b/"+d.path)
	fmt.Fprintf(out, "diff --git %s %s\n", from, to)
	switch {
	case d.from.leftOut() || d.to.leftOut():
		fmt.Fprintf(out, "Files %s and %s differ, and were not both recorded\n", from, to)
		return nil
	case d.from.kind == absent:
		fmt.Fprintf(out, "new file mode %s\n", d.to.gitMode())
		from = "/dev/null"
	case d.to.kind == absent:
		fmt.Fprintf(out, "deleted file mode %s\n", d.from.gitMode())
		to = "/dev/null"
	case d.from.mode != d.to.mode:
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", d.from.gitMode(), d.to.gitMode())
	}
	if d.from.hash == d.to.hash {
		return nil
	} else if ignored {
		fmt.Fprintf(out, "Files %s and %s differ, and are ignored by git\n", from, to)
		return nil
	}
	before, errBefore := s.data(d.from)
	after, errAfter := s.data(d.to)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return err
	}
	if max(len(before), len(after)) > maxDiffed {
		fmt.Fprintf(out, "Files %s and %s differ, and are too large to compare\n", from, to)
		return nil
	}
	oldText, oldOK := asText(before)
	newText, newOK := asText(after)
	if !oldOK || !newOK || oldText == newText && len(before)+len(after) > 0 {
		fmt.Fprintf(out, "Binary files %s and %s differ\n", from, to)
		return nil
	}
	out.WriteString(udiff.Unified(from, to, oldText, newText))
	return nil
}

// data returns a file's content or a link's target, and nothing for other entries.
func (s *Store) data(e entry) ([]byte, error) {
	if e.kind != file && e.kind != link {
		return nil, nil
	}
	return s.objects.get(e.hash)
}

func (e entry) gitMode() string {
	if e.kind == link {
		return "120000"
	}
	return fmt.Sprintf("100%03o", e.mode.Perm())
}

func label(name string) string {
	if quoted := strconv.Quote(name); quoted[1:len(quoted)-1] != name {
		return quoted
	}
	return name
}

// asText spells out each byte that is not UTF-8, as \xe9.
func asText(data []byte) (string, bool) {
	if textfile.UTF16(data) != nil {
		data = textfile.Raw(data)
	}
	if textfile.IsBinary(data) {
		return "", false
	}
	var text strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&text, `\x%02x`, data[0])
		} else {
			text.Write(data[:size])
		}
		data = data[size:]
	}
	return text.String(), true
}
