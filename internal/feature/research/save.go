package research

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/research/api"
)

// The limits of a record.
const (
	MaxRecord = 1 << 20
	maxCards  = 50
)

// ErrTooLarge refuses a record over MaxRecord.
var ErrTooLarge = fault.New(fault.TooLarge, "A research record may hold at most %d MiB, its chat included. Shorten the longest notes, or start a new record.", MaxRecord>>20)

// checkSize refuses unless the work fits with room to spare.
func (w *work) checkSize(room int) error {
	own := *w
	own.Feedback = api.Feedback{}
	if len(encode(&own))+room > MaxRecord {
		return ErrTooLarge
	}
	return nil
}

// checkRoom lets someone who has no room left still shorten a record, or hide words in it.
func (s *Service) checkRoom(ctx context.Context, r *record, before *work) error {
	grown := len(encode(&r.work)) - len(encode(before))
	if r.row.Stamp != "" && (grown <= 0 || r.purge) {
		return nil
	}
	return s.engine.Fits(ctx, r.row.Owner, "", func() int { return grown })
}

// Save redacts the parts that are present and puts them in place of the stored ones.
func (s *Service) Save(ctx context.Context, a Actor, save api.ResearchSave) (api.ResearchSaved, error) {
	if err := admit(a, &save); err != nil {
		return api.ResearchSaved{}, err
	}
	out := api.ResearchSaved{Status: "saved", SessionID: cmp.Or(save.SessionID, newID())}
	load := s.loadOrBegin
	if save.BaseRevision != nil && save.SessionID != "" {
		load = s.load // an open page must not bring a deleted record back
	}
	c := corrections{save.Hide, save.Keep, save.Preview}
	var found *findings
	change := func(r *record) (err error) {
		before := r.clone()
		r.replace(save)
		if err := r.checkSize(0); err != nil {
			return err
		}
		if found, err = s.scrub(ctx, a, r, &before, c); err != nil {
			return err
		}
		if err := s.checkChange(ctx, a, r, &before, c, save.BaseRevision != nil); err != nil {
			return err
		}
		// A repeat of a save whose answer was lost overwrites nothing, so it is no conflict.
		writes := save.Worksheet != nil || save.SourceCards != nil || save.Reflection != nil
		if writes && save.BaseRevision != nil && *save.BaseRevision != r.Revision && !r.sameAs(&before) {
			return fault.New(fault.Conflict, "This research was changed somewhere else, perhaps in another tab. Load the newer version before you save.")
		}
		if save.BaseObserver != nil && save.Observer != nil && *save.BaseObserver != before.Observer && r.Observer != before.Observer {
			return fault.New(fault.Conflict, "The checklist or the note was changed somewhere else, perhaps in another tab. Load the newer version before you save.")
		}
		if err := s.dropDeleted(ctx, r); err != nil {
			return err
		}
		if err := s.checkRoom(ctx, r, &before); err != nil {
			return err
		}
		out.PrivatePatternDetected, out.Removed = found.any(), found.in(sentParts(save)...)
		r.SavedAt = time.Now()
		return nil
	}

	var r *record
	var err error
	if !save.Preview {
		if r, err = s.update(ctx, a, out.SessionID, load, change); err == nil {
			err = s.sweepOthers(ctx, r, found, c)
		}
	} else if r, err = load(ctx, a, out.SessionID); err == nil {
		out.Status, err = "preview", r.apply(change)
	}
	if err != nil {
		return api.ResearchSaved{}, err
	}
	out.Record = s.show(ctx, a, r)
	out.SavedAt = out.Record.SavedAt
	return out, nil
}

func (w *work) replace(save api.ResearchSave) {
	if save.Worksheet != nil {
		w.Worksheet = save.Worksheet.Worksheet
		if !filled(w.Worksheet.Intent) {
			w.Worksheet.Intent = cmp.Or(save.Worksheet.Question, save.Question, w.Worksheet.Intent)
		}
	} else if save.Question != "" {
		w.Worksheet.Intent = save.Question
	}
	if save.SourceCards != nil {
		w.SourceCards = slices.Clone(*save.SourceCards)
	}
	if save.Reflection != nil {
		w.Reflection = *save.Reflection
	}
	if save.Observer != nil {
		w.Observer = *save.Observer
	}
	if save.ChatTurns != nil {
		w.ChatTurns = slices.Clone(*save.ChatTurns)
	}
}

