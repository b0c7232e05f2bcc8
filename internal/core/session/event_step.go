package session

import (
	"errors"
	"fmt"
	"slices"

	"glassbox/internal/base/fault"
)

var errIdle = errors.New("no step is running")

// StepStarted begins a new step, or with Retry another take of the last one.
type StepStarted struct {
	Kind  StepKind `json:"kind"`
	Retry bool     `json:"retry,omitempty"`
	// SameCall is for a Retry that makes no call: the last take was interrupted, and its reply has been recovered. It takes that take's place.
	SameCall bool `json:"sameCall,omitempty"`
	Attempt
	Request *StoredRequest `json:"request,omitempty"`
}

func (*StepStarted) EventType() string      { return "step.started" }
func (e *StepStarted) Sent() *StoredRequest { return e.Request }

func (e *StepStarted) WithSent(r *StoredRequest) Body {
	other := *e
	other.Request = r
	return &other
}

func (e *StepStarted) Apply(s *Session, at int64, change *Change) error {
	b := s.Active
	switch {
	case s.Running != nil:
		return ErrRunning
	case e.Retry && (!b.LastStep().Retryable() || b.LastStep().Kind != e.Kind):
		return errors.New("the last step cannot be retried")
	case slices.ContainsFunc(e.CallIDs, func(id string) bool { return !b.Has(id) }):
		return errors.New("it runs a call that is not on the branch")
	case e.SameCall && (!e.Retry || !s.LostReply()):
		return errors.New("the last take is no interrupted call")
	case e.SameCall:
		step := s.ownStep(b, len(b.Steps)-1)
		step.Takes, s.Calls = step.Takes[:len(step.Takes)-1], slices.Clip(s.Calls[:len(s.Calls)-1])
	case e.Retry:
		s.noteOutput(b)
		s.arrange(s.WithoutOutput(b), change)
		s.Weight += len(s.ownStep(b, len(b.Steps)-1).Takes) / 2
	default:
		b.Steps = append(b.Steps, &Step{Number: len(b.Steps) + 1, Kind: e.Kind})
	}
	step := b.LastStep()
	take := &Take{
		Number: len(step.Takes) + 1, Seq: s.Seq, Timestamp: at, Input: s.point(),
		Attempt: e.Attempt, Outcome: Outcome{Status: InFlight},
	}
	if n := len(step.Takes); n > 0 {
		take.Changed = s.Changed(step.Takes[n-1].Input, take.Input)
	}
	step.Takes, step.Selected, step.UndoneAt = append(slices.Clip(step.Takes), take), take.Number, 0
	s.markStarted(b, e.CallIDs)
	s.Running = &Running{Take: take, Rulings: map[string]Answered{}, Results: map[string]ToolFinished{}}
	s.Spend(b, Totals{ToolCalls: len(e.CallIDs)})
	if e.Request != nil && !e.SameCall {
		s.Spend(b, Totals{ModelCalls: 1})
	}
	if e.Kind == ModelStep {
		s.Calls = append(s.Calls, take)
	}
	change.LastStep = true
	return nil
}

// LostReply reports whether the session's latest model call is the active branch's last take, and was interrupted.
func (s *Session) LostReply() bool {
	step := s.Active.LastStep()
	if step == nil || len(s.Calls) == 0 {
		return false
	}
	take := step.Takes[len(step.Takes)-1]
	return take == s.Calls[len(s.Calls)-1] && take == step.Take() && take.ErrorCode == fault.Interrupted && len(take.CardIDs) == 0
}

func (s *Session) markStarted(b *Branch, callIDs []string) {
	for _, id := range callIDs {
		b.started[s.Cards[id].Metadata.PairID] = true
		delete(b.unstarted, s.Cards[id].Metadata.PairID)
	}
}

// Asked pauses one call of the running step for a person.
type Asked struct {
	Question
}

func (*Asked) EventType() string { return "tool.asked" }

func (e *Asked) Apply(s *Session, _ int64, _ *Change) error {
	if s.Running == nil || !slices.Contains(s.Running.Take.CallIDs, e.CardID) {
		return errors.New("that call is not running")
	}
	s.Running.Questions = append(s.Running.Questions, e.Question)
	delete(s.Running.Rulings, e.CardID)
	return nil
}

