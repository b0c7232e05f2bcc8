package session

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
)

// ExperimentKind says what an experiment asks.
type ExperimentKind string

// The kinds of experiment.
const (
	// Repeat sends one request several times.
	Repeat ExperimentKind = "repeat"
	// Compare sends each of two requests several times.
	Compare ExperimentKind = "compare"
	// Why sends a request as it was, and then with cards left out.
	Why ExperimentKind = "why"
	// Tokens sends a request once, asking for each token's probability.
	Tokens ExperimentKind = "tokens"
)

// MaxSamples is how often an experiment may send one request.
const MaxSamples = 50

// Subject is a take whose input an experiment sends again.
type Subject struct {
	BranchID string `json:"branchId"`
	Step     int    `json:"step"`
	Take     int    `json:"take"`
	// StartSeq names the take on every branch that shares it.
	StartSeq int64 `json:"startSeq"`
	// Model is the take's own, unless another is being compared with it.
	Model string `json:"model"`
}

// Experiment is a set of model calls that add no card and take no step.
type Experiment struct {
	ExperimentStarted
	Timestamp int64
	// Seq is the last event that touched it.
	Seq  int64
	Arms []*Arm
	// End is nil until it has ended.
	End *ExperimentEnded
}

// Arm is one request of an experiment, and the replies to it.
type Arm struct {
	ArmAdded
	// Seq is the key of its request.
	Seq    int64
	Trials []Trial
}

// Trial is one model call of an experiment. The tools that it asked for were not run.
type Trial struct {
	Text  string       `json:"text,omitempty"`
	Calls []check.Call `json:"calls,omitempty"`
	// Tokens spell Text, when they were asked for.
	Tokens    []Token `json:"tokens,omitempty"`
	Truncated bool    `json:"truncated,omitempty"`
	// Unfinished marks a call that failed or was stopped. It counts in the totals and in no result.
	Unfinished bool   `json:"unfinished,omitempty"`
	DurationMs int64  `json:"durationMs"`
	Usage      *Usage `json:"usage,omitempty"`
	// UnreportedTokens estimates a call that answered but gave no usage.
	UnreportedTokens int `json:"unreportedTokens,omitempty"`
}

// Reply is what a check reads of it.
func (t Trial) Reply() check.Reply { return check.Reply{Text: t.Text, Calls: t.Calls} }

// AsTrial reads a step's take as if an experiment had made the call.
func (s *Session) AsTrial(take *Take) Trial {
	trial := Trial{Truncated: take.Truncated}
	var texts []string
	for _, c := range s.Lookup(take.CardIDs) {
		switch c.Type {
		case Assistant:
			texts = append(texts, c.Content)
		case ToolCall:
			trial.Calls = append(trial.Calls, check.Call{ToolName: c.Metadata.ToolName, Args: c.Content})
		}
	}
	trial.Text = strings.Join(texts, "\n")
	return trial
}

// Token is one piece of an answer.
type Token struct {
	Text string `json:"text"`
	// Probability is absent for text that the provider gave none for, which may be several tokens.
	Probability *float64      `json:"probability,omitempty"`
	Likeliest   []Alternative `json:"likeliest,omitempty"`
}

// Alternative is a token that could have come at some place.
type Alternative struct {
	Text        string  `json:"text"`
	Probability float64 `json:"probability"`
}

// Experiment returns the experiment with that id, or nil.
func (s *Session) Experiment(id string) *Experiment {
	for _, x := range slices.Backward(s.Experiments) {
		if x.ID == id {
			return x
		}
	}
	return nil
}

// Call returns the model take that started at seq, or nil.
func (s *Session) Call(seq int64) *Take {
	if i, found := slices.BinarySearchFunc(s.Calls, seq, func(t *Take, seq int64) int { return int(t.Seq - seq) }); found {
		return s.Calls[i]
	}
	return nil
}

func (s *Session) touch(id string) (*Experiment, error) {
	x := s.Experiment(id)
	if x == nil {
		return nil, fmt.Errorf("no experiment %q", id)
	}
	x.Seq, s.ExperimentSeq = s.Seq, s.Seq
	return x, nil
}

// ExperimentStarted fixes an experiment's question before any of its calls is made.
type ExperimentStarted struct {
	ID       string         `json:"id"`
	Kind     ExperimentKind `json:"kind"`
	Subjects []Subject      `json:"subjects"`
	// Check is what is looked for in each reply, unless that was asked for in short, as Probe.
	Check check.Check `json:"check,omitzero"`
	Probe check.Short `json:"probe,omitzero"`
	// Samples is how often each request is sent.
	Samples int `json:"samples"`
	// Units are what Why leaves out, in order: the instructions, a card, or a call with its results.
	Units [][]string `json:"units,omitempty"`
}

