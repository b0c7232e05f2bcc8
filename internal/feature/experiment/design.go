package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/experiment/cause"
)

// alternatives is how many of the likeliest tokens are asked for. Some providers allow no more.
const alternatives = 5

// terms are one kind's numbers of subjects and samples.
type terms struct{ subjects, least, most, usual, local int }

var kinds = map[Kind]terms{
	KindRepeat:  {subjects: 1, least: 2, most: MaxSamples, usual: 5, local: 3},
	KindCompare: {subjects: 2, least: 1, most: MaxSamples, usual: 10, local: 5},
	KindWhy:     {subjects: 1, least: 8, most: MaxSamples, usual: 30, local: 30},
	KindTokens:  {subjects: 1, least: 1, most: 1, usual: 1, local: 1},
}

// design is an experiment that has been checked and not started.
type design struct {
	ExperimentStarted
	// trials are the subjects' unchanged requests, and calls what sending each once should take.
	trials []*engine.Trial
	calls  []forecast
	// layout is a Why's, and fixed the second side of a fix.
	layout *layout
	fixed  engine.Variant
	// before is how the unchanged request did in the Why that a fix follows.
	before   Proportion
	estimate Estimate
	// cases, if there are any, go with the trials.
	cases []Case
}

type forecast struct {
	tokens int
	// cost is nil when the price is unknown.
	cost *float64
	ms   int64
}

// Estimate says what an experiment would take. It calls no model.
func (l *Service) Estimate(ctx context.Context, s *engine.Session, ask ExperimentAsk) (Estimate, error) {
	closeAbandoned(ctx, s)
	d, err := newDesign(ctx, s, ask, true)
	if err != nil {
		return Estimate{}, err
	}
	if err := d.admit(ctx, s); err != nil {
		f := fault.From(err)
		d.estimate.Refusal = &wire.Failure{Error: f.Message, Code: f.Code}
	}
	return d.estimate, nil
}

// newDesign takes a fix that has no texts yet, if it is only for an estimate.
func newDesign(ctx context.Context, s *engine.Session, ask ExperimentAsk, estimating bool) (d *design, err error) {
	d = &design{ExperimentStarted: ExperimentStarted{Kind: Kind(ask.Kind), Check: ask.Check, Probe: ask.Short}}
	t, known := kinds[d.Kind]
	switch {
	case !known:
		return nil, fault.New(fault.BadRequest, `There is no experiment %.40q. The kinds are "repeat", "compare", "why" and "tokens".`, ask.Kind)
	case ask.Samples != nil && (*ask.Samples < t.least || *ask.Samples > t.most):
		return nil, fault.New(fault.BadRequest, "This experiment takes from %d to %d runs (samples), not %d.", t.least, t.most, *ask.Samples)
	}
	if !d.Check.Empty() && !d.Probe.Full().Empty() {
		return nil, fault.New(fault.BadRequest, `Give either a "check", or its short form with "contains" and "tool", but not both.`)
	} else if err := validate(d.Sought()); err != nil {
		return nil, err
	}
	if d.Kind == KindWhy && d.Sought().Empty() {
		return nil, fault.New(fault.BadRequest, `Say what to explain: some words ("contains"), a tool that was called ("tool"), or any "check".`)
	}
	switch {
	case d.Kind != KindCompare && d.Kind != KindWhy && slices.ContainsFunc(ask.Subjects, func(name TakeName) bool { return name.Model != "" }):
		err = fault.New(fault.BadRequest, "Only Compare and Why? can use another model than the step's own.")
	case ask.Fix == nil:
		d.Subjects, err = findSubjects(s, ask.Subjects, t.subjects)
	case d.Kind == KindCompare:
		s.Read(func(v engine.View) { err = d.planFix(v, *ask.Fix, estimating) })
	default:
		err = fault.New(fault.BadRequest, `A "fix" is tried by an experiment of the kind "compare".`)
	}
	if err != nil {
		return nil, err
	}
	if err := d.prepare(ctx, s); err != nil {
		return nil, err
	}
	switch {
	case ask.Samples != nil:
		d.Samples = *ask.Samples
	case d.estimate.Local:
		d.Samples = t.local
	default:
		d.Samples = t.usual
	}
	if needed := d.samplesNeeded(); ask.Samples == nil {
		d.Samples = max(d.Samples, needed)
	} else if needed > d.Samples {
		d.estimate.Warning = fmt.Sprintf("With %d of each, even the clearest result could be luck, so nothing can be proved. It takes at least %d runs.", d.Samples, needed)
	}
	if d.before.Runs > 0 {
		if needed := runsToShowFix(d.before); ask.Samples == nil {
			d.Samples = needed
		} else if needed > d.Samples && d.estimate.Warning == "" {
			d.estimate.Warning = fmt.Sprintf("With %d of each, a fix that works could look like luck. %d runs would very likely show it.", d.Samples, needed)
		}
	}
	if err := d.warnOfMissing(s); err != nil {
		return nil, err
	}
	d.addUp()
	return d, nil
}

