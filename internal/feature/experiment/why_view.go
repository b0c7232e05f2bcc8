package experiment

import (
	"cmp"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment/cause"
	"glassbox/internal/feature/experiment/passage"
)

// The outcomes that are no cause.Stop.
const (
	outcomeFound      = "found"
	outcomeSearching  = "searching"
	outcomeConfirming = "confirming"
	outcomeStopped    = "stopped"
	outcomeEachCard   = "each_card"
)

// The kinds of cause.
const (
	causeAlone    = "alone"
	causeEither   = "either"
	causeTogether = "together"
)

const whyTest = "a sequential test on runs made after the search, which names any false cause in at most 1% of experiments"

// around is how many characters are shown on each side of an excerpt.
const around = 160

// reading works out a Why's result from the log.
type reading struct {
	*Stored
	session *session.Session
	take    *session.Take
}

func readWhy(s *session.Session, x *Stored) reading {
	return reading{x, s, s.Call(x.Subjects[0].StartSeq)}
}

func (r reading) share(arm int) Proportion {
	if arm < 0 {
		return Proportion{}
	}
	return proportion(r.Sought(), finished(r.Arms[arm]))
}

// example is the start of a reply that passed, or did not, as asked. Failing that it is any.
func (r reading) example(trials []Trial, passed bool) TrialReply {
	sought := r.Sought()
	i := slices.IndexFunc(trials, func(t Trial) bool { return sought.Applies(t.Reply()) && sought.Judge(t.Reply()).Passed == passed })
	reply := replyView(sought, trials[max(0, i)])
	reply.Text = clip.Chars(reply.Text, exampleLength)
	return reply
}

func (r reading) fresh(c Claim, arm int) []Trial {
	return finished(&Arm{Trials: r.Arms[arm].Trials[c.Stale[arm]:]})
}

// weigh gives the evidence of each test of a claim, and how many of them passed in a row.
func (r reading) weigh(claim int) (all []cause.Evidence, passed int) {
	c := r.Claims[claim]
	for i, t := range c.Tests {
		all = append(all, cause.Weigh(claim, outcomes(r.Sought(), r.fresh(c, t.With)), outcomes(r.Sought(), r.fresh(c, t.Without))))
		if all[i].Passed && passed == i {
			passed++
		}
	}
	return all, passed
}

// best gives the claim that is named, with the evidence of the tests that count. Without any, it is the last claim.
func (r reading) best() (Claim, []cause.Evidence) {
	var evidence [][]cause.Evidence
	var tests, passed []int
	for i := range r.Claims {
		all, n := r.weigh(i)
		evidence, tests, passed = append(evidence, all[:n]), append(tests, len(all)), append(passed, n)
	}
	if i := cause.Best(tests, passed); i >= 0 {
		return r.Claims[i], evidence[i]
	} else if len(r.Claims) > 0 {
		return r.Claims[len(r.Claims)-1], nil
	}
	return Claim{}, nil
}

func (r reading) asksAnother() bool { return r.Subjects[0].Model != r.take.Model }

func (r reading) attribution() *Attribution {
	a := &Attribution{ExperimentID: r.ID, Samples: r.Samples, Cards: []CardEffect{}, Together: [][]string{}, Causes: []Cause{}, Test: whyTest, Threshold: alpha}
	for _, arm := range r.Arms {
		a.Calls += len(finished(arm))
	}
	if base := r.share(unchanged(r.Stored, 0)); base.Runs > 0 {
		a.Baseline = shareOf(base)
	}
	var effects map[string]CardEffect
	if r.Search == nil {
		effects = r.readEarlier(a)
	} else {
		effects = r.readSearch(a)
	}
	if a.Headline, a.Summary = r.inWords(a); r.asksAnother() {
		a.Summary += " The runs were of " + r.Subjects[0].Model + ", and not of the step's own model."
	}
	if a.Outcome == string(cause.Never) {
		a.Warning = a.Summary
	}
	var tools []string
	for id := range effects {
		if isTool(id) {
			tools = append(tools, id)
		}
	}
	slices.Sort(tools)
	for _, id := range slices.Concat([]string{model.SourceInstructions}, r.take.Input.Context, tools) {
		if effect, ok := effects[id]; ok {
			a.Cards = append(a.Cards, effect)
		} else if id != model.SourceInstructions {
			a.Cards = append(a.Cards, CardEffect{ID: id, Verdict: "unsent", Unit: len(effects) + len(a.Cards)})
		}
	}
	return a
}