// Sought is what is looked for in each reply. It may be empty.
func (e *ExperimentStarted) Sought() check.Check {
	if e.Check.Empty() {
		return e.Probe.Full()
	}
	return e.Check
}

func (*ExperimentStarted) EventType() string { return "experiment.started" }

func (e *ExperimentStarted) apply(s *Session, at int64, _ *Change) error {
	subjects := map[ExperimentKind]int{Repeat: 1, Compare: 2, Why: 1, Tokens: 1}[e.Kind]
	switch {
	case e.ID == "" || s.Experiment(e.ID) != nil:
		return fmt.Errorf("experiment id %q is empty or taken", e.ID)
	case subjects == 0:
		return fmt.Errorf("unknown experiment %q, perhaps from a newer Glassbox", e.Kind)
	case len(e.Subjects) != subjects || slices.ContainsFunc(e.Subjects, func(of Subject) bool { return s.Call(of.StartSeq) == nil }):
		return errors.New("it does not name the model calls that it repeats")
	case e.Samples < 1 || e.Samples > MaxSamples:
		return fmt.Errorf("it has %d samples", e.Samples)
	}
	s.Experiments = append(s.Experiments, &Experiment{ExperimentStarted: *e, Timestamp: at})
	_, err := s.touch(e.ID)
	return err
}

// ArmAdded holds one of an experiment's requests, before it is sent.
type ArmAdded struct {
	ID string `json:"id"`
	// Subject indexes the experiment's Subjects, and Units[From:To] are left out.
	Subject int `json:"subject,omitempty"`
	From    int `json:"from,omitempty"`
	To      int `json:"to,omitempty"`
	// Request is absent when leaving those out leaves nothing to answer.
	Request *StoredRequest `json:"request,omitempty"`
}

func (*ArmAdded) EventType() string { return "experiment.armAdded" }

func (e *ArmAdded) apply(s *Session, _ int64, _ *Change) error {
	x, err := s.touch(e.ID)
	if err != nil {
		return err
	}
	if e.Subject < 0 || e.Subject >= len(x.Subjects) || e.From < 0 || e.From > e.To || e.To > len(x.Units) {
		return errors.New("it lies outside its experiment")
	}
	if e.Request != nil {
		s.requests[s.Seq] = e.Request
	}
	x.Arms = append(x.Arms, &Arm{ArmAdded: *e, Seq: s.Seq})
	return nil
}

// TrialsRan holds replies to one arm. They may follow the experiment's end, since they were paid for.
type TrialsRan struct {
	ID     string  `json:"id"`
	Arm    int     `json:"arm"`
	Trials []Trial `json:"trials"`
}

func (*TrialsRan) EventType() string { return "experiment.trialsRan" }

func (e *TrialsRan) apply(s *Session, _ int64, _ *Change) error {
	x, err := s.touch(e.ID)
	if err != nil {
		return err
	}
	if e.Arm < 0 || e.Arm >= len(x.Arms) || len(x.Arms[e.Arm].Trials)+len(e.Trials) > x.Samples {
		return fmt.Errorf("arm %d is missing or full", e.Arm)
	}
	x.Arms[e.Arm].Trials = append(x.Arms[e.Arm].Trials, e.Trials...)
	var spent Totals
	for _, trial := range e.Trials {
		spent.AddTrial(trial)
	}
	s.spend(s.Branch(x.Subjects[x.Arms[e.Arm].Subject].BranchID), spent)
	return nil
}

// AddTrial counts one call of an experiment. Its time is not that of any step.
func (t *Totals) AddTrial(trial Trial) {
	t.ModelCalls++
	t.UnreportedTokens += trial.UnreportedTokens
	if trial.Usage != nil {
		t.Usage = t.Usage.Plus(*trial.Usage)
	}
	if trial.UnreportedTokens > 0 || trial.Usage != nil && trial.Usage.CostUSD == nil {
		t.UnpricedCalls++
	}
}

// ExperimentEnded says how an experiment ended. It also asks whichever process runs it to stop.
type ExperimentEnded struct {
	ID        string     `json:"id"`
	Status    Status     `json:"status"`
	Error     string     `json:"error,omitempty"`
	ErrorCode fault.Code `json:"errorCode,omitempty"`
}

func (*ExperimentEnded) EventType() string { return "experiment.ended" }

func (e *ExperimentEnded) apply(s *Session, _ int64, _ *Change) error {
	x, err := s.touch(e.ID)
	if err != nil {
		return err
	}
	if x.End != nil || !slices.Contains([]Status{Done, Failed, Cancelled}, e.Status) {
		return fmt.Errorf("the experiment cannot end as %q", e.Status)
	}
	x.End = e
	return nil
}
