package chat

import (
	"cmp"
	"encoding/json"
	"strings"

	"glassbox/internal/core/model"
)

// OpenRouter carries every provider's reasoning as reasoning_details, and wants
// them back as they were. Each becomes one part: its words are the text, its
// signature or encrypted data the seal's Signature, and its label the seal's Kind.

const (
	detailText      = "reasoning.text"
	detailSummary   = "reasoning.summary"
	detailEncrypted = "reasoning.encrypted"
)

type label struct {
	Type   string `json:"type"`
	ID     string `json:"id,omitempty"`
	Format string `json:"format,omitempty"`
	Index  int    `json:"index"`
}

type detail struct {
	label
	Text, Summary, Signature, Data string
}

func (l label) String() string {
	text, _ := json.Marshal(l) // strings and a number
	return string(text)
}

// details joins the fragments of each entry. plain repeats their words, and counts only without them.
func (d *decoder) details(fragments []detail, plain string) {
	if len(fragments) == 0 && plain != "" {
		fragments = []detail{{label: label{Type: detailText, Index: d.detail.Index}, Text: plain}}
	}
	for _, f := range fragments {
		if f.Type != detailText && f.Type != detailSummary && f.Type != detailEncrypted {
			continue
		}
		// A signature ends an entry, and encrypted data arrives whole.
		if d.reasoning == nil || d.reasoning.Seal.Signature != "" || f.Type != d.detail.Type || f.Index != d.detail.Index {
			d.openReasoning("")
			d.detail = f.label
		}
		d.detail.ID, d.detail.Format = cmp.Or(f.ID, d.detail.ID), cmp.Or(f.Format, d.detail.Format)
		d.reasoning.Seal.Kind, d.reasoning.Seal.Signature = d.detail.String(), f.Signature+f.Data
		d.reasoning.Summarized = f.Type == detailSummary || f.Type == detailText && d.quirks.claude
		d.reasoning.Write(f.Text + f.Summary)
	}
}

func (r *renderer) detail(p model.Part) {
	l := label{Type: detailText}
	_ = json.Unmarshal([]byte(p.Seal.Kind), &l) // the seal of an imported session may hold anything
	r.body.Comma().Span(p.CardID, func() {
		r.body.Raw(strings.TrimSuffix(l.String(), "}"))
		switch l.Type {
		case detailEncrypted:
			r.body.Raw(`,"data":`).Quote(p.Seal.Signature)
		case detailSummary:
			r.body.Raw(`,"summary":`).Quote(p.Text)
		default:
			r.body.Raw(`,"text":`).Quote(p.Text)
			r.signature(p)
		}
		r.body.Raw("}")
	})
}
