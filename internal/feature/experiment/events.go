package experiment

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
)

// State is the experiments' part of a session. Both lists are oldest first.
type State struct {
	Experiments []*Stored
	Predictions []*StoredPrediction
	// Seq is the last event about either.
	Seq int64
}

// StateOf gives a session's, which is empty until its first such event.
func StateOf(s *session.Session) *State {
	const name = "experiments"
	if s.Parts[name] == nil {
		s.Parts[name] = &State{}
	}
	return s.Parts[name].(*State)
}

// Kind says what an experiment asks.
type Kind string

// The kinds of experiment.
const (
	// KindRepeat sends one request several times.
	KindRepeat Kind = "repeat"
	// KindCompare sends each of two requests several times.
	KindCompare Kind = "compare"
	// KindWhy sends a request as it was, and then with parts left out.
	KindWhy Kind = "why"
	// KindTokens sends a request once, asking for each token's probability.
	KindTokens Kind = "tokens"
	// KindCases puts other questions to the same instructions and tools. Only a lesson starts one.
	KindCases Kind = "cases"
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
	// Model is the take's own, unless another is asked in its place.
	Model string `json:"model"`
}

// Stored is an experiment as its events left it: a set of model calls that add no card and take no step.
type Stored struct {
	ExperimentStarted
	Timestamp int64
	// Seq is the last event that touched it.
	Seq  int64
	Arms []*Arm
	// Claims and Searched are a Why's.
	Claims   []Claim
	Searched *SearchEnded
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
	Tokens    []session.Token `json:"tokens,omitempty"`
	Truncated bool            `json:"truncated,omitempty"`
	// Unfinished marks a call that failed or was stopped. It counts in the totals and in no result.
	Unfinished bool           `json:"unfinished,omitempty"`
	DurationMs int64          `json:"durationMs"`
	Usage      *session.Usage `json:"usage,omitempty"`
	// UnreportedTokens estimates a call that answered but gave no usage.
	UnreportedTokens int `json:"unreportedTokens,omitempty"`
}

// Reply is what a check reads of it.
func (t Trial) Reply() check.Reply { return check.Reply{Text: t.Text, Calls: t.Calls} }

// AsTrial reads a step's take as if an experiment had made the call.
func AsTrial(s *session.Session, take *session.Take) Trial {
	trial := Trial{Truncated: take.Truncated}
	var texts []string
	for _, c := range s.Lookup(take.CardIDs) {
		switch c.Type {
		case session.Assistant:
			texts = append(texts, c.Content)
		case session.ToolCall:
			trial.Calls = append(trial.Calls, check.Call{ToolName: c.Metadata.ToolName, Args: c.Content})
		}
	}
	trial.Text = strings.Join(texts, "\n")
	return trial
}

// Experiment returns the experiment with that id, or nil.
func (st *State) Experiment(id string) *Stored {
	for _, x := range slices.Backward(st.Experiments) {
		if x.ID == id {
			return x
		}
	}
	return nil
}

func touch(s *session.Session, id string) (*Stored, error) {
	x := StateOf(s).Experiment(id)
	if x == nil {
		return nil, fmt.Errorf("no experiment %q", id)
	}
	x.Seq, StateOf(s).Seq = s.Seq, s.Seq
	return x, nil
}

