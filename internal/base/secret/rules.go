package secret

import (
	_ "embed"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"glassbox/internal/base/secret/gitleaks"
)

//go:embed rules.toml
var ownRules []byte

// rule is one shape of key, in the form that gitleaks gives it.
type rule struct {
	ID, Regex, Path string
	Keywords        []string
	SecretGroup     int
	// Entropy is the least that a key has, in bits a character. Random asks that it not read as words.
	Entropy    float64
	Random     bool
	Allowlists []struct {
		Regexes     []string
		RegexTarget string
	}

	compile sync.Once
	pattern *regexp.Regexp
	allowed []*regexp.Regexp
}

// unfit reports a rule for one kind of file, for an id that is no secret, or that would hide
// ordinary code. Private keys have their own reader, since gitleaks finds only whole ones.
func (r *rule) unfit() bool {
	return r.Path != "" || strings.HasSuffix(r.ID, "-id") || strings.HasPrefix(r.ID, "curl-") || r.ID == "generic-api-key" || r.ID == "private-key"
}

// keyword leads to a rule that is worth trying.
type keyword struct {
	text string
	rule int
}

type ruleSet struct {
	all []*rule
	// byStart has the keywords by startOf.
	byStart [1 << 10][]keyword
}

// startOf is a hash of a text's first two bytes.
func startOf(text string) int { return int(text[0]&31)<<5 | int(text[1]&31) }

var rules = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{}
	for _, data := range [][]byte{ownRules, gitleaks.Rules} {
		var file struct{ Rules []*rule }
		if err := toml.Unmarshal(data, &file); err != nil {
			panic(err)
		}
		set.all = append(set.all, slices.DeleteFunc(file.Rules, (*rule).unfit)...)
	}
	for i, r := range set.all {
		for _, word := range r.Keywords {
			start := startOf(word)
			set.byStart[start] = append(set.byStart[start], keyword{word, i})
		}
	}
	return set
})

// suggested returns the rules whose keywords are in text, in their order.
func (s *ruleSet) suggested(text string) (found []*rule) {
	lower, hit := strings.ToLower(text), make([]bool, len(s.all))
	for i := 0; i+1 < len(lower); i++ {
		for _, k := range s.byStart[startOf(lower[i:])] {
			hit[k.rule] = hit[k.rule] || strings.HasPrefix(lower[i:], k.text)
		}
	}
	for i, r := range s.all {
		if hit[i] {
			found = append(found, r)
		}
	}
	return found
}

// gitleaks wants a quotation mark, a space or a semicolon after a key. In prose and addresses any mark may follow.
const strictEnd, anyEnd = `(?:[\x60'"\s;]|\\[nr]|$)`, `(?:[^\w(+/-]|$)`

// find gives the keys in text[from:to].
func (r *rule) find(text string, from, to int) (found []Span) {
	r.compile.Do(func() {
		r.pattern = regexp.MustCompile(strings.ReplaceAll(r.Regex, strictEnd, anyEnd))
		for _, list := range r.Allowlists {
			for _, pattern := range list.Regexes {
				if list.RegexTarget == "" {
					r.allowed = append(r.allowed, regexp.MustCompile(pattern))
				}
			}
		}
	})
	for _, m := range r.pattern.FindAllStringSubmatchIndex(text[from:to], -1) {
		key := Span{From: from + m[0], To: from + m[1], Name: r.ID}
		// Unless the rule names a group, the key is the first long one.
		for i := 2 * max(r.SecretGroup, 1); i < len(m); i += 2 {
			if m[i+1]-m[i] >= minFragment {
				key.From, key.To = from+m[i], from+m[i+1]
				break
			}
		}
		if r.accepts(text[key.From:key.To]) {
			found = append(found, key)
		}
	}
	return found
}

func (r *rule) accepts(key string) bool {
	return entropy(key) > max(r.Entropy, 2) && (!r.Random || looksRandom(key)) &&
		strings.Trim(key, "0123456789") != "" && !strings.ContainsAny(key, "\"\n") &&
		!slices.ContainsFunc(r.allowed, func(p *regexp.Regexp) bool { return p.MatchString(key) })
}

func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, n := range counts {
		if share := float64(n) / float64(len(text)); n > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
