package model

import (
	"cmp"
	"strings"

	"glassbox/internal/base/fault"
)

// refusal is a provider's account of why it withheld a reply or broke it off.
type refusal struct {
	reason string
	words  strings.Builder
}

// Refuse notes that the model or a filter declined. The call then fails, however
// its stream ends, but is still read for its usage. The first reason stands, in
// the provider's own terms, and the words of an explanation may come in pieces.
func (d *Draft) Refuse(reason, words string) {
	if d.refusal == nil {
		d.refusal = new(refusal)
	}
	d.refusal.reason, d.spoke = cmp.Or(d.refusal.reason, reason), true
	d.refusal.words.WriteString(words)
}

// Refused reports whether Refuse was called.
func (d *Draft) Refused() bool { return d.refusal != nil }

const afterRefusal = "Reword what was asked, or choose another model."

func (t Target) refused(r *refusal) *failedAttempt {
	return &failedAttempt{fault: fault.New(fault.ReplyRefused, "%s declined to give this reply (%s).%s No tool was run. %s", t.name(), t.tidy(r.reason), t.quote(r.words.String()), afterRefusal)}
}
