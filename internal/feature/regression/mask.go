package regression

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/base/plainjson"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/session"
)

var (
	// member is a string, with its name if it is an object's value.
	member = lazy.Regexp(`(?:"((?:[^"\\]|\\.)*)": )?("(?:[^"\\]|\\.)*")`)
	// credential names the fields in which a request hands its provider the key to an MCP server, in any shape.
	credential  = lazy.Regexp(`(?i)^(authorization(_token)?|(x-)?api[-_]?key|cookie)$`)
	placeholder = lazy.Regexp(`\[secret:[\w.-]+:([0-9a-f]{8})\]`)
)

// mask takes secrets out of what is about to be committed: keys of known shapes, Glassbox's own, named passwords and the values in a project's secret files.
type mask struct {
	*secret.Masker
	censor secret.Censor
	// taken holds a tag or a value for each secret that was masked.
	taken map[string]bool
}

func newMask(folders []string, own func() map[string]string) *mask {
	set := secret.NewSet(secret.Options{Folders: folders, Key: []byte(rand.Text()), Own: own})
	return &mask{Masker: set.Masker(""), taken: map[string]bool{}}
}

func (m *mask) count() int { return len(m.taken) + m.censor.Count() }

func (m *mask) text(text string) string {
	masked := m.Mask(text)
	if masked != text {
		for _, found := range placeholder().FindAllStringSubmatch(masked, -1) {
			m.taken[found[1]] = true
		}
	}
	return masked
}

// sharesSecret reports whether a masked text stands for any secret of another text.
func (m *mask) sharesSecret(masked, other string) bool {
	return slices.ContainsFunc(placeholder().FindAllString(masked, -1), func(found string) bool { return strings.Contains(m.Mask(other), found) })
}

// request gives a body masked and indented. The cards are masked as an edit would change them, so that thinking which was signed over a secret is dropped.
func (m *mask) request(r *foreign.Request) (string, error) {
	change := foreign.Change{Instructions: m.text(r.Instructions), Tools: r.Tools, Tuning: r.Tuning}
	edited := change.Instructions != r.Instructions
	for i, card := range kit.Cards(r.Parts, session.Metadata{}, nil) {
		if masked := m.text(card.Content); masked != card.Content {
			card.Content, edited = masked, true
		}
		change.Items = append(change.Items, foreign.Item{Card: &card, Part: i})
	}
	body := r.Body
	if edited {
		out, err := r.Rewrite(change)
		if body = out.Body; err != nil {
			return "", err
		}
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, bytes.TrimSpace(body), "", "  "); err != nil {
		return "", err
	}
	return m.censor.Text(m.strings(indented.String())) + "\n", nil
}

// strings masks each string of indented JSON, which reaches the tools and whatever was not read as a card.
func (m *mask) strings(source string) string {
	var out strings.Builder
	done := 0
	for _, at := range member().FindAllStringSubmatchIndex(source, -1) {
		var text string
		_ = json.Unmarshal([]byte(source[at[4]:at[5]]), &text) // the whole is valid
		name, masked := source[max(at[2], 0):max(at[3], 0)], text
		switch {
		case credential().MatchString(name) && text != "" && secret.Placeholder(text) == "":
			masked, m.taken[text] = secret.Blank, true
		case !slices.Contains([]string{"signature", "thoughtSignature", "encrypted_content"}, name):
			masked = m.text(text)
		}
		if masked != text {
			quoted, _ := plainjson.Marshal(masked)
			out.WriteString(source[done:at[4]] + string(quoted))
			done = at[5]
		}
	}
	return out.String() + source[done:]
}
