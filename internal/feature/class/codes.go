package class

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"

	"golang.org/x/text/unicode/norm"
)

const (
	// alphabet has no vowels, so that no code spells a word, and no two marks that handwriting confuses.
	alphabet      = "BCDFGHJKMNPQRSTVWXZ3479"
	joinLength    = 8
	privateLength = 12

	// codeTable is keyed by a hash of a private code, and guessTable has one value.
	codeTable  store.Table[holder]  = "learner-code"
	guessTable store.Table[guesses] = "guesses"

	// These limit wrong codes in a minute, from one address and from everyone. A whole room may share an address.
	guessesEach = 20
	guessesAll  = 200
)

var (
	errCodeShape = fault.New(fault.BadRequest, "A class code has %d letters and digits, and a private code has %d. Check what you typed.", joinLength, privateLength)
	errWrongCode = fault.New(fault.Forbidden, "That code does not work. Check each letter, or ask your teacher: it may have been replaced.")
	errGuessing  = fault.New(fault.LimitReached, "Too many wrong codes were tried. Wait a minute and try again, or use the class's link or QR code.")
)

// Codes makes and checks what learners type. It takes both a stored seed and
// the owner's token to make one, so the database alone opens nothing.
type Codes struct {
	classes *Service
	token   string

	// mu guards wrong, which counts by address, and is never stored.
	mu    sync.Mutex
	wrong map[string]guesses
}

// guesses counts wrong codes until a minute after the first.
type guesses struct {
	Since time.Time `json:"since"`
	Count int       `json:"count"`
}

func (g guesses) at(now time.Time) guesses {
	if now.Sub(g.Since) >= time.Minute {
		return guesses{Since: now}
	}
	return g
}

// holder is whose a private code is.
type holder struct {
	Name string `json:"name"`
}

// Codes makes the codes that go with a token.
func (s *Service) Codes(token string) *Codes {
	return &Codes{classes: s, token: token, wrong: map[string]guesses{}}
}

func (c *Codes) mac(purpose, text string) []byte {
	mac := hmac.New(sha256.New, []byte(c.token))
	mac.Write([]byte(purpose + " " + text))
	return mac.Sum(nil)
}

func (c *Codes) code(seed string, length int) string {
	n, base, digit := new(big.Int).SetBytes(c.mac("code", seed)), big.NewInt(int64(len(alphabet))), new(big.Int)
	var code strings.Builder
	for i := range length {
		if i > 0 && i%4 == 0 {
			code.WriteByte('-')
		}
		n.DivMod(n, base, digit)
		code.WriteByte(alphabet[digit.Int64()])
	}
	return code.String()
}

var lookalikes = strings.NewReplacer("2", "Z", "5", "S", "6", "G", "8", "B")

// bare forgives case, spaces, dashes, full-width letters and digits that were misread for letters.
func bare(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, lookalikes.Replace(norm.NFKC.String(code)))
}

// Join is a class's code.
func (c *Codes) Join(class Class) string { return c.code(class.Seed, joinLength) }

func (c *Codes) index(code string) string { return hex.EncodeToString(c.mac("index", bare(code))) }

// Private is a learner's code. It works from the first time that it is asked for.
func (c *Codes) Private(ctx context.Context, l Learner) (string, error) {
	if l.Seed == "" {
		return "", fault.New(fault.Forbidden, "Only a learner in a class has a private code. Keep the link that you came by.")
	}
	code := c.code(l.Seed, privateLength)
	_, err := codeTable.Change(ctx, c.classes.store, c.index(code), func(h *holder) error { h.Name = l.Name; return nil })
	return code, err
}

// Forget removes the trace of a learner's code.
func (c *Codes) Forget(ctx context.Context, l Learner) error {
	return codeTable.Delete(ctx, c.classes.store, c.index(c.code(l.Seed, privateLength)))
}

// Enter finds the class that a code opens, or the learner whose it is. Past the
// limit on wrong codes a right one is refused too, or guessing would go on.
func (c *Codes) Enter(ctx context.Context, address, code string) (class Class, l Learner, err error) {
	switch code = bare(code); len(code) {
	case joinLength:
		class, err = c.findClass(ctx, code)
	case privateLength:
		l, err = c.findLearner(ctx, code)
	default:
		err = errCodeShape
	}
	if wrong := errors.Is(err, errWrongCode); wrong || err == nil {
		if refusal := c.count(ctx, address, wrong); refusal != nil {
			return Class{}, Learner{}, refusal
		}
	}
	return class, l, err
}

func (c *Codes) findClass(ctx context.Context, code string) (Class, error) {
	all, err := c.classes.List(ctx)
	if err != nil {
		return Class{}, err
	}
	i := slices.IndexFunc(all, func(class Class) bool { return !class.Revoked && hmac.Equal([]byte(bare(c.Join(class))), []byte(code)) })
	if i < 0 {
		return Class{}, errWrongCode
	}
	return all[i], nil
}

func (c *Codes) findLearner(ctx context.Context, code string) (Learner, error) {
	h, err := codeTable.Get(ctx, c.classes.store, c.index(code))
	if err != nil {
		return Learner{}, err
	} else if h.Name == "" {
		return Learner{}, errWrongCode
	}
	l, err := c.classes.Learner(ctx, h.Name)
	if err == nil && (l.Seed == "" || bare(c.code(l.Seed, privateLength)) != code) {
		err = errWrongCode
	}
	return l, err
}

func (c *Codes) count(ctx context.Context, address string, wrong bool) error {
	now := time.Now()
	c.mu.Lock()
	maps.DeleteFunc(c.wrong, func(_ string, g guesses) bool { return g.at(now).Count == 0 })
	mine := c.wrong[address].at(now)
	if wrong {
		c.wrong[address] = guesses{mine.Since, mine.Count + 1}
	}
	c.mu.Unlock()
	if mine.Count >= guessesEach {
		return errGuessing
	}
	return countForAll(ctx, c.classes.store, now, wrong)
}

func countForAll(ctx context.Context, s *store.Store, now time.Time, wrong bool) error {
	_, err := guessTable.Change(ctx, s, "all", func(g *guesses) error {
		switch *g = g.at(now); {
		case g.Count >= guessesAll:
			return errGuessing
		case !wrong:
			return store.ErrUnchanged
		}
		g.Count++
		return nil
	})
	return err
}