// sentParts are the starts of the paths whose text came with the save.
func sentParts(save api.ResearchSave) (parts []string) {
	for part, sent := range map[string]bool{
		"worksheet.": save.Worksheet != nil, "worksheet.intent": save.Question != "" && save.Worksheet == nil, "source_cards.": save.SourceCards != nil,
		"reflection.": save.Reflection != nil, "observer.": save.Observer != nil, "chat_turns.": save.ChatTurns != nil,
	} {
		if sent {
			parts = append(parts, part)
		}
	}
	return parts
}

// admit checks a save, and completes it. Afterwards each field that is not
// redacted holds one of a few fixed words, an id or a time.
func admit(a Actor, save *api.ResearchSave) error {
	if !a.Teacher {
		if save.Observer != nil && *save.Observer != (api.Observer{}) {
			return fault.New(fault.Forbidden, `Only the teacher can write the "observer" part. Save without it.`)
		}
		save.Observer, save.ChatTurns = nil, nil
	}
	if save.Observer != nil {
		for _, f := range checklist(save.Observer) {
			if !slices.Contains([]string{"yes", "no", ""}, *f.text) {
				return fault.New(fault.BadRequest, `%s must be "yes", "no" or empty.`, f.path)
			}
		}
	}
	if save.SourceCards != nil {
		if err := admitCards(*save.SourceCards); err != nil {
			return err
		}
	}
	if save.ChatTurns != nil {
		if err := admitTurns(*save.ChatTurns); err != nil {
			return err
		}
	}
	return corrections{hide: save.Hide, keep: save.Keep}.check()
}

func admitCards(cards []api.SourceCard) error {
	if len(cards) > maxCards {
		return fault.New(fault.TooLarge, "A research record may hold at most %d source cards, and this has %d. Remove some.", maxCards, len(cards))
	}
	taken := map[wire.Text]bool{}
	for i := range cards {
		c := &cards[i]
		if c.Decision = cmp.Or(c.Decision, "pending"); !slices.Contains([]string{"pending", "accepted", "rejected"}, c.Decision) {
			return fault.New(fault.BadRequest, `source_cards.%d.decision must be "pending", "accepted" or "rejected".`, i)
		}
		if taken[c.ID] || !idPattern().MatchString(string(c.ID)) {
			c.ID = wire.Text(newID())
		}
		taken[c.ID] = true
	}
	return nil
}

func admitTurns(turns []api.ChatTurn) error {
	for i := range turns {
		turn := &turns[i]
		if turn.Role != student && turn.Role != agent {
			return fault.New(fault.BadRequest, `chat_turns.%d.role must be "student" or "agent".`, i)
		}
		at, ok := readTime(string(turn.CreatedAt))
		if !ok {
			return fault.New(fault.BadRequest, `chat_turns.%d.created_at must be a time such as "2026-03-01T09:30:00Z", Unix milliseconds, or empty.`, i)
		}
		turn.CreatedAt = wire.Text(at)
	}
	return nil
}

// readTime gives RFC 3339. A time with no zone is taken to be in UTC, and none at all to be now.
func readTime(text string) (string, bool) {
	if text == "" {
		return wire.Timestamp(time.Now()), true
	}
	if _, err := time.Parse(time.RFC3339, text); err == nil {
		return text, true
	}
	for _, layout := range []string{time.DateTime, time.DateOnly} {
		if t, err := time.Parse(layout, strings.Replace(text, "T", " ", 1)); err == nil {
			return wire.Timestamp(t), true
		}
	}
	ms, err := strconv.ParseUint(text, 10, 47) // which ends before the year 9999
	return wire.Timestamp(time.UnixMilli(int64(ms))), err == nil
}
