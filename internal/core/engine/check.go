package engine

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

const (
	// MaxText is the limit of a message or the instructions, in bytes.
	MaxText = 2 << 20
	// MaxDocument is the limit of an attachment, in bytes.
	MaxDocument  = 20 << 20
	maxNameRunes = 200
)

// CheckSize refuses a text of more than limit bytes. what begins the message.
func CheckSize(what, text string, limit int) error {
	if len(text) <= limit {
		return nil
	}
	return fault.New(fault.TooLarge, "%s may hold at most %d MiB, which is %d bytes, and this has %d. Shorten or split it.", what, limit>>20, limit, len(text))
}

// CheckContent checks the words of a message or an edit.
func CheckContent(what string, content *string, limit int) error {
	switch {
	case content == nil:
		return fault.Missing("content")
	case prompt.Blank(*content):
		return fault.New(fault.BadRequest, "%s cannot be empty. Write something first.", what)
	}
	return CheckSize(what, *content, limit)
}

// CleanName trims the name of a session, branch, snapshot or file.
func CleanName(of, name string) (string, error) {
	name = strings.TrimSpace(name)
	switch {
	case prompt.Blank(strings.Join(visibleWords(name), "")):
		return "", fault.New(fault.BadRequest, "Give the %s a name.", of)
	case utf8.RuneCountInString(name) > maxNameRunes:
		return "", fault.New(fault.TooLarge, "A %s's name may have at most %d characters.", of, maxNameRunes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", fault.New(fault.BadRequest, "A %s's name must be one line of ordinary text.", of)
	}
	return name, nil
}

// pick finds cards on the active branch, each named once.
func pick(s *session.Session, ids []string) ([]*session.Card, error) {
	seen := make(map[string]bool, len(ids))
	for _, id := range ids {
		if !s.Active.Has(id) {
			return nil, fault.New(fault.NotFound, "This branch has no card %s.", fault.Quote(id))
		}
		if seen[id] {
			return nil, fault.New(fault.BadRequest, "The card %s is listed twice.", fault.Quote(id))
		}
		seen[id] = true
	}
	return s.Lookup(ids), nil
}

// NewCard makes a card. Its text is made valid UTF-8 here, as the log would
// otherwise do it silently and a replay would differ from the live state.
func NewCard(kind session.CardType, content string, meta session.Metadata) session.Card {
	c := session.Card{ID: NewID("c", 12), Type: kind, Content: strings.ToValidUTF8(content, "\uFFFD"), Timestamp: now(), Metadata: meta}
	if kind == session.ToolCall && meta.PairID == "" {
		c.Metadata.PairID = c.ID
	}
	c.TokenEstimate = prompt.CardShape(&c).Tokens()
	return c
}