func findSubjects(s *engine.Session, names []TakeName, want int) ([]Subject, error) {
	if len(names) != want {
		return nil, fault.New(fault.BadRequest, `This needs %d in "subjects", each such as {"step": 2}, and has %d.`, want, len(names))
	}
	subjects := make([]Subject, want)
	for i, name := range names {
		var subject Subject
		var err error
		s.Read(func(v engine.View) { subject, err = findSubject(v, name) })
		if err != nil {
			return nil, err
		}
		subject.Model = cmp.Or(name.Model, subject.Model)
		subjects[i] = subject
	}
	return subjects, nil
}

func findSubject(v engine.View, name TakeName) (Subject, error) {
	take, err := v.ModelTake(engine.TakeRef{BranchID: name.BranchID, Step: name.Step, Take: name.Take})
	switch {
	case err != nil:
		return Subject{}, err
	case v.Session.Call(take.Seq) == nil:
		return Subject{}, fault.New(fault.BadRequest, "Step %d wrote a summary. Experiments work on steps in which the model answered.", name.Step)
	case take.Status == session.InFlight:
		return Subject{}, fault.New(fault.Busy, "Step %d is still running. Wait for it to end.", name.Step)
	}
	return subjectOf(cmp.Or(name.BranchID, v.Session.Active.ID), name.Step, take), nil
}

// prepare renders each subject's unchanged request.
func (d *design) prepare(ctx context.Context, s *engine.Session) error {
	for i, subject := range d.Subjects {
		v := newVariant(subject)
		if d.Kind == KindTokens {
			v.Alternatives = alternatives
		} else if d.Fix != nil && i == 1 {
			v = d.fixed
		}
		trial, err := s.Prepare(ctx, v)
		if fault.Is(err, fault.UnknownModel) && len(d.Subjects) == 1 {
			return fault.New(fault.UnknownModel, "%v An experiment uses its step's own model, so first choose another in the lab, and retry the step on a branch. glassbox why takes --model.", err)
		} else if err != nil {
			return err
		}
		s.Read(func(v engine.View) {
			d.calls = append(d.calls, forecastOf(v.Session, v.Session.Call(subject.StartSeq), trial))
		})
		d.trials, d.estimate.Local = append(d.trials, trial), d.estimate.Local || isLocal(trial.Info)
	}
	if d.Kind != KindWhy {
		return nil
	}
	d.prepareSearch(s)
	return d.refuseMissingTool(s)
}

// warnOfMissing says before anything is spent that a transcript lacks part of the request.
func (d *design) warnOfMissing(s *engine.Session) (err error) {
	for _, subject := range d.Subjects {
		var base *engine.Base
		s.Read(func(v engine.View) { base, err = v.Base(v.Session.Call(subject.StartSeq).Input.Setup) })
		if err != nil {
			return err
		} else if base != nil && len(base.Missing) > 0 {
			d.estimate.Warning = strings.TrimSpace(base.Repairs()[0].Message + " " + d.estimate.Warning)
			break
		}
	}
	return nil
}

// refuseMissingTool spares a search for a call that cannot come back, since the transcript left its tool out.
func (d *design) refuseMissingTool(s *engine.Session) (err error) {
	name := d.Sought().Calls
	if name == "" || slices.ContainsFunc(d.trials[0].Tools, func(t session.ToolDef) bool { return t.Name == name || name == check.AnyTool }) {
		return nil
	}
	var base *engine.Base
	s.Read(func(v engine.View) { base, err = v.Base(v.Session.Call(d.Subjects[0].StartSeq).Input.Setup) })
	if base != nil && (slices.Contains(base.Missing, session.NoTools) || slices.Contains(base.Missing, session.SomeTools)) {
		return fault.New(fault.BadRequest, "The transcript does not hold that tool's definition, so the model could not ask for it again. Run the agent under glassbox record, and ask there.")
	}
	return err
}

func (d *design) prepareSearch(s *engine.Session) {
	var instructions string
	var cards []*session.Card
	var reply Trial
	s.Read(func(v engine.View) {
		take := v.Session.Call(d.Subjects[0].StartSeq)
		instructions, cards, reply = take.Input.Setup.Instructions, v.Session.Lookup(take.Input.Context), AsTrial(v.Session, take)
	})
	d.layout = layOut(d.trials[0], instructions, cards, givenTools(d.Sought(), reply))
	d.Search = &Search{Question: d.layout.question}
	sent := sourcesOf(d.trials[0])
	for _, c := range cards {
		if !sent[c.ID] {
			d.Search.Unsent = append(d.Search.Unsent, c.ID)
		}
	}
}

func noProbabilities(info model.Info) error {
	advice := "The local model does, and so do Ollama's models and OpenAI's when they are not reasoning."
	if slices.Contains(info.Efforts, "none") {
		advice = `Some models do once their effort is set to "none" and the step is retried. The local model always does.`
	}
	return fault.New(fault.BadRequest, "%s does not say how likely its tokens were. %s", info.Name, advice)
}

