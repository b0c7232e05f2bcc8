package secret

import (
	"slices"
	"strings"
)

const (
	// minValue is the length from which a value is masked wherever it stands as a word.
	minValue = 6
	// minFragment is the length from which a value, or a piece of a random one, is masked even inside a word.
	minFragment = 16
	// anchorEvery is close enough for each fragment to hold a whole anchor.
	anchorEvery = 8
	// maxValues bounds what a tree full of keys can make the index hold.
	maxValues = 20_000
)

// index finds known values in one pass over a text.
type index struct {
	// names has every name under which a value was met, the first one first.
	names map[string][]string
	// anchors are places in values, by a hash of the minValue bytes there. used says which hashes have any.
	anchors map[uint16][]anchor
	used    [1 << 16]bool
	led     []value
}

type anchor struct {
	text string
	at   int
	// pieces is set for a value whose fragments count.
	pieces bool
}

func hashAt(text string, at int) uint16 {
	s := text[at : at+minValue]
	n := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40
	return uint16(n * 0x9e3779b97f4a7c15 >> 48)
}

// add also takes the value as it reads without its escapes, and as a form sends it.
func (x *index) add(v value) {
	x.addForm(v)
	for _, form := range []string{unescape(v.text).text, strings.ReplaceAll(v.text, " ", "+")} {
		for line := range strings.Lines(form) {
			if line = strings.TrimSpace(line); line != v.text && (v.lead != "" && line != "" || len(line) >= minValue) {
				x.addForm(value{line, v.name, v.lead})
			}
		}
	}
}

func (x *index) addForm(v value) {
	if x.names == nil {
		x.names, x.anchors = map[string][]string{}, map[uint16][]anchor{}
	}
	if v.lead != "" {
		if !slices.Contains(x.led, v) && len(x.led) < maxValues/100 {
			x.led = append(x.led, v)
		}
		return
	}
	names := x.names[v.text]
	if len(v.text) < minValue || slices.Contains(names, v.name) || len(x.names) >= maxValues {
		return
	}
	if x.names[v.text] = append(names, v.name); names != nil {
		return
	}
	pieces := len(v.text) > minFragment && (looksRandom(v.text) || strings.ContainsRune(v.text, 0))
	for at := 0; at == 0 || pieces && at+minValue <= len(v.text); at += anchorEvery {
		// Keys of one issuer start alike, and a search must not try them all at each place.
		if h := hashAt(v.text, at); len(x.anchors[h]) < 50 || !pieces {
			x.used[h], x.anchors[h] = true, append(x.anchors[h], anchor{v.text, at, pieces})
		}
	}
}

// find gives whole values before fragments, so that a whole one gives its name to what they share.
func (x *index) find(text string) (found []Span) {
	var fragments []Span
	for i := 0; len(x.anchors) > 0 && i+minValue <= len(text); i++ {
		h := hashAt(text, i)
		if !x.used[h] {
			continue
		}
		end := i
		for _, a := range x.anchors[h] {
			from, to := a.match(text, i)
			switch s := (Span{from, to, x.names[a.text][0]}); {
			case to-from == len(a.text) && (to-from >= minFragment || standsAlone(text, from, to)):
				found, end = append(found, s), max(end, to-minValue)
			case a.pieces && to-from >= minFragment && entropy(text[from:to]) > 3 && !isPrefixOnly(text[from:to]):
				fragments, end = append(fragments, s), max(end, to-minValue)
			}
		}
		i = end
	}
	for _, v := range x.led {
		for at := range indexes(text, v.text) {
			before := strings.TrimRight(text[max(0, at-len(v.lead)-12):at], " \t\"'=:>")
			if to := at + len(v.text); strings.HasSuffix(before, v.lead) && standsAlone(text, at, to) && !strings.HasPrefix(text[to:], ".") && !strings.HasPrefix(text[to:], "(") {
				found = append(found, Span{at, to, v.name})
			}
		}
	}
	return append(found, fragments...)
}

// isPrefixOnly reports a piece that is all words, such as an issuer's prefix.
func isPrefixOnly(piece string) bool {
	return len(words(piece)) > 1 && countDigits(piece) == 0 && strings.ToLower(piece) == piece
}

// match grows the likeness of the value and the text both ways from the anchor, which lies at that offset.
func (a anchor) match(text string, at int) (from, to int) {
	start := at - a.at
	for to = at; to < len(text) && to-start < len(a.text) && text[to] == a.text[to-start]; to++ {
	}
	for from = at; from > max(start, 0) && text[from-1] == a.text[from-1-start]; from-- {
	}
	return from, to
}

// standsAlone reports whether text[from:to] is no part of a longer word or number.
// A value of letters and digits both is no word, and counts anywhere, as in mysql -pVALUE.
func standsAlone(text string, from, to int) bool {
	if n := countDigits(text[from:to]); n > 0 && n < to-from && to-from >= 8 {
		return true
	}
	return (from == 0 || !isAlnum(text[from-1]) || !isAlnum(text[from])) && (to == len(text) || !isAlnum(text[to]) || !isAlnum(text[to-1]))
}

// search finds the known values and the keys of any shape in a text, in order. It learns the keys, so that
// they are known again where they are cut short or stand without the name that gave them away.
// A Censor is not literal: only whole escapes are safe to replace in JSON, and it learns passwords from the text itself.
func (x *index) search(text string, literal bool) []Span {
	v := unescape(text)
	keys := shapes(v.text)
	for _, key := range privateKeys(v.text) {
		keys = append(keys, key.lines...)
	}
	for _, key := range keys {
		if found := v.text[key.From:key.To]; len(found) >= minFragment && looksRandom(found) && x.names[found] == nil {
			x.addForm(value{text: strings.Clone(found), name: key.Name})
		}
	}
	if !literal {
		for _, s := range assigned(v.text) {
			if keys = append(keys, s); isDistinct(v.text[s.From:s.To]) {
				x.addForm(value{text: strings.Clone(v.text[s.From:s.To]), name: s.Name})
			}
		}
	}
	found := v.locate(append(x.find(v.text), keys...))
	if literal && v.escapes != nil {
		found = append(x.find(text), found...)
	}
	if found = merge(found); literal {
		found = merge(append(found, x.altered(text, found)...))
	}
	return found
}

// altered finds what follows a secret's name and an equals sign, starts as its value does, and is not among
// the found: a value that was cut short, or escaped in an unknown way. It takes all up to the next space.
func (x *index) altered(text string, found []Span) (more []Span) {
	done := 0
	for at := range indexes(text, "=") {
		from := len(text) - len(strings.TrimLeft(text[at+1:], `"'`))
		for len(found) > 0 && found[0].To <= from {
			found = found[1:]
		}
		if from < done || from+minValue > len(text) || len(found) > 0 && found[0].From <= from {
			continue
		}
		for _, a := range x.anchors[hashAt(text, from)] {
			// A value that starts with a word may start as an example or a line of code does.
			_, same := a.match(text, from)
			if a.at != 0 || same-from < minValue || plainlyOrdinary("", text[from:same]) {
				continue
			}
			if i := slices.IndexFunc(x.names[a.text], func(name string) bool { return strings.HasSuffix(text[:at], name) }); i >= 0 {
				for done = same; done < len(text) && text[done] > ' '; done++ {
				}
				more = append(more, Span{from, done, x.names[a.text][i]})
				break
			}
		}
	}
	return more
}
