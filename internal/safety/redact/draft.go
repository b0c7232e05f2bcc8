package redact

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// span is a range of bytes to remove.
type span struct {
	from, to int
	kind     Kind
	sure     bool
}

// draft is a field with the removals made so far.
type draft struct {
	field    Field
	findings []Finding
	text     *text // as it stands
}

// remove applies spans of the folded text, or hides the whole field if there
// are any and whole is set. It reports whether the text changed.
func (d *draft) remove(spans []span, whole bool) bool {
	var all []span
	for _, s := range spans {
		if s.from, s.to = d.given(int(d.text.origin[s.from])), d.given(int(d.text.origin[s.to])); s.from < s.to {
			all = append(all, s)
		}
	}
	if len(all) == 0 {
		return false
	}
	if whole {
		all, d.findings = []span{{to: len(d.field.Text), kind: Hidden}}, nil
	}
	for _, f := range d.findings {
		all = append(all, span{f.Start, f.End, f.Kind, !f.Guessed})
	}
	var out strings.Builder
	d.findings = nil
	done := 0
	for _, s := range merge(all) {
		out.WriteString(d.field.Text[done:s.from])
		d.findings = append(d.findings, Finding{
			Field: d.field.Name, Kind: s.kind, Text: d.field.Text[s.from:s.to],
			Start: s.from, End: s.to, At: out.Len(), Keepable: s.kind.keepable(), Guessed: s.kind.keepable() && !s.sure,
		})
		out.WriteString(s.kind.Placeholder())
		done = s.to
	}
	out.WriteString(d.field.Text[done:])
	if out.String() == d.text.source {
		return false
	}
	d.text = newText(out.String(), d.field.Role)
	return true
}

// given turns an offset in the current text into one in the field as given.
func (d *draft) given(offset int) int {
	n := sort.Search(len(d.findings), func(i int) bool { return d.findings[i].At >= offset })
	if n == 0 {
		return offset
	}
	f := d.findings[n-1]
	return f.End + offset - f.At - len(f.Kind.Placeholder())
}

// merge sorts spans and joins those that overlap.
func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var merged []span
	for _, s := range spans {
		if len(merged) == 0 || s.from >= merged[len(merged)-1].to {
			merged = append(merged, s)
			continue
		}
		last := &merged[len(merged)-1]
		last.to, last.sure = max(last.to, s.to), last.sure || s.sure
		if slices.Index(kinds, s.kind) < slices.Index(kinds, last.kind) {
			last.kind = s.kind
		}
	}
	return merged
}
