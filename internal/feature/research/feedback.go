package research

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/research/api"
)

// The limits of a record's feedback, which takes none of the student's own room in it.
const (
	maxComments      = 200
	maxRounds        = 20
	maxFeedbackText  = 2000
	maxFeedbackBytes = 4 * MaxRecord
)

var errNoField = fault.New(fault.BadRequest, `This work has no such "field". Name one as worksheet.intent or source_cards.ID.title. Its source card may have been removed.`)

// FeedbackText checks what a teacher wrote for a student.
func FeedbackText(name, text string) (string, error) {
	switch text = strings.TrimSpace(strings.ReplaceAll(text, "\x00", "")); {
	case !filled(text):
		return "", fault.New(fault.BadRequest, "Write the %s first.", name)
	case utf8.RuneCountInString(text) > maxFeedbackText:
		return "", fault.New(fault.TooLarge, "A %s may hold at most %d characters.", name, maxFeedbackText)
	}
	return text, nil
}

// returned says what has become of work that was sent back. It is empty if it never was.
func (w *work) returned() string {
	switch rounds := w.Feedback.Rounds; {
	case len(rounds) == 0:
		return ""
	case rounds[len(rounds)-1].ResubmittedAt == "":
		return api.SentBack
	}
	return api.Resubmitted
}

// changeFeedback redacts what the change adds as it would the guide's words, since the student reads it.
func (s *Service) changeFeedback(ctx context.Context, a Actor, id string, change func(*record) error) (api.ResearchRecord, error) {
	r, err := s.update(ctx, a, id, s.load, func(r *record) error {
		before := r.clone()
		if err := change(r); err != nil {
			return err
		}
		purge := r.purge
		if _, err := s.scrub(ctx, a, r, &before, corrections{}); err != nil {
			return err
		}
		r.purge, r.SavedAt = r.purge || purge, time.Now()
		if size := len(encode(r.Feedback)); size > maxFeedbackBytes && size > len(encode(before.Feedback))+maxFeedbackText {
			return fault.New(fault.TooLarge, "The earlier versions of this work fill the %d MiB that they may take. Comment on its fields instead.", maxFeedbackBytes>>20)
		}
		return nil
	})
	if err != nil {
		return api.ResearchRecord{}, err
	}
	return s.show(ctx, a, r), nil
}

// Comment adds a teacher's comment to a field.
func (s *Service) Comment(ctx context.Context, a Actor, entry api.FieldCommentEntry) (api.ResearchRecord, error) {
	text, err := FeedbackText("comment", entry.Text)
	if err != nil {
		return api.ResearchRecord{}, err
	}
	return s.changeFeedback(ctx, a, entry.SessionID, func(r *record) error {
		if keyed(new(r.version()))[entry.Field] == nil {
			return errNoField
		} else if len(r.Feedback.Comments) >= maxComments {
			return fault.New(fault.TooLarge, "A piece of work holds at most %d comments. Delete one first.", maxComments)
		}
		r.Feedback.Comments = append(r.Feedback.Comments, api.FieldComment{ID: newID(), Field: entry.Field, Text: text, By: a.Byline, CreatedAt: wire.Timestamp(time.Now())})
		return nil
	})
}

// DeleteComment removes a comment, if it is still there.
func (s *Service) DeleteComment(ctx context.Context, a Actor, id, commentID string) (api.ResearchRecord, error) {
	return s.changeFeedback(ctx, a, id, func(r *record) error {
		r.Feedback.Comments = slices.DeleteFunc(r.Feedback.Comments, func(c api.FieldComment) bool { return c.ID == commentID })
		r.purge = true
		return nil
	})
}

// SendBack keeps the work as the teacher read it, and asks the student to revise it.
func (s *Service) SendBack(ctx context.Context, a Actor, ask api.SendingBack) (api.ResearchRecord, error) {
	message, err := FeedbackText("message", ask.Message)
	if err != nil {
		return api.ResearchRecord{}, err
	}
	return s.changeFeedback(ctx, a, ask.SessionID, func(r *record) error {
		switch {
		case r.returned() == api.SentBack:
			return fault.New(fault.Conflict, "This work has been sent back already, and is not resubmitted yet. Add a comment, or take that message back first.")
		case ask.BaseRevision != nil && *ask.BaseRevision != r.Revision:
			return fault.New(fault.Conflict, "The student has changed this work since you read it. Read it again before you send it back.")
		case len(r.Feedback.Rounds) >= maxRounds:
			return fault.New(fault.TooLarge, "A piece of work can be sent back at most %d times. Comment on its fields instead.", maxRounds)
		}
		r.Feedback.Rounds = append(r.Feedback.Rounds, api.Round{Message: message, By: a.Byline, SentBackAt: wire.Timestamp(time.Now()), Reviewed: r.version()})
		return nil
	})
}

// TakeBack undoes the last SendBack, unless the student has answered it.
func (s *Service) TakeBack(ctx context.Context, a Actor, id string) (api.ResearchRecord, error) {
	return s.changeFeedback(ctx, a, id, func(r *record) error {
		if r.returned() != api.SentBack {
			return fault.New(fault.Conflict, "There is no message to take back. The student may have resubmitted this work.")
		}
		r.Feedback.Rounds, r.purge = r.Feedback.Rounds[:len(r.Feedback.Rounds)-1], true
		return nil
	})
}

// Resubmit hands revised work in. It must have come at least as far as when it was reviewed. A repeat changes nothing.
func (s *Service) Resubmit(ctx context.Context, a Actor, id string) (api.ResearchRecord, error) {
	return s.changeFeedback(ctx, a, id, func(r *record) error {
		switch r.returned() {
		case "":
			return fault.New(fault.Conflict, "This work has not been sent back, so there is nothing to resubmit. Your teacher reads it as it is saved.")
		case api.Resubmitted:
			return nil
		}
		round := &r.Feedback.Rounds[len(r.Feedback.Rounds)-1]
		if err := r.gate(round.Reviewed.State); err != nil {
			return err
		}
		if round.ResubmittedAt = wire.Timestamp(time.Now()); place(r.State) < place(round.Reviewed.State) {
			r.moveTo(round.Reviewed.State)
		}
		return s.dropDeleted(ctx, r)
	})
}
