package research

import (
	"context"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/safety/redact"
)

// The limits of hide and of keep.
const (
	maxCorrections      = 200
	maxCorrectionLength = 1000
)

// corrections are a person's own choices of what to remove and what to leave.
type corrections struct {
	hide, keep []string
	// preview leaves nothing remembered.
	preview bool
}

func (c corrections) check() error {
	long := func(text string) bool { return utf8.RuneCountInString(text) > maxCorrectionLength }
	if max(len(c.hide), len(c.keep)) > maxCorrections || slices.ContainsFunc(slices.Concat(c.hide, c.keep), long) {
		return fault.New(fault.TooLarge, `"hide" and "keep" may each hold at most %d entries of %d characters.`, maxCorrections, maxCorrectionLength)
	}
	return nil
}

// findings are one redaction's. They hold removed text, so they must not outlive the request.
type findings struct {
	redact.Result
	removals []api.Removal
}

func (f *findings) any() bool { return len(f.removals) > 0 }

// in gives the removals from the fields whose paths start so.
func (f *findings) in(prefixes ...string) []api.Removal {
	return slices.DeleteFunc(append([]api.Removal{}, f.removals...), func(r api.Removal) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(r.Field, prefix) })
	})
}

// put gives a field its redacted text, and notes the removals, which are in order.
func (f *findings) put(to field, text string, found []redact.Finding) {
	bytes, units := 0, 0
	unitsTo := func(offset int) int {
		for _, r := range (*to.text)[bytes:offset] {
			units += utf16.RuneLen(r)
		}
		bytes = offset
		return units
	}
	for _, one := range found {
		f.removals = append(f.removals, api.Removal{
			Field: to.path, Kind: string(one.Kind), Replacement: one.Kind.Placeholder(), Start: unitsTo(one.Start), End: unitsTo(one.End), CanKeep: one.Keepable, Guessed: one.Guessed,
		})
	}
	*to.text = text
}

// whose names the record's memory: its learner's, or its own if the owner began it, who may keep many people's.
func (r *record) whose() string {
	if r.row.Class == "" {
		return "record/" + r.row.ID
	}
	return r.row.Owner
}

func (s *Service) forget(ctx context.Context, deleted *record) error {
	if deleted.row.Class == "" {
		return s.details.Forget(ctx, deleted.whose())
	}
	return s.school.WorkDeleted(ctx, deleted.row.Owner)
}

// redact cleans all the record's text in place, with any extra fields, and remembers what it caught.
func (s *Service) redact(ctx context.Context, a Actor, r *record, before *work, c corrections, extra ...field) (*findings, error) {
	memory, err := s.details.Load(ctx, r.whose())
	if err != nil {
		return nil, err
	}
	for _, name := range c.keep {
		memory.Keep(name, a.Teacher)
	}
	for _, phrase := range c.hide {
		memory.Hide(phrase, a.Teacher)
	}
	options := redact.Options{Hide: c.hide, Keep: slices.Concat(r.Kept, c.keep), Memory: memory}
	if r.row.Class != "" {
		in, err := s.school.Get(ctx, r.row.Class)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return nil, err
		}
		assigned, _ := in.Unit.Item(r.Assignment)
		options.Given = []string{in.Question, assigned.Question}
	}
	found := r.redact(a, before, options, extra)
	if c.preview {
		return found, nil
	}
	memory.Learn(found.Result)
	return found, s.details.Save(ctx, r.whose(), memory)
}

