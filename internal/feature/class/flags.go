package class

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/safety/harm"
)

const (
	// flagsTable is keyed by a learner's name. It stands apart from their work, which they can delete.
	flagsTable store.Table[flags] = "flags"

	// Past maxOpen open flags, a learner's further words are added to the newest, up to maxFlagText bytes.
	maxOpen     = 30
	maxFlagText = 32 << 10
	maxNote     = 4000
	maxInitials = 40
)

// flags are one learner's, oldest first.
type flags struct {
	Learner string `json:"learner"`
	All     []flag `json:"all"`
}

// flag stays with the class in which it was raised.
type flag struct {
	Flag
	ClassID string `json:"class"`
}

func (f flag) open() bool { return f.ClosedAt == 0 }

func (f flag) at(p Place) bool {
	return f.Place == p.Name && f.SessionID == p.SessionID && f.RecordID == p.RecordID
}

// Place is where words were written.
type Place struct {
	// Name is for the teacher, as in "A message in the lab".
	Name                string
	SessionID, RecordID string
	// Draft is set where the same text comes again and again as it grows. Such a place has one open flag at most.
	Draft bool
	reply bool
}

// harmless gives the sentences that a teacher has found so. A part of one is not: it may mean something else.
func (fs flags) harmless() map[string]bool {
	sentences := map[string]bool{}
	for _, f := range fs.All {
		for start, end := range harm.Sentences(f.Text) {
			sentences[f.Text[start:end]] = sentences[f.Text[start:end]] || f.Harmless
		}
	}
	return sentences
}

// add keeps a new flag, whose text holds the passages, unless the teacher has them already.
func (fs *flags) add(next flag, p Place, passages []string) error {
	var open []*flag
	for i := range fs.All {
		f := &fs.All[i]
		if f.open() && f.ClassID == next.ClassID {
			open = append(open, f)
		}
		if f.at(p) && !f.Harmless && (p.Draft || f.open() && strings.Contains(f.Text, next.Text)) {
			passages = slices.DeleteFunc(passages, func(passage string) bool { return strings.Contains(f.Text, passage) })
		}
	}
	into := slices.IndexFunc(open, func(f *flag) bool { return p.Draft && f.at(p) && len(f.Text)+len(next.Text) < maxFlagText })
	if into >= 0 {
		// A draft that goes on from where it was extends its flag. One that was reworded is added, which erases nothing.
		if rest, goesOn := strings.CutPrefix(next.Text, open[into].Text); goesOn && rest != "" {
			open[into].Text += rest
			return nil
		}
	} else if len(open) >= maxOpen {
		into = len(open) - 1
	}
	switch {
	case len(passages) == 0:
		return store.ErrUnchanged
	case into < 0:
		fs.All = append(fs.All, next)
	default:
		f := open[into]
		if last := f.Text[strings.LastIndex("\n\n"+f.Text, "\n\n"):]; strings.HasPrefix(passages[0], last) {
			f.Text = strings.TrimSpace(strings.TrimSuffix(f.Text, last))
		}
		f.Text = clip.Bytes(strings.TrimSpace(f.Text+"\n\n"+strings.Join(passages, "\n\n")), maxFlagText)
	}
	return nil
}

func (s *Service) raise(ctx context.Context, l Learner, p Place, f Flag, passages []string) error {
	f.ID, f.Label, f.CreatedAt = strings.ToLower(rand.Text()[:12]), l.Label, time.Now().UnixMilli()
	f.Place, f.SessionID, f.RecordID, f.Reply = p.Name, p.SessionID, p.RecordID, p.reply
	// A child who closes the page at once must still be heard.
	_, err := flagsTable.Change(context.WithoutCancel(ctx), s.store, l.Name, func(fs *flags) error {
		fs.Learner = l.Name
		return fs.add(flag{f, l.ClassID}, p, passages)
	})
	return err
}

// Flags gives a class's, newest first.
func (s *Service) Flags(ctx context.Context, classID string) ([]Flag, error) {
	all, err := flagsTable.List(ctx, s.store)
	list := []Flag{}
	for _, fs := range all {
		if !slices.ContainsFunc(fs.All, func(f flag) bool { return f.ClassID == classID }) {
			continue
		}
		l, unread := learnerTable.Get(ctx, s.store, fs.Learner)
		err = errors.Join(err, unread)
		for _, f := range slices.Backward(fs.All) {
			if f.Seat = l.Initials; f.ClassID == classID {
				list = append(list, f.Flag)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Flag) int { return cmp.Compare(b.CreatedAt, a.CreatedAt) })
	return list, err
}

// OpenFlags counts those of each class, by its id.
func (s *Service) OpenFlags(ctx context.Context) (map[string]int, error) {
	all, err := flagsTable.List(ctx, s.store)
	counts := map[string]int{}
	for _, fs := range all {
		for _, f := range fs.All {
			if f.open() {
				counts[f.ClassID]++
			}
		}
	}
	return counts, err
}

var errNoFlag = fault.New(fault.NotFound, "This class has no such flag. Reload the page to see those that it has.")

// Harmless gives the texts of a learner's flags that a teacher has found so.
func (s *Service) Harmless(ctx context.Context, learner string) (texts []string, err error) {
	fs, err := flagsTable.Get(ctx, s.store, learner)
	for _, f := range fs.All {
		if f.Harmless {
			texts = append(texts, f.Text)
		}
	}
	return texts, err
}

// CloseFlag closes an open flag for good.
func (s *School) CloseFlag(ctx context.Context, classID, id, by string, c FlagClosing) error {
	switch c.Note = strings.TrimSpace(c.Note); {
	case c.Note == "":
		return fault.New(fault.BadRequest, `Write a "note" that says what was done, such as who was told.`)
	case utf8.RuneCountInString(c.Note) > maxNote:
		return fault.New(fault.TooLarge, "A flag's note may hold at most %d characters.", maxNote)
	}
	named := func(f flag) bool { return f.ID == id && f.ClassID == classID }
	all, err := flagsTable.List(ctx, s.store)
	whose := slices.IndexFunc(all, func(fs flags) bool { return slices.ContainsFunc(fs.All, named) })
	if err != nil || whose < 0 {
		return cmp.Or[error](err, errNoFlag)
	}
	_, err = flagsTable.Change(ctx, s.store, all[whose].Learner, func(fs *flags) error {
		switch i := slices.IndexFunc(fs.All, named); {
		case i < 0:
			return errNoFlag
		case !fs.All[i].open():
			return fault.New(fault.Conflict, "This flag has been closed already, with another note.")
		case c.Text != "" && c.Text != fs.All[i].Text:
			return fault.New(fault.Conflict, "More has been written since you opened this flag. Read it, then close it.")
		default:
			fs.All[i].ClosedAt, fs.All[i].Note, fs.All[i].Harmless = time.Now().UnixMilli(), c.Note, c.Harmless
			fs.All[i].ClosedBy = by
			return nil
		}
	})
	if err != nil || !c.Harmless {
		return err
	}
	return s.Records.PutBack(context.WithoutCancel(ctx), all[whose].Learner)
}

// SetInitials writes initials, or a seat, beside a learner's label.
func (s *Service) SetInitials(ctx context.Context, name, initials string) error {
	if initials = strings.Join(strings.Fields(initials), " "); utf8.RuneCountInString(initials) > maxInitials {
		return fault.New(fault.TooLarge, "A seat or initials may hold at most %d characters.", maxInitials)
	}
	_, err := learnerTable.Change(ctx, s.store, name, func(l *Learner) error {
		if l.Initials = initials; l.Name == "" {
			return errNoLearner
		}
		return nil
	})
	return err
}