// Answered gives a call its permission, or its result. A result may come
// before the call starts.
type Answered struct {
	CardID  string  `json:"cardId"`
	Result  *string `json:"result,omitempty"`
	Approve *bool   `json:"approve,omitempty"`
	// Scope extends an approval to later calls with the question's Grant.
	Scope Scope `json:"scope,omitempty"`
	// Wider extends it to the question's Wider instead.
	Wider bool `json:"wider,omitempty"`
	// Reason is the person's reason for a refusal.
	Reason string `json:"reason,omitempty"`
	// Unanswered closes a question to which nobody replied.
	Unanswered bool `json:"unanswered,omitempty"`
}

func (*Answered) EventType() string { return "tool.answered" }

func (e *Answered) Apply(s *Session, _ int64, _ *Change) error {
	if !s.Active.Has(e.CardID) {
		return fmt.Errorf("no card %q on the branch", e.CardID)
	}
	if e.Result != nil {
		s.Active.Answers[s.Cards[e.CardID].Metadata.PairID] = *e.Result
	}
	if r := s.Running; r != nil {
		for _, q := range r.Questions {
			if q.CardID == e.CardID && q.Grant != "" && e.Scope != Once && e.Approve != nil && *e.Approve {
				s.Grants = append(s.Grants, q.Granted(e.Wider))
			}
		}
		r.settle(e.CardID)
		if e.Approve != nil || e.Unanswered {
			r.Rulings[e.CardID] = *e
		}
	}
	return nil
}

func (r *Running) settle(cardID string) {
	r.Questions = slices.DeleteFunc(r.Questions, func(q Question) bool { return q.CardID == cardID })
}

// ToolFinished holds one call's result until the step ends, when all results
// become cards in the order of their calls.
type ToolFinished struct {
	CardID string `json:"cardId"`
	Result Card   `json:"result"`
	// Whole is an offstage document with all of a result that was cut.
	Whole *Card `json:"whole,omitempty"`
	// Pictures join the context after all of the step's results, since providers want those together.
	Pictures []ShownPicture `json:"pictures,omitempty"`
}

// ShownPicture is a document that a tool showed to the model, with its file.
type ShownPicture struct {
	Card Card   `json:"card"`
	File []byte `json:"file"`
}

func (*ToolFinished) EventType() string { return "tool.finished" }

func (e *ToolFinished) Apply(s *Session, _ int64, _ *Change) error {
	if s.Running == nil || !slices.Contains(s.Running.Take.CallIDs, e.CardID) {
		return errors.New("that call is not running")
	}
	s.Running.settle(e.CardID)
	s.Running.Results[e.CardID] = *e
	delete(s.Active.Answers, s.Cards[e.CardID].Metadata.PairID)
	return nil
}

// CancelRequested asks whichever process runs the step to stop it.
type CancelRequested struct{}

func (*CancelRequested) EventType() string { return "step.cancelRequested" }
func (*CancelRequested) Settles()          {}

func (*CancelRequested) Apply(s *Session, _ int64, _ *Change) error {
	if s.Running != nil {
		s.Running.Stopping = true
	}
	return nil
}

// PauseRequested asks whichever process runs the step to take no other after it.
type PauseRequested struct{}

func (*PauseRequested) EventType() string { return "step.pauseRequested" }
func (*PauseRequested) Settles()          {}

func (*PauseRequested) Apply(s *Session, _ int64, _ *Change) error {
	if s.Running != nil {
		s.Running.Pausing = true
	}
	return nil
}

// Halted says why a run's next step was refused, for whoever was not watching.
type Halted struct {
	Code    fault.Code `json:"code,omitempty"`
	Message string     `json:"message,omitempty"`
}

func (*Halted) EventType() string { return "run.halted" }
func (*Halted) Settles()          {}

func (e *Halted) Apply(s *Session, _ int64, _ *Change) error {
	s.Halted = *e
	return nil
}

// StepFinished ends the running take. Its tool results join the context, then
// Cards; Offstage cards join only the branch.
type StepFinished struct {
	Outcome
	Cards    []Card        `json:"cards,omitempty"`
	Offstage []Card        `json:"offstage,omitempty"`
	Cell     *CellFinished `json:"cell,omitempty"`
	// Withdraws are cards that leave the context. In a compaction, the first of Cards takes their place.
	Withdraws []string `json:"withdraws,omitempty"`
	// Effort, if set, is the branch's from the next step on.
	Effort string `json:"effort,omitempty"`
}

