package secret

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"glassbox/internal/base/lazy"
)

const (
	placeholderStart = "[secret:"
	tagSize          = 8
)

var (
	placeholder = lazy.Regexp(`\[secret:([\w.-]+):([0-9a-f]{8})\]`)
	// remnant is either end of a placeholder that an edit has cut in two.
	remnant = lazy.Regexp(`\[secret:|:[0-9a-f]{8}\]`)
	// keyStart is the start of a key whose rest may be yet to come.
	keyStart = lazy.Regexp(`(?:\b(?:sk-|[sr]k_|gh[pousr]_|github_pat_|glpat-|xox.-|hf_|gsk_|xai-|AIza|A[KS]IA|eyJ)[\w.-]*|://[^\s:/@]*:[^\s/@]*[^\s/@\d][^\s/@]*)$`)
)

// Masker puts placeholders, such as [secret:DB_PASSWORD:3f9a1c2e], in the place of a Set's secrets.
// A text keeps its number of lines, and masking it again changes nothing. A nil Masker masks nothing.
type Masker struct {
	set      *Set
	revealed []string
}

// Masker lets through the values that revealed names, each as NAME or NAME:TAG, with spaces between. A nil Set gives nil.
func (s *Set) Masker(revealed string) *Masker {
	if s == nil {
		return nil
	}
	return &Masker{s, strings.Fields(revealed)}
}

type maskerKey struct{}

// With gives the Masker to whatever cuts or pages a text on the context's behalf, which must mask it first.
func With(ctx context.Context, m *Masker) context.Context {
	return context.WithValue(ctx, maskerKey{}, m)
}

// From returns the context's Masker, or nil.
func From(ctx context.Context) *Masker {
	m, _ := ctx.Value(maskerKey{}).(*Masker)
	return m
}

// Refresh looks for secret files anew. It comes between a program's run and the masking of its output.
func (m *Masker) Refresh() {
	if m != nil {
		m.set.mu.Lock()
		defer m.set.mu.Unlock()
		m.set.refreshLocked(true)
	}
}

// Prepare comes before a call with those arguments. It reads the secret files that have changed, or that they name.
func (m *Masker) Prepare(args string) {
	if m != nil {
		m.set.mention(args)
	}
}

// File masks the text of a file. If that is a secret one, its values are known from then on.
func (m *Masker) File(name, text string) string {
	masked, _ := m.Editable(name, text)
	return masked
}

// Mask masks a whole text.
func (m *Masker) Mask(text string) string { return m.Part(text, 0, len(text)) }

// Part masks text[from:to], which it judges with what is around it. A secret that either end cuts gets its whole placeholder.
func (m *Masker) Part(text string, from, to int) string { return m.replace(text, from, to, nil) }

// Fit calls show, which masks about as many bytes of a text as it is given room for, with less
// room until its placeholders fit too. A short note about a cut may come on top.
func Fit(room int, show func(room int) string) string {
	const note = 300
	text := show(room)
	for less := room; len(text) > room+note && less > note; text = show(less) {
		less = less * room / len(text)
	}
	return text
}

func (m *Masker) replace(text string, from, to int, note func(placeholder, real string)) string {
	if m == nil || from == to {
		return text[from:to]
	}
	start := max(0, from-Reach)
	text, from, to = text[start:min(len(text), to+Reach)], from-start, to-start
	var standing [][]int
	if strings.Contains(text, placeholderStart) {
		standing = placeholder().FindAllStringIndex(text, -1)
	}
	var out strings.Builder
	done := from
	for _, s := range m.set.find(text) {
		real := text[s.From:s.To]
		tag := m.set.digest(real)[:tagSize]
		next := sort.Search(len(standing), func(i int) bool { return standing[i][1] > s.From })
		if s.To <= from || s.From >= to || next < len(standing) && standing[next][0] < s.To || m.reveals(s.Name, tag, real) {
			continue
		}
		made := placeholderStart + s.Name + ":" + tag + "]"
		out.WriteString(text[done:max(done, s.From)])
		out.WriteString(made)
		if done = min(s.To, to); note != nil {
			note(made, real)
		}
	}
	if out.Len() == 0 {
		return text[from:to]
	}
	return out.String() + text[done:to]
}

