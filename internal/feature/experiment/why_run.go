package experiment

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/feature/experiment/cause"
)

// mostSuspects is how few they must be to be named.
const mostSuspects = 8

// searcher is the cause.Model of a real one. It stores a request as an arm when that is first sent or claimed.
type searcher struct {
	*run
	ctx      context.Context //nolint:containedctx // it lives for one call of cause.Find
	requests []*request
	// numbers finds a request by the hash of its bytes.
	numbers   map[string]int
	suspicion *Suspicion
}

type request struct {
	variant engine.Variant
	// arm is -1 until it is stored.
	arm int
}

func (r *run) search(ctx context.Context) error {
	m := &searcher{run: r, ctx: ctx, numbers: map[string]int{}}
	found, err := cause.Find(cause.Question{Pieces: r.layout.pieces, Samples: r.Samples, Limit: r.Search.MostCalls, OfArgument: r.Sought().AboutArguments()}, m)
	if errors.Is(err, errMostSpent) {
		found.Stop = cause.OutOfCalls
	} else if err != nil {
		return err
	}
	ended := &SearchEnded{ID: r.ID, Stop: found.Stop, Bare: -1}
	if found.Bare != cause.Unsendable {
		ended.Bare = m.requests[found.Bare].arm
	}
	return r.note(ctx, ended)
}

func (m *searcher) Request(without cause.Set) (int, error) {
	n, _, err := m.number(m.layout.variant(m.Subjects[0], without))
	return n, err
}

// Pair also takes from the first request what only the second would lose: a stranded answer, or reasoning that is sealed to all before it.
func (m *searcher) Pair(with, without cause.Set) (a, b int, err error) {
	with = with.Plus(m.layout.stranded(without))
	first, second := m.layout.variant(m.Subjects[0], with), m.layout.variant(m.Subjects[0], without)
	b, sent, err := m.number(second)
	if err != nil || b == cause.Unsendable {
		return b, b, err
	}
	a, both, err := m.number(first)
	lost := false
	for _, id := range slices.Concat(m.layout.members...) {
		if both[id] && !sent[id] && !second.Without[id] && second.Texts[id] == first.Texts[id] {
			if !lost {
				first, lost = m.layout.variant(m.Subjects[0], with), true
			}
			first.Without[id] = true
		}
	}
	if lost {
		a, _, err = m.number(first)
	}
	return a, b, err
}

// number renders a variant, and also gives the sources that it sends. The bytes are not kept, as there may be a hundred long requests.
func (m *searcher) number(v engine.Variant) (int, map[string]bool, error) {
	trial, err := m.session.Prepare(m.ctx, v)
	if fault.Is(err, fault.NothingToAnswer) {
		return cause.Unsendable, nil, nil
	} else if err != nil {
		return cause.Unsendable, nil, err
	}
	n, known := m.numbers[trial.Request.SHA256]
	if !known {
		n, m.requests = len(m.requests), append(m.requests, &request{variant: v, arm: -1})
		m.numbers[trial.Request.SHA256] = n
	}
	return n, sourcesOf(trial), nil
}

// stored renders a request again, and stores it if that has not been done.
func (m *searcher) stored(n int) (arm int, trial *engine.Trial, err error) {
	q := m.requests[n]
	if trial, err = m.session.Prepare(m.ctx, q.variant); err != nil {
		return 0, nil, err
	} else if again, known := m.numbers[trial.Request.SHA256]; !known || again != n {
		return 0, nil, fault.New(fault.Conflict, "The model's settings or tools changed during this experiment, so its requests are no longer alike. Start it afresh.")
	} else if q.arm < 0 {
		q.arm, err = m.add(m.ctx, &ArmAdded{Suspicion: m.suspicion}, trial)
	}
	return q.arm, trial, err
}

func (m *searcher) Run(n, times int) ([]cause.Outcome, error) {
	arm, trial, err := m.stored(n)
	if err != nil {
		return nil, err
	}
	trials, err := m.sample(m.ctx, arm, trial, times)
	return outcomes(m.Sought(), trials), err
}

func outcomes(sought check.Check, trials []Trial) (all []cause.Outcome) {
	for _, t := range trials {
		switch {
		case t.Unfinished:
		case !sought.Applies(t.Reply()):
			all = append(all, cause.NoCall)
		case sought.Judge(t.Reply()).Passed:
			all = append(all, cause.Hit)
		default:
			all = append(all, cause.Miss)
		}
	}
	return all
}

func (m *searcher) Suspect(among []int, leads [][]int) {
	l := m.layout
	m.suspicion = &Suspicion{Left: len(among), All: len(l.pieces), Leads: l.places(leads)}
	for _, i := range among {
		place := Place{CardID: l.texts[l.pieces[i].Text].CardID}
		if len(among) <= mostSuspects {
			place = l.place([]int{i})
			place.Excerpt = clip.Head(place.Excerpt, exampleLength)
		} else if n := len(m.suspicion.Among); n > 0 && m.suspicion.Among[n-1].CardID == place.CardID {
			continue
		}
		if m.suspicion.Among = append(m.suspicion.Among, place); len(m.suspicion.Among) > mostSuspects {
			m.suspicion.Among = nil
			return
		}
	}
}

func (m *searcher) Claim(c cause.Claim) error {
	claimed := &CauseClaimed{ID: m.ID, Needs: m.layout.places(c.Needs)}
	m.suspicion = nil
	for _, t := range c.Tests {
		with, _, err := m.stored(t.With)
		without, _, other := m.stored(t.Without)
		if err = cmp.Or(err, other); err != nil {
			return err
		}
		claimed.Tests = append(claimed.Tests, ClaimedPart{Place: m.layout.place(t.Part), Group: t.Group, Open: t.Open, With: with, Without: without})
	}
	return m.note(m.ctx, claimed)
}
