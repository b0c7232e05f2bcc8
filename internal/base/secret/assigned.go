package secret

import (
	"strings"

	"glassbox/internal/base/lazy"
)

// Another agent's session has no files to learn values from, so what leaves the computer is searched for passwords by their names.

var (
	// shoutedName is a variable of the environment. otherName is narrower, since a program's data is full of tokens that open nothing.
	shoutedName = lazy.Regexp(`^[A-Z0-9_]*(?:PASS(?:WORD|WD|PHRASE)|(?:^|_)(?:PASS|PW|AUTH|SALT)|_PWD|SECRET|TOKEN|CREDENTIALS?|_KEY(?:_BASE)?|APIKEY)\d*$`)
	otherName   = lazy.Regexp(`(?i)(?:pass(?:word|wd|phrase)|secret|(?:api|access|auth|refresh|bot)[_-]?token|(?:api|access|secret|private)[_-]?key)$`)
	// codeName is what code passes on in the place of a value.
	codeName = lazy.Regexp(`^[A-Z_]+$|^[A-Za-z_]+(?:\.[A-Za-z_]+)+$`)
)

const maxAssigned = 200

// assigned finds the value in NAME=value, name: value and their like, where the name says that it is secret.
func assigned(text string) (found []Span) {
	for at := 0; at < len(text); at++ {
		if text[at] != '=' && text[at] != ':' {
			continue
		} else if strings.HasSuffix(text[:at+1], placeholderStart) {
			at += max(0, strings.IndexByte(text[at:min(len(text), at+maxAssigned)], ']'))
			continue
		}
		before := strings.TrimRight(text[max(0, at-80):at], ` "'`)
		start := len(before)
		for start > 0 && inToken(before[start-1]) {
			start--
		}
		name := before[start:]
		if len(name) < 2 || !mayNameSecret(name) {
			continue
		}
		from, to, quoted := valueAfter(text, at+1)
		value := text[from:to]
		if len(value) < minValue || isReference(value) || isCommon(value) || filePath().MatchString(value) && !looksRandom(value) || strings.Contains(value, "://") {
			continue
		}
		shouted := shoutedName().MatchString(name) && !strings.Contains(name, "PUBLI")
		// A line of .env may hold any words as a password. Elsewhere a value must look like one.
		worded := shouted && !strings.Contains(name, "KEY") && !strings.Contains(name, "TOKEN") && strings.HasSuffix(text[:at], name) && text[at+1] != ' ' && text[at] == '=' &&
			!codeName().MatchString(value) && !mentionsSecret(value) && (quoted || !strings.ContainsAny(value, "([{<"))
		chosen := password().MatchString(value) && countDigits(value) > 0 && countDigits(value) < len(value) && !version().MatchString(value) && (quoted || !strings.Contains(value, "."))
		if worded || (shouted || otherName().MatchString(name)) && (isToken(value) && !strings.ContainsAny(value, " ([") || chosen && (looksRandom(value) || !strings.HasSuffix(strings.ToLower(name), "key"))) {
			found, at = append(found, Span{from, to, label(name)}), to-1
		}
	}
	return found
}

// Learn takes the passwords that stand beside their names in a text for secrets, also a plain word if another text mentions it.
func (m *Masker) Learn(text, other string) {
	m.set.mu.Lock()
	defer m.set.mu.Unlock()
	text = unescape(text).text
	for _, s := range assigned(text) {
		if found := text[s.From:s.To]; isDistinct(found) || strings.Contains(other, found) {
			m.set.index.add(value{text: found, name: s.Name})
		}
	}
}

// isDistinct reports a value that can be blanked wherever it stands. A word or a number may also be part of the JSON around it.
func isDistinct(value string) bool {
	digits := countDigits(value)
	return digits < len(value) && (digits > 0 && len(value) >= 8 || len(value) >= minFragment && strings.ContainsAny(value, "- !@#$%^&*"))
}

// mayNameSecret spares nearly all names the patterns.
func mayNameSecret(name string) bool {
	return mentionsSecret(name) || strings.HasSuffix(name, "SALT")
}

// valueAfter is empty where a quotation mark closes a string of the JSON around the text, and opens no value.
func valueAfter(text string, at int) (from, to int, quoted bool) {
	rest := text[at:min(len(text), at+maxAssigned)]
	value := strings.TrimLeft(rest, " ")
	ends := " \t\r\n\"'`\\"
	if quoted = strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'"); quoted {
		ends, value = "\r\n\"\\"+value[:1], value[1:]
	}
	from = at + len(rest) - len(value)
	if end := strings.IndexAny(value, ends); end >= 0 {
		value = value[:end]
	}
	if value == "" || strings.ContainsRune(",:{}[]= \t", rune(value[0])) {
		return from, from, quoted
	} else if !quoted {
		value = strings.TrimRight(value, ",;)}]")
	}
	return from, from + len(value), quoted
}