// redact lets only the student's words give a name away for the whole record, since the guide's would otherwise
// change what the student wrote. No guess is made at text that was stored before, whose writer is not there to undo it.
func (r *record) redact(a Actor, before *work, options redact.Options, extra []field) *findings {
	stored := map[string]bool{}
	for _, f := range append(before.sharedFields(), before.noteField()) {
		stored[*f.text] = true
	}
	forRedaction := func(f field) redact.Field {
		return redact.Field{Name: f.path, Role: f.role, Text: *f.text, CuesOnly: stored[*f.text]}
	}
	own := slices.Concat(r.studentFields(), r.turnFields(student), extra)
	texts := make([]redact.Field, len(own))
	for i, f := range own {
		texts[i] = forRedaction(f)
	}
	found := &findings{Result: redact.Record(texts, options)}
	byField := map[string][]redact.Finding{}
	for _, one := range found.Findings {
		byField[one.Field] = append(byField[one.Field], one)
	}
	for i, f := range own {
		found.put(f, found.Texts[i], byField[f.path])
	}
	for _, f := range r.guideFields() {
		text, removed := found.Later(redact.Field{Text: *f.text, CuesOnly: true})
		found.put(f, text, removed)
	}
	found.reachBack(r.feedbackFields())

	// A learner's name leaves the note too. They are not told, and cannot hide its words.
	note := r.noteField()
	if *note.text != "" && (a.Teacher || len(found.Findings) > 0) {
		if options.Memory = options.Memory.ForTeacher(); !a.Teacher {
			options.Hide = nil
		}
		if text, removed := redact.Record(texts, options).Later(forRedaction(note)); a.Teacher {
			found.put(note, text, removed)
		} else {
			*note.text = text
		}
	}
	r.Kept = foundIn(slices.Concat(r.sharedFields(), extra, []field{note}), options.Keep)
	return found
}

// reachBack redacts earlier versions and the teacher's words. Versions mostly repeat each other, so each text is read once.
func (f *findings) reachBack(fields []field) {
	done := map[redact.Field]string{}
	for _, one := range fields {
		was := redact.Field{Role: one.role, Text: *one.text, CuesOnly: true}
		if text, known := done[was]; known {
			*one.text = text
			continue
		}
		text, removed := f.Later(was)
		f.put(one, text, removed)
		done[was] = text
	}
}

// foundIn gives those of the names that stand in the fields, once each.
func foundIn(fields []field, names []string) []string {
	found := []string{}
	if len(names) == 0 {
		return found
	}
	text := folded(fields)
	for _, name := range names {
		same := func(other string) bool { return strings.EqualFold(name, other) }
		if filled(name) && !slices.ContainsFunc(found, same) && strings.Contains(text, strings.ToLower(name)) {
			found = append(found, name)
		}
	}
	return found
}

func folded(fields []field) string {
	var all strings.Builder
	for _, f := range fields {
		all.WriteString(strings.ToLower(*f.text) + "\n")
	}
	return all.String()
}

// scrub redacts a record that is about to be stored. What turns out to be
// private may have been stored earlier, in before or in a request to the
// guide, and is taken out of those too.
func (s *Service) scrub(ctx context.Context, a Actor, r *record, before *work, c corrections, extra ...field) (*findings, error) {
	found, err := s.redact(ctx, a, r, before, c, extra...)
	if err != nil || !found.any() && len(c.hide) == 0 {
		return found, err
	}
	// Hidden words may be in a version older than before, which only the write-ahead log still has.
	r.purge = len(c.hide) > 0 || slices.ContainsFunc(append(before.sharedFields(), before.noteField()), func(f field) bool { return found.reach(*f.text) })
	requests, err := s.requests(ctx, r, 1)
	for _, q := range requests {
		if found.reach(q.Quoted) {
			r.erase(q)
		}
	}
	return found, err
}

// reach reports whether an earlier text holds something that has now been removed.
// Any other finding in it is a source's title or address, read out of its role.
func (f *findings) reach(earlier string) bool {
	_, again := f.Later(redact.Field{Text: earlier, CuesOnly: true})
	return slices.ContainsFunc(again, func(old redact.Finding) bool {
		was := strings.ToLower(old.Text)
		return old.Kind == redact.Hidden || slices.ContainsFunc(f.Findings, func(now redact.Finding) bool {
			is := strings.ToLower(now.Text)
			return strings.Contains(is, was) || strings.Contains(was, is)
		})
	})
}