// ExperimentStarted fixes an experiment's question before any of its calls is made.
type ExperimentStarted struct {
	ID       string    `json:"id"`
	Kind     Kind      `json:"kind"`
	Subjects []Subject `json:"subjects"`
	// Check is what is looked for in each reply, unless that was asked for in short, as Probe.
	Check check.Check `json:"check,omitzero"`
	Probe check.Short `json:"probe,omitzero"`
	// Samples is how often each request is sent, and in a Why the most.
	Samples int     `json:"samples"`
	Search  *Search `json:"search,omitempty"`
	Fix     *Remedy `json:"fix,omitempty"`
	// Cases counts the questions that are to be put.
	Cases int `json:"cases,omitempty"`
	// Units are what the first release's Why left out, in order: the instructions, a card, or a call with its results.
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

func (e *ExperimentStarted) Apply(s *session.Session, at int64, _ *session.Change) error {
	subjects := map[Kind]int{KindRepeat: 1, KindCompare: 2, KindWhy: 1, KindTokens: 1, KindCases: 1}[e.Kind]
	switch {
	case e.ID == "" || StateOf(s).Experiment(e.ID) != nil:
		return fmt.Errorf("experiment id %q is empty or taken", e.ID)
	case subjects == 0:
		return fmt.Errorf("unknown experiment %q, perhaps from a newer Glassbox", e.Kind)
	case len(e.Subjects) != subjects || slices.ContainsFunc(e.Subjects, func(of Subject) bool { return s.Call(of.StartSeq) == nil }):
		return errors.New("it does not name the model calls that it repeats")
	case e.Fix != nil && (e.Kind != KindCompare || e.Sought().Empty()):
		return errors.New("a fix is a comparison with a check")
	case e.Cases < 0 || e.Cases > MaxCases:
		return fmt.Errorf("it has %d cases", e.Cases)
	case e.Samples < 1 || e.Samples > MaxSamples:
		return fmt.Errorf("it has %d samples", e.Samples)
	}
	s.Searched++
	StateOf(s).Experiments = append(StateOf(s).Experiments, &Stored{ExperimentStarted: *e, Timestamp: at})
	_, err := touch(s, e.ID)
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
	Request *session.StoredRequest `json:"request,omitempty"`
	// Repairs leave out their cards, which the request's notes have.
	Repairs   []session.Repair `json:"repairs,omitempty"`
	Suspicion *Suspicion       `json:"suspicion,omitempty"`
	Case      *Case            `json:"case,omitempty"`
}

func (*ArmAdded) EventType() string              { return "experiment.armAdded" }
func (e *ArmAdded) Sent() *session.StoredRequest { return e.Request }

func (e *ArmAdded) WithSent(r *session.StoredRequest) session.Body {
	other := *e
	other.Request = r
	return &other
}

func (e *ArmAdded) Apply(s *session.Session, _ int64, _ *session.Change) error {
	x, err := touch(s, e.ID)
	if err != nil {
		return err
	}
	if e.Subject < 0 || e.Subject >= len(x.Subjects) || e.From < 0 || e.From > e.To || e.To > len(x.Units) || e.Case != nil && len(x.Arms) >= x.Cases {
		return errors.New("it lies outside its experiment")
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
func (*TrialsRan) Settles()          {}

// KeysBlanked drops, from an export, the tokens that would spell a key.
func (e *TrialsRan) KeysBlanked() {
	for i, trial := range e.Trials {
		if secret.Blanked(trial.Text) {
			e.Trials[i].Tokens = nil
		}
	}
}

func (e *TrialsRan) Apply(s *session.Session, _ int64, _ *session.Change) error {
	x, err := touch(s, e.ID)
	if err != nil {
		return err
	}
	if e.Arm < 0 || e.Arm >= len(x.Arms) || len(x.Arms[e.Arm].Trials)+len(e.Trials) > x.Samples {
		return fmt.Errorf("arm %d is missing or full", e.Arm)
	}
	x.Arms[e.Arm].Trials = append(x.Arms[e.Arm].Trials, e.Trials...)
	var spent session.Totals
	for _, trial := range e.Trials {
		trial.addTo(&spent)
	}
	s.Spend(s.Branch(x.Subjects[x.Arms[e.Arm].Subject].BranchID), spent)
	return nil
}

// addTo counts one call of an experiment. Its time is not that of any step.
func (trial Trial) addTo(t *session.Totals) {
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
	ID        string         `json:"id"`
	Status    session.Status `json:"status"`
	Error     string         `json:"error,omitempty"`
	ErrorCode fault.Code     `json:"errorCode,omitempty"`
}

func (*ExperimentEnded) EventType() string { return "experiment.ended" }
func (*ExperimentEnded) Settles()          {}

func (e *ExperimentEnded) Apply(s *session.Session, _ int64, _ *session.Change) error {
	x, err := touch(s, e.ID)
	if err != nil {
		return err
	}
	if x.End != nil || !slices.Contains([]session.Status{session.Done, session.Failed, session.Cancelled}, e.Status) {
		return fmt.Errorf("the experiment cannot end as %q", e.Status)
	}
	x.End = e
	return nil
}
