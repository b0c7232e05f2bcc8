package tape

import (
	"cmp"
	"slices"
	"strings"
)

// renames give what a recorded value is in this run.
type renames map[string]string

// learn pairs the values of two fields of one shape. A later pair overrules an earlier one.
func (r renames) learn(recorded, live *field) {
	if recorded.models || len(recorded.values) != len(live.values) {
		return
	}
	for i, was := range recorded.values {
		if was.kind == duration {
			continue
		}
		now := live.values[i].text
		r.set(was.text, now)
		switch {
		case was.kind == tempPath && strings.ContainsAny(was.text, `/\`):
			// A temporary folder also goes by its name alone, and in JSON its backslashes are doubled.
			if name := baseName(was.text); len(name) >= 6 && looksMadeUp(name) {
				r.set(name, baseName(now))
			}
			r.set(strings.ReplaceAll(was.text, `\`, `\\`), strings.ReplaceAll(now, `\`, `\\`))
		case was.kind == date && len(was.text) > 10 && len(now) > 10 && was.text[4] == '-' && now[4] == '-':
			r.set(was.text[:10], now[:10])
		}
	}
}

func (r renames) set(was, now string) {
	if was == now {
		delete(r, was)
	} else {
		r[was] = now
	}
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// apply replaces each recorded value that is not part of a longer word or number. Of two that start together, the longer wins.
func (r renames) apply(text string) string {
	type place struct {
		at  int
		was string
	}
	var places []place
	words := breakAtEscapes(text)
	for was := range r {
		for at := 0; ; at += len(was) {
			i := strings.Index(text[at:], was)
			if i < 0 {
				break
			}
			if at += i; !joined(words, at) && !joined(words, at+len(was)) {
				places = append(places, place{at, was})
			}
		}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(a.at-b.at, len(b.was)-len(a.was)) })
	var out strings.Builder
	done := 0
	for _, p := range places {
		if p.at >= done {
			out.WriteString(text[done:p.at] + r[p.was])
			done = p.at + len(p.was)
		}
	}
	return out.String() + text[done:]
}

// joined says whether a word or a number runs across this offset. The T between a date and its time joins nothing.
func joined(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	}
	digit := func(i int) bool { return i >= 0 && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	word := func(i int) bool { return digit(i) || 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z' }
	switch {
	case digit(at-1) && digit(at+1) && (text[at] == 'T' || text[at] == '.'):
		return text[at] == '.'
	case digit(at-2) && digit(at) && text[at-1] == '.':
		return true
	}
	return word(at-1) && word(at)
}