// readSearch fills in what the search has found, and gives each sent card's effect.
func (r reading) readSearch(a *Attribution) map[string]CardEffect {
	claim, evidence := r.best()
	if r.Search.Question.CardID != "" {
		a.Question = new(r.passage(r.Search.Question))
	}
	for _, place := range claim.Needs {
		a.Needs = append(a.Needs, r.passage(place))
	}
	switch {
	case r.End == nil:
		r.readSuspects(a)
	case len(evidence) > 0:
		a.Outcome = outcomeFound
	case r.Searched == nil:
		a.Outcome = outcomeStopped
	case r.Searched.Stop == cause.Confirmed: // by a check that has since been mended
		a.Outcome = string(cause.Unclear)
	default:
		a.Outcome = string(r.Searched.Stop)
	}
	if r.Searched != nil && r.Searched.Stop == cause.Anyway && r.share(r.Searched.Bare).Runs > 0 {
		a.Bare = new(r.side(r.Searched.Bare, r.share(r.Searched.Bare), finished(r.Arms[r.Searched.Bare]), true))
	}

	effects := r.unmeasured(a.Outcome)
	if a.Outcome != outcomeFound {
		return effects
	}
	found := Cause{Kind: causeAlone, Partial: len(evidence) < len(claim.Tests)}
	groups := map[int][]string{}
	for i, e := range evidence {
		t := claim.Tests[i]
		part := CausePart{
			Passage: r.passage(t.Place), Group: t.Group,
			With:    r.side(t.With, wilson(e.With, e.Pairs), r.fresh(claim, t.With), true),
			Without: r.side(t.Without, wilson(e.Without, e.Pairs), r.fresh(claim, t.Without), false),
		}
		part.Evidence = r.evidence(claim, t, part)
		found.Parts, groups[t.Group] = append(found.Parts, part), append(groups[t.Group], t.Place.CardID)
		found.Repeats = found.Repeats || t.Open
		for _, id := range append([]string{t.Place.CardID}, t.Place.With...) {
			effects[id] = CardEffect{
				ID: id, Unit: cmp.Or(effects[id].Unit, len(effects)), Verdict: "matters", Significant: true, Effect: shareOf(part.With.Proportion) - shareOf(part.Without.Proportion),
				Without: &Absence{Proportion: part.Without.Proportion, P: 1 / e.Stake, Among: 1, Arm: t.Without, Example: part.Without.Example},
			}
		}
	}
	for _, part := range found.Parts {
		if ids := groups[part.Group]; len(ids) > 1 {
			a.Together, found.Kind = append(a.Together, slices.Compact(ids)), causeEither
			groups[part.Group] = nil
		}
	}
	if len(groups) > 1 {
		found.Kind = causeTogether
	}
	a.Causes = append(a.Causes, found)
	return effects
}

// unmeasured gives every sent card the verdict that it has unless it is named. A call and its result share a unit.
func (r reading) unmeasured(outcome string) map[string]CardEffect {
	verdict := "untested"
	if outcome == outcomeFound || outcome == string(cause.Anyway) {
		verdict = "noise"
	}
	effects, units := map[string]CardEffect{}, map[string]int{}
	if r.take.Input.Setup.Instructions != "" {
		effects[model.SourceInstructions] = CardEffect{ID: model.SourceInstructions, Verdict: verdict, Unit: 1}
	}
	for _, c := range r.session.Lookup(r.take.Input.Context) {
		pair := cmp.Or(c.Metadata.PairID, c.ID)
		units[pair] = cmp.Or(units[pair], len(effects)+1)
		effects[c.ID] = CardEffect{ID: c.ID, Verdict: verdict, Unit: units[pair]}
	}
	if e, ok := effects[r.Search.Question.CardID]; ok {
		e.Verdict = "needed"
		effects[e.ID] = e
	}
	for _, id := range r.Search.Unsent {
		delete(effects, id)
	}
	return effects
}

func (r reading) side(arm int, share Proportion, trials []Trial, passed bool) TestedRequest {
	return TestedRequest{Proportion: share, Arm: arm, Example: r.example(trials, passed)}
}

// readSuspects says where a running search stands.
func (r reading) readSuspects(a *Attribution) {
	a.Outcome, a.Suspects = outcomeSearching, &Suspects{Among: []Passage{}, Leads: []Passage{}}
	var now Suspicion
	var since int
	for i, arm := range r.Arms {
		if arm.Suspicion != nil {
			now, since = *arm.Suspicion, i
		}
	}
	if n := len(r.Claims); n > 0 && r.Claims[n-1].Arms > since {
		a.Outcome, now = outcomeConfirming, Suspicion{All: now.All}
		for _, t := range r.Claims[n-1].Tests {
			now.Leads = append(now.Leads, t.Place)
		}
	}
	a.Suspects.Left, a.Suspects.All = now.Left, now.All
	for _, place := range now.Among {
		a.Suspects.Among = append(a.Suspects.Among, r.glimpse(place))
	}
	for _, place := range now.Leads {
		a.Suspects.Leads = append(a.Suspects.Leads, r.glimpse(place))
	}
}

// glimpse is a passage for a list that is sent again after every call.
func (r reading) glimpse(place Place) Passage {
	p := r.passage(place)
	p.Text = clip.Chars(p.Text, exampleLength)
	return p
}

func (r reading) passage(place Place) Passage {
	words, editable := place.words(r.session, r.take.Input)
	p := Passage{CardID: place.CardID, Excerpt: place.Excerpt, Text: cmp.Or(place.Excerpt, words), Editable: editable}
	if tool, is := strings.CutPrefix(place.CardID, model.SourceTool); place.Quoted {
		p.Text = passage.Unquote(p.Text)
	} else if is {
		p.Text = cmp.Or(p.Text, tool)
	}
	if s, found := place.in(words); found && place.Excerpt != "" {
		if p.Before, p.After = clip.Tail(words[:s.Start], around), clip.Chars(words[s.End:], around); strings.Contains(strings.TrimSpace(words), "\n") {
			p.Line = 1 + strings.Count(words[:s.Start], "\n")
		}
	}
	p.Name = r.nameOf(place, p.Line)
	return p
}

// repairedArms are those whose repairs bear on the result: the unchanged request, and those of the evidence.
func (r reading) repairedArms() (arms []*Arm) {
	if i := unchanged(r.Stored, 0); i >= 0 {
		arms = append(arms, r.Arms[i])
	}
	claim, evidence := r.best()
	for _, t := range claim.Tests[:len(evidence)] {
		arms = append(arms, r.Arms[t.With], r.Arms[t.Without])
	}
	return arms
}