func (m *Masker) reveals(name, tag, real string) bool {
	if len(m.revealed) == 0 {
		return false
	}
	m.set.mu.Lock()
	defer m.set.mu.Unlock()
	return slices.ContainsFunc(m.revealed, func(r string) bool {
		return r == name || r == name+":"+tag || slices.Contains(m.set.index.names[real], r)
	})
}

// Unfinished is how many bytes at the end of a running program's output could be the start of a secret.
func (m *Masker) Unfinished(output string) (n int) {
	if m == nil {
		return 0
	}
	line := output[max(strings.LastIndexByte(output, '\n')+1, len(output)-maxKey):]
	if line == "" {
		return 0
	}
	n = len(keyStart().FindString(line))
	m.set.mu.Lock()
	defer m.set.mu.Unlock()
	for known := range m.set.index.names {
		for size := min(len(known)-1, len(line)); size > max(n, 1); size-- {
			if strings.HasSuffix(line, known[:size]) {
				n = size
			}
		}
	}
	return n
}

// Editable masks the text of a file, and gives the way back. restore takes a changed version of the masked text and
// puts the real values in. It refuses one in which a placeholder would reach the file, or a value a place where it was not.
func (m *Masker) Editable(name, text string) (masked string, restore func(changed string) (string, error)) {
	if m == nil {
		return text, func(changed string) (string, error) { return changed, nil }
	}
	if values := valuesOf(name, text[:min(len(text), MaxFile)]); values != nil {
		m.set.mu.Lock()
		if m.set.tree.folders == nil {
			m.set.refreshLocked(true)
		}
		m.set.learnLocked(values)
		m.set.mu.Unlock()
	}
	reals := map[string]string{}
	masked = m.replace(text, 0, len(text), func(placeholder, real string) { reals[tagOf(placeholder)] = real })
	return masked, func(changed string) (_ string, err error) {
		if len(reals) == 0 && !strings.Contains(changed, placeholderStart) {
			return changed, nil
		}
		left := map[string]int{}
		for _, p := range placeholder().FindAllString(masked, -1) {
			left[tagOf(p)]++
		}
		changed = placeholder().ReplaceAllStringFunc(changed, func(p string) string {
			if left[tagOf(p)]--; left[tagOf(p)] < 0 && err == nil {
				err = fmt.Errorf("%s stands for a secret, and can only stay in the file that holds it, as often as it is there. "+
					"Have the code read the value from its file or the environment, or ask the person to put it in", p)
			}
			if real, ok := reals[tagOf(p)]; ok {
				return real
			}
			return p
		})
		if err == nil && len(reals) > 0 && len(remnant().FindAllString(changed, -1)) > len(remnant().FindAllString(text, -1)) {
			err = fmt.Errorf("the change cuts into a placeholder, %sNAME:…], which stands for a secret. Keep it whole or replace all of it", placeholderStart)
		}
		return changed, err
	}
}

// tagOf is what tells a placeholder's value. Its name may change, as when a setting is renamed throughout a file.
func tagOf(placeholder string) string { return placeholder[len(placeholder)-tagSize-1:] }

// Placeholder returns the first placeholder in a text, or "".
func Placeholder(text string) string {
	if !strings.Contains(text, "secret") {
		return ""
	}
	return placeholder().FindString(unescape(text).text)
}

// Shows reports whether a text holds a placeholder with that name.
func Shows(text, name string) bool { return strings.Contains(text, placeholderStart+name+":") }

var choice = lazy.Regexp(`^[\w.-]{1,60}(?::[0-9a-f]{8})?$`)

// ParseName reads how a person names a secret: NAME, NAME:TAG, or its whole placeholder.
func ParseName(text string) (name string, err error) {
	name = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), placeholderStart), "]")
	if !choice().MatchString(name) {
		return "", errors.New("name a secret as its placeholder does, such as DB_PASSWORD, or give the whole placeholder")
	}
	return name, nil
}
