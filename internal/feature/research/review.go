package research

import (
	"context"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/research/api"
)

// maxQueryWords keeps a search within what the database takes.
const maxQueryWords = 50

// Summary is a row of a List, for other features to name.
type Summary = api.ResearchSummary

// Filter chooses records. Each zero field lets all through.
type Filter struct {
	Query, Class string
	State        api.ResearchState
	// Ready is first, second, review or not_review.
	Ready         string
	Limit, Offset int
}

// readyLevel is enough to tell a readiness, since each one needs those before it.
func readyLevel(r api.Readiness) int {
	return slices.Index([]bool{r.FirstPass, r.SecondPass, r.Review, false}, false)
}

// List returns the actor's records, newest first. A teacher's include their classes', and the owner's are everyone's.
func (s *Service) List(ctx context.Context, a Actor, f Filter) (list api.ResearchList, err error) {
	where := rowFilter{Class: f.Class, State: string(f.State), Query: f.Query, Limit: f.Limit, Offset: f.Offset}
	if !a.Owner {
		where.Reader, where.Taught = a.Name, a.Classes
	}
	if f.State != "" {
		if err := checkState("state", f.State); err != nil {
			return list, err
		}
	}
	if len(strings.Fields(f.Query)) > maxQueryWords {
		return list, fault.New(fault.TooLarge, "A search may hold at most %d words.", maxQueryWords)
	}
	levels := []string{"", "first", "second", "review"}
	if f.Ready == "not_review" {
		where.ReadyBelow = len(levels) - 1
	} else if where.ReadyFrom = slices.Index(levels, f.Ready); where.ReadyFrom < 0 {
		return list, fault.New(fault.BadRequest, `"ready" must be first, second, review or not_review.`)
	}
	rows, total, err := s.rows.summaries(ctx, where)
	if err != nil {
		return list, err
	}
	list.Total = total
	list.Sessions, err = decodeAll[api.ResearchSummary](rows)
	for i := 0; i < len(list.Sessions) && !a.Teacher; i++ {
		list.Sessions[i].Signals.ObserverCheckCount = 0
	}
	return list, err
}

// Glance counts where the records stand, and what holds them there.
func Glance(records []api.ResearchSummary) api.ClassGlance {
	glance := api.ClassGlance{Total: len(records)}
	for _, r := range records {
		if r.Returned == api.SentBack {
			glance.SentBack++
		} else if r.State == api.StateReview {
			glance.Waiting++
		}
	}
	for _, state := range api.ResearchStates {
		g, lacking := api.StateGlance{State: state, Needs: []api.NeedGlance{}}, map[string]int{}
		for _, r := range records {
			if r.State != state {
				continue
			}
			g.Count++
			g.Stuck += min(1, len(r.Missing))
			for _, m := range r.Missing {
				lacking[m.Code]++
			}
		}
		for _, n := range needs {
			if lacking[n.code] > 0 {
				g.Needs = append(g.Needs, api.NeedGlance{Code: n.code, Label: n.label, Count: lacking[n.code]})
			}
		}
		slices.SortStableFunc(g.Needs, func(a, b api.NeedGlance) int { return b.Count - a.Count })
		glance.States = append(glance.States, g)
	}
	return glance
}

// Packet returns the part of a record that is fit to hand on.
func (s *Service) Packet(ctx context.Context, a Actor, id string) (api.ReviewPacket, error) {
	r, err := s.load(ctx, a, id)
	if err != nil {
		return api.ReviewPacket{}, err
	}
	v := r.view(a)
	return api.ReviewPacket{
		Version: v.Version, SessionID: v.SessionID, Label: r.Label, SavedAt: v.SavedAt, State: v.State, Readiness: v.Readiness, Missing: r.missing(api.StateReview),
		Signals: v.Signals, Evidence: v.Evidence, Worksheet: v.Worksheet, Passes: v.Passes, SourceCards: v.SourceCards, Reflection: v.Reflection, Observer: v.Observer,
	}, nil
}

// CountByClass counts each class's records.
func (s *Service) CountByClass(ctx context.Context) (map[string]int, error) {
	return s.rows.countByClass(ctx)
}

// HasWork reports whether a learner has a record.
func (s *Service) HasWork(ctx context.Context, name string) (bool, error) {
	ids, err := s.rows.ownedBy(ctx, name)
	return len(ids) > 0, err
}
