package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// noResponse is the result of a question that nobody answered.
const noResponse = "[No response]"

// ask records a question about a call and waits for its answer. A result that
// was given beforehand is not asked for. After a question of kind AskResult the
// answer has a Result; after the other kind, Approve or Unanswered.
func (s *Session) ask(ctx context.Context, r *run, call *session.Card, q session.Question) (session.Answered, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	q.CardID, q.Detail = call.ID, strings.ToValidUTF8(q.Detail, "\uFFFD")
	var lapse <-chan time.Time
	if s.runtime.AnswerTimeout != 0 {
		timer := time.NewTimer(s.runtime.AnswerTimeout)
		defer timer.Stop()
		lapse = timer.C
	}
	for asked, lapsed := false, false; s.ownsStepLocked(r); asked = true {
		if text, ok := s.state.Active.Answers[call.Metadata.PairID]; ok && q.Kind == session.AskResult {
			return session.Answered{Result: &text}, nil
		}
		ruling, ruled := s.state.Running.Rulings[call.ID]
		switch {
		case ctx.Err() != nil:
			return session.Answered{}, ctx.Err()
		case !asked:
			s.persistLocked(r, &session.Asked{Question: q})
		case ruled:
			ruling.Result = new(noResponse)
			return ruling, nil
		case lapsed:
			s.persistLocked(r, &session.Answered{CardID: call.ID, Unanswered: true})
		default:
			changed := s.changed
			s.mu.Unlock()
			select {
			case <-changed:
			case <-lapse:
				lapsed = true
			case <-ctx.Done():
			}
			s.mu.Lock()
		}
	}
	return session.Answered{}, context.Canceled
}

// ToolAnswer gives a call its result, or says whether it may run. It answers one of the state's questions,
// though a result may also be given while the call still waits.
type ToolAnswer struct {
	// CallID is the provider's id of a call, or the id of its card.
	CallID  string     `json:"callId,omitempty" jsonschema:"required"`
	Result  *wire.Text `json:"result,omitempty"`
	Approve *bool      `json:"approve,omitempty"`
	// Scope extends an approval to the question's grant, and Reason explains a refusal to the model.
	Scope  session.Scope `json:"scope,omitempty" jsonschema:"enum=session,enum=project"`
	Reason string        `json:"reason,omitempty"`
	// Grant says which of the question's two the scope is for: its grant, which is the default, or its wider one.
	Grant string `json:"grant,omitempty"`
}

func (ToolAnswer) CommandType() string { return "tool:answer" }
func (ToolAnswer) DuringStep() bool    { return true }

func (c *ToolAnswer) Texts() []wire.TypedText {
	return []wire.TypedText{{Place: "result", Text: (*string)(c.Result)}, {Place: "reason", Text: &c.Reason}}
}

// answerCall takes a person's reply to a question. A tool played by hand may also
// be answered before its step gets to ask.
func answerCall(_ context.Context, v View, c ToolAnswer) (Effect, error) {
	s := v.live
	if c.CallID == "" {
		return Effect{}, fault.Missing("callId")
	}
	for _, q := range s.answerableLocked() {
		call := v.Session.Cards[q.CardID]
		if call.ID != c.CallID && call.Metadata.CallID != c.CallID {
			continue
		}
		switch {
		case q.Kind == session.AskPermission && c.Approve == nil:
			return Effect{}, fault.Missing("approve")
		case q.Kind == session.AskPermission:
			return c.rule(q, s.runtime.Remember)
		case c.Result == nil:
			return Effect{}, fault.Missing("result")
		}
		if err := CheckSize("A tool's result", string(*c.Result), MaxText); err != nil {
			return Effect{}, err
		}
		return Events(&session.Answered{CardID: call.ID, Result: new(string(*c.Result))})
	}
	return Effect{}, fault.New(fault.NotFound, "No call %s is waiting for an answer.", fault.Quote(c.CallID))
}

func (c ToolAnswer) rule(q session.Question, remember func(grant string) error) (Effect, error) {
	wider := c.Grant != "" && c.Grant == q.Wider
	switch {
	case c.Grant != "" && c.Grant != q.Granted(wider):
		return Effect{}, fault.New(fault.BadRequest, "The open question does not offer %s.", fault.Quote(c.Grant))
	case len(c.Reason) > maxResult:
		return Effect{}, fault.New(fault.TooLarge, "A reason may hold at most %d bytes.", maxResult)
	case c.Scope != session.Once && c.Scope != session.ForSession && c.Scope != session.ForProject:
		return Effect{}, fault.New(fault.BadRequest, `A scope is "session" or "project". Leave it out to allow this call alone.`)
	case c.Scope != session.Once && (q.Grant == "" || !*c.Approve):
		return Effect{}, fault.New(fault.BadRequest, "This answer can only be for this one call. Leave the scope out.")
	case c.Scope == session.ForProject && remember != nil:
		if err := remember(q.Granted(wider)); err != nil {
			return Effect{}, err
		}
	}
	return Events(&session.Answered{CardID: q.CardID, Approve: c.Approve, Scope: c.Scope, Wider: wider, Reason: strings.ToValidUTF8(c.Reason, "\uFFFD")})
}

func (s *Session) answerableLocked() []session.Question {
	b, running := s.state.Active, s.state.Running
	var questions []session.Question
	calls := s.state.Waiting(b)
	if running != nil {
		questions = slices.Clone(running.Questions)
		calls = slices.DeleteFunc(s.state.Lookup(running.Take.CallIDs), func(c *session.Card) bool {
			_, answered := b.Answers[c.Metadata.PairID]
			_, finished := running.Results[c.ID]
			return answered || finished
		})
	}
	for _, c := range calls {
		if ByHand(b.Setup, c.Metadata.ToolName) {
			questions = append(questions, session.Question{Kind: session.AskResult, CardID: c.ID})
		}
	}
	return questions
}