// isLocal knows a server of the person's own by its cache of one request. Such a server answers one call at a time.
func isLocal(info model.Info) bool { return info.Cache != nil && info.Cache.LastOnly }

// forecastOf expects a trial to go as its take did, with nothing cached.
func forecastOf(s *session.Session, take *session.Take, trial *engine.Trial) forecast {
	output := 0
	for _, c := range s.Lookup(take.CardIDs) {
		output += c.TokenEstimate
	}
	f := forecast{ms: take.DurationMs}
	if take.Usage != nil {
		if output = take.Usage.OutputTokens; take.Model == trial.Info.Name {
			f.cost = take.Usage.CostUSD // for a provider that states its costs and has no price list
		}
	}
	if p := trial.Info.Price; p != nil {
		f.cost = new((float64(trial.Tokens)*p.Input + float64(output)*p.Output) / 1e6)
	}
	f.tokens = trial.Tokens + output
	return f
}

// samplesNeeded is the fewest with which the clearest result there can be is significant, or 0 when nothing is tested.
func (d *design) samplesNeeded() int {
	if d.Kind != KindCompare || d.Sought().Empty() {
		return 0
	}
	n := 1
	for fisher(n, n, 0, n) > alpha {
		n++
	}
	return n
}

func (d *design) addUp() {
	// A search mostly waits for one call at a time.
	each, most, together := d.Samples, d.Samples, atOnce
	if d.Kind == KindWhy {
		each, most, together = cause.LikelyCalls(len(d.layout.pieces)), cause.MostCalls(len(d.layout.pieces), d.Samples), 1
		d.Search.MostCalls = most
	}
	p := &d.estimate
	p.Samples, p.Calls, p.MostCalls = d.Samples, each*len(d.trials), most*len(d.trials)
	p.CostUSD = new(0.0)
	for i, call := range d.calls {
		waves := each
		if !isLocal(d.trials[i].Info) {
			waves = (each + together - 1) / together
		}
		p.Tokens += each * call.tokens
		p.DurationMs += int64(waves) * call.ms
		if call.cost == nil {
			p.CostUSD = nil
		} else if p.CostUSD != nil {
			*p.CostUSD += float64(each) * *call.cost
		}
	}
	if p.CostUSD != nil && d.Kind == KindWhy {
		p.MostCostUSD = new(*p.CostUSD * float64(most) / float64(each))
	}
}

// admit refuses an experiment that the rules forbid, or that would use up the budget before it had an answer.
func (d *design) admit(ctx context.Context, s *engine.Session) (err error) {
	for _, trial := range d.trials {
		if d.Kind == KindTokens && !trial.Weighs {
			return noProbabilities(trial.Info)
		}
		if err := s.Allows(trial); err != nil {
			return err
		}
	}
	s.Read(func(v engine.View) {
		tokens, usd := budgetLeft(v.Session)
		switch p := d.estimate; {
		case running(v.Session) != nil:
			err = errOneAtATime
		case float64(p.Tokens) > tokens:
			err = fault.New(fault.OverBudget, "This would use ~%d tokens, and the session's budget has %.0f left. Use fewer runs, or raise the budget.", p.Tokens, tokens)
		case p.CostUSD != nil && *p.CostUSD > usd:
			err = fault.New(fault.OverBudget, "This would cost ~$%.4f, and the session's budget has $%.4f left. Use fewer runs, or raise the budget.", *p.CostUSD, usd)
		}
	})
	if err != nil {
		return err
	}
	return d.checkCaps(ctx)
}

// checkCaps holds the whole estimate against a class's caps, and adds the time for which its rate will hold calls back.
func (d *design) checkCaps(ctx context.Context) error {
	p := &d.estimate
	likely := wire.Spent{Calls: p.Calls, Tokens: p.Tokens, USD: *cmp.Or(p.CostUSD, new(0.0))}
	pace, err := d.trials[len(d.trials)-1].CheckSeries(ctx, likely)
	if pace.Wait > 0 {
		p.DurationMs = max(p.DurationMs, pace.Wait.Milliseconds())
		p.Warning = strings.TrimSpace(fmt.Sprintf("%s You may make %d model calls a minute, so this will pause on the way, and go on by itself.", p.Warning, pace.PerMinute))
	}
	return err
}

// budgetLeft is infinite where there is no cap.
func budgetLeft(s *session.Session) (tokens, usd float64) {
	tokens, usd = math.Inf(1), math.Inf(1)
	if s.Budget.Tokens > 0 {
		tokens = max(0, float64(s.Budget.Tokens-s.Totals.Usage.Total()-s.Totals.UnreportedTokens))
	}
	if s.Budget.USD > 0 {
		usd = max(0, s.Budget.USD-*cmp.Or(s.Totals.Usage.CostUSD, new(0.0)))
	}
	return tokens, usd
}
