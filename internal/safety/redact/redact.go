// Package redact checks a student's record for common personal details and
// replaces each with a plain word such as [name]. It does not make text
// anonymous: docs/evidence.md says how much gets through.
package redact

import "slices"

// Role says what a field holds, which decides the rules that apply to it.
type Role int

const (
	// FreeText is anything written by the student, an observer or a model.
	FreeText Role = iota
	// SourceTitle is a source's title or publisher. Cues in it are not the
	// student speaking ("My Name Is Red"), so they give no name away.
	SourceTitle
	// SourceAuthor is a source's author, whose name stays.
	SourceAuthor
	// SourceURL is a source's address, which stays but for emails, secrets
	// and a name, school or handle that was caught elsewhere.
	SourceURL
)

// Kind is a sort of personal detail.
type Kind string

// The kinds. Hidden is text that the student asked to hide.
const (
	Name     Kind = "name"
	School   Kind = "school"
	Email    Kind = "email"
	Phone    Kind = "phone"
	Address  Kind = "address"
	ID       Kind = "id"
	Card     Kind = "card"
	Handle   Kind = "handle"
	Secret   Kind = "secret"
	Birthday Kind = "birthday"
	Hidden   Kind = "hidden"
)

// kinds is in order of precedence: where removals overlap, the earlier kind
// names the whole, so nothing becomes keepable by touching a name.
var kinds = []Kind{Secret, Email, Card, ID, Phone, Handle, Address, Birthday, Hidden, School, Name}

func (k Kind) keepable() bool { return k == Name || k == School }

// Placeholder is the text that stands where a detail of this kind was.
func (k Kind) Placeholder() string { return "[" + string(k) + "]" }

// Field is one text of a record. Name is the caller's own label for it.
type Field struct {
	Name string
	Role Role
	Text string
	// CuesOnly leaves a name that has no cue and was not caught elsewhere. It
	// is for a model's words, a program's strings and text that is stored already.
	CuesOnly bool
}

// Options say what is known beyond the fields. All ignore letter case.
type Options struct {
	// Hide is removed wherever it stands as whole words, in every role.
	Hide []string
	// Keep holds the Text of findings that were wrong guesses. It has no
	// effect on a finding that is not Keepable. Kept text would be guessed
	// again, so pass it each time that the text is redacted.
	Keep []string
	// Given is what a teacher or a lesson wrote. Its names are studied, and words quoted from it stay, whatever they look like.
	Given []string
	// Seen is other text that is at hand, whose names count as a source's do.
	Seen []string
	// Memory, if set, holds what was caught or kept before. It is only read.
	Memory *Memory
}

// Finding is one removal. Text is private: show it to its writer, and never store or log it.
type Finding struct {
	Field string
	Kind  Kind
	Text  string
	// Start and End are Text's byte offsets in the field as it was given.
	Start, End int
	// At is the placeholder's byte offset in the new text.
	At int
	// Keepable is true for names and schools alone.
	Keepable bool
	// Guessed is true for those of them that the writer did not give as their own, or as someone's near them.
	Guessed bool
}

// Result is a redacted record. It holds removed text, so it must not outlive the request.
type Result struct {
	// Texts has the new text of each field, in the order given.
	Texts []string
	// Findings are ordered by field and then by place.
	Findings []Finding

	options         Options
	shared          shared
	setting         []*text
	learnt, sources []term
}

// Record redacts all the fields of a record together, so that a name given
// away in one is removed from the others. Redacting its Texts again with the same options changes nothing.
func Record(fields []Field, options Options) Result {
	r := Result{options: options}
	for i, source := range slices.Concat(options.Given, options.Seen) {
		r.setting = append(r.setting, newText(source, FreeText))
		r.sources = append(r.sources, r.setting[i].studiedTerms()...)
	}
	r.shared.givenRuns, r.shared.givenNames = readGiven(r.setting[:len(options.Given)])
	return r.redact(fields)
}

// Later redacts one more text, such as a model's reply, with the record's
// options and the names found in it. It is safe for concurrent use.
func (r Result) Later(field Field) (string, []Finding) {
	later := r.redact([]Field{field})
	return later.Texts[0], later.Findings
}

// A removal changes its neighbours' context and can expose another, so passes
// repeat until one finds nothing, usually the second. A field built to need
// more than maxPasses is hidden whole, which keeps time linear.
const maxPasses = 8

func (r Result) redact(fields []Field) Result {
	var drafts []*draft
	var texts []*text
	for i, field := range fields {
		texts = append(texts, newText(field.Text, field.Role))
		drafts = append(drafts, &draft{field: field, text: texts[i]})
	}
	out := Result{options: r.options, shared: r.shared, setting: r.setting, learnt: slices.Clone(r.learnt)}
	all := r.shared
	all.hide, all.keep = newIndex(termsOf(r.options.Hide)), newIndex(termsOf(r.options.Keep))
	all.studying, all.casts = newIndex(nil), castsIn(slices.Concat(texts, r.setting))
	all.shortNames = shortNamesIn(slices.Concat(texts, r.setting))
	// A guess at "Anne" may date from before "Boleyn" was typed.
	caught := slices.DeleteFunc(r.options.Memory.recall(texts, all), func(t term) bool {
		return t.kind == Name && !t.sure && all.shortNames.find(t.words...) != nil
	})
	for pass, changed := 1, true; changed; pass++ {
		out.sources = slices.Clone(r.sources)
		for _, d := range drafts {
			if d.field.Role != FreeText && !d.text.isOwnSource() {
				out.sources = append(out.sources, d.text.studiedTerms()...)
			}
		}
		all.sources = newIndex(out.sources)
		scans := make([]*scan, len(drafts))
		for i, d := range drafts {
			scans[i] = newScan(d, all)
			scans[i].detect()
			out.learnt = append(out.learnt, scans[i].learnt...)
		}
		learnt := newIndex(slices.Concat(out.learnt, caught))
		changed = false
		for i, s := range scans {
			s.spread(learnt)
			s.hideChosen()
			changed = drafts[i].remove(s.spans, pass > maxPasses) || changed
		}
	}
	for _, d := range drafts {
		out.Texts = append(out.Texts, d.text.source)
		out.Findings = append(out.Findings, d.findings...)
	}
	return out
}
