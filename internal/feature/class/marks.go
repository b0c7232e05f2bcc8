package class

import (
	"context"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
)

// maxMark leaves room for a grade and a few words.
const maxMark = 100

// SetMark stores the teacher's mark with a learner's seat, so that it goes when they do. Empty removes it.
func (s *Service) SetMark(ctx context.Context, classID, name, mark string) error {
	if mark = strings.Join(strings.Fields(mark), " "); utf8.RuneCountInString(mark) > maxMark {
		return fault.New(fault.TooLarge, "A mark may hold at most %d characters.", maxMark)
	}
	_, err := seatTable(classID).Change(ctx, s.store, name, func(seat *Seat) error {
		if seat.Mark == mark {
			return store.ErrUnchanged
		} else if seat.Name == "" {
			return errNoLearner
		}
		seat.Mark = mark
		return nil
	})
	return err
}