func (*StepFinished) EventType() string { return "step.finished" }

func (e *StepFinished) Apply(s *Session, _ int64, change *Change) error {
	if s.Running == nil {
		return errIdle
	}
	take := s.Running.Take
	var staged, pictures, offstage []Card
	for _, id := range take.CallIDs {
		finished, ok := s.Running.Results[id]
		if !ok {
			return fmt.Errorf("call %q has no result", id)
		}
		staged = append(staged, finished.Result)
		for _, p := range finished.Pictures {
			p.Card.Picture = p.File
			pictures = append(pictures, p.Card)
		}
		if finished.Whole != nil {
			offstage = append(offstage, *finished.Whole)
		}
	}
	staged = slices.Concat(staged, pictures, e.Cards)
	for i, c := range slices.Concat(staged, offstage, e.Offstage) {
		if err := s.addCard(c, i < len(staged), change); err != nil {
			return err
		}
		take.CardIDs = append(take.CardIDs, c.ID)
	}
	if len(e.Withdraws) > 0 {
		s.withdraw(e, change)
	}
	if e.Effort != "" {
		s.Active.Setup.Tuning.Effort, change.Setup = e.Effort, true
	}
	if e.Cell != nil {
		s.Runs[e.Cell.RunID] = e.Cell
	}
	take.Staged, take.Outcome = take.CardIDs[:len(staged)], e.Outcome
	s.Active.LastStep().After, s.Running = s.point(), nil
	var spent Totals
	spent.add(take, s.Lookup(take.CardIDs))
	s.Spend(s.Active, spent)
	for _, part := range s.Parts {
		part.TakeEnded(s, take)
	}
	change.LastStep = true
	return nil
}

func (s *Session) withdraw(e *StepFinished, change *Change) {
	leaving, standIn := map[string]bool{}, ""
	for _, id := range e.Withdraws {
		leaving[id] = true
	}
	b := s.Active
	at := slices.IndexFunc(b.Context, func(id string) bool { return leaving[id] })
	if at >= 0 && b.LastStep().Kind == CompactionStep && len(e.Cards) > 0 {
		standIn = e.Cards[0].ID
	}
	ids := slices.DeleteFunc(slices.Clone(b.Context), func(id string) bool { return leaving[id] || id == standIn })
	if standIn != "" {
		ids = slices.Insert(ids, min(at, len(ids)), standIn)
	}
	s.arrange(ids, change)
}

func (t *Totals) add(o *Take, produced []*Card) {
	t.DurationMs += o.DurationMs
	if o.Usage == nil {
		if o.Received != nil && len(produced) > 0 {
			t.UnpricedCalls++
			t.UnreportedTokens += o.Received.TokenEstimate
			for _, c := range produced {
				t.UnreportedTokens += c.TokenEstimate
			}
		}
		return
	}
	if t.Usage = t.Usage.Plus(*o.Usage); o.Usage.CostUSD == nil {
		t.UnpricedCalls++
	}
}

// TakeSelected swaps the last step's output for another take's.
type TakeSelected struct {
	Take int `json:"take"`
	// AsLeft brings the output back as it last stood in the context. Without it, it comes as the take made it.
	AsLeft bool `json:"asLeft,omitempty"`
}

func (*TakeSelected) EventType() string { return "take.selected" }

func (e *TakeSelected) Apply(s *Session, _ int64, change *Change) error {
	b := s.Active
	step := b.LastStep()
	switch {
	case s.Running != nil:
		return ErrRunning
	case step == nil || e.Take < 1 || e.Take > len(step.Takes):
		return fmt.Errorf("the last step has no take %d", e.Take)
	}
	s.noteOutput(b)
	step = s.ownStep(b, len(b.Steps)-1)
	step.Selected, step.UndoneAt = e.Take, 0
	output := step.Take().Staged
	if e.AsLeft {
		output = b.outputOf(step.Take())
	}
	rest := s.WithoutOutput(b)
	at := slices.IndexFunc(b.Context, func(id string) bool { return s.Cards[id].Metadata.StepNumber == step.Number })
	if at < 0 {
		at = len(rest)
	}
	s.arrange(slices.Concat(rest[:at], output, rest[at:]), change)
	step.After = s.point()
	change.LastStep = true
	return nil
}
