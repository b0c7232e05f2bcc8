package redact

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"maps"

	"glassbox/internal/safety/redact/lexicon"
)

const (
	// Past maxGuessed marks, no guess is remembered, which leaves room for what is sure and what people ask for.
	maxGuessed = 4000
	maxMarks   = 8000
)

// Memory is what was caught, hidden or kept in one person's text. It holds no
// words, only keyed digests of them. The nil Memory is empty, and read-only.
type Memory struct {
	key []byte
	// Marks is what to store, and Changes the part of it that is new.
	Marks, Changes Marks
}

// Marks are by digest. A phrase's digest is that of its last word, keyed also by the digest of the words before.
type Marks map[string]Mark

// Mark is what is known of a phrase.
type Mark struct {
	// Kind is empty for a phrase that is not to be removed.
	Kind    Kind `json:"kind,omitempty"`
	Partial bool `json:"partial,omitempty"`
	Sure    bool `json:"sure,omitempty"`
	// Kept says that it is being studied, and Locked that a teacher hid it.
	Kept   bool `json:"kept,omitempty"`
	Locked bool `json:"locked,omitempty"`
	// More says that a longer phrase starts with it.
	More bool `json:"more,omitempty"`
}

// NewMemory takes a secret key that is this person's alone, and what was stored under it, if anything.
func NewMemory(key []byte, stored Marks) *Memory {
	m := &Memory{key: key, Marks: Marks{}, Changes: Marks{}}
	maps.Copy(m.Marks, stored)
	return m
}

func (m *Memory) digest(before, word string) string {
	mac := hmac.New(sha256.New, m.key)
	mac.Write([]byte(before + " " + word))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:9])
}

func (m *Memory) change(words []string, limit int, change func(*Mark)) {
	if len(words) > maxPhrase {
		return
	}
	digest := ""
	for i, word := range words {
		digest = m.digest(digest, word)
		old, known := m.Marks[digest]
		mark := old
		if i < len(words)-1 {
			mark.More = true
		} else {
			change(&mark)
		}
		if !known && len(m.Marks) >= limit {
			return
		} else if mark != old {
			m.Marks[digest], m.Changes[digest] = mark, mark
		}
	}
}

// Learn remembers what a redaction caught.
func (m *Memory) Learn(r Result) {
	for _, t := range r.learnt {
		m.catch(t)
	}
}

func (m *Memory) catch(t term) {
	limit := either(t.sure || !t.kind.keepable(), maxMarks, maxGuessed)
	m.change(t.words, limit, func(mark *Mark) {
		if mark.Kind == "" && !mark.Kept || t.sure && !mark.Sure && mark.Kind != Hidden {
			mark.Kind, mark.Partial, mark.Sure, mark.Kept = t.kind, t.partial, t.sure, false
		}
	})
}

// Hide remembers a phrase that someone asked to hide, and the names in a short one. What a teacher hid, only a teacher can keep.
func (m *Memory) Hide(phrase string, teacher bool) {
	words := wordsOf(phrase)
	m.change(words, maxMarks, func(mark *Mark) { mark.Kind, mark.Kept, mark.Locked = Hidden, false, mark.Locked || teacher })
	if len(words) < 2 || len(words) > 3 {
		return
	}
	for _, part := range nameParts(words, true) {
		if w := part.words[0]; given(w) || !ordinary(w) && !entry(w).Is(lexicon.Thing) {
			m.catch(part)
		}
	}
}

// Keep remembers that a name or school is being studied, or undoes Hide. A part
// of it that was also given as someone's own name stays caught. It reports whether the phrase is kept.
func (m *Memory) Keep(phrase string, teacher bool) (kept bool) {
	words := wordsOf(phrase)
	var was Mark
	m.change(words, maxMarks, func(mark *Mark) {
		if was = *mark; (mark.Kind == "" || mark.Kind.keepable() || mark.Kind == Hidden) && (teacher || !mark.Locked) {
			*mark, kept = Mark{Kept: true, Sure: mark.Sure, More: mark.More}, true
		}
	})
	if !kept {
		return false
	}
	for _, part := range nameParts(words, false) {
		m.change(part.words, maxMarks, func(mark *Mark) {
			if mark.Kind.keepable() && (was.Sure || was.Kind == Hidden || !mark.Sure) {
				*mark = Mark{Kept: true, More: mark.More}
			}
		})
	}
	return true
}

// ForTeacher gives a copy without what the learner chose to hide, which has no hold on a teacher's own words.
func (m *Memory) ForTeacher() *Memory {
	c := NewMemory(m.key, m.Marks)
	for digest, mark := range c.Marks {
		if mark.Kind == Hidden && !mark.Locked {
			c.Marks[digest] = Mark{More: mark.More}
		}
	}
	return c
}

// recall files the remembered phrases that stand in the texts, and returns those that were caught.
func (m *Memory) recall(texts []*text, into shared) (caught []term) {
	if m == nil || len(m.Marks) == 0 {
		return nil
	}
	file := func(words []string, mark Mark) {
		switch t := (term{words: words, kind: mark.Kind, partial: mark.Partial, sure: mark.Sure}); {
		case mark.Kept && mark.Sure:
			into.keep.add(words, &t)
		case mark.Kept:
			into.studying.add(words, &t)
		case mark.Kind == Hidden:
			into.hide.add(words, &t)
		case mark.Kind != "":
			caught = append(caught, t)
		}
	}
	digests := map[[2]string]string{}
	follow := func(words ...string) {
		for n, before := 0, ""; n < len(words) && (n == 0 || m.Marks[before].More); n++ {
			step := [2]string{before, words[n]}
			if before = digests[step]; before == "" {
				before = m.digest(step[0], step[1])
				digests[step] = before
				file(words[:n+1], m.Marks[before])
			}
		}
	}
	for _, t := range texts {
		words := t.words(0, len(t.tokens))
		for i := range words {
			follow(words[i:]...)
		}
		for i := range t.tokens {
			for _, piece := range t.joined(i) {
				follow(piece)
			}
		}
	}
	return caught
}
