package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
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
	if s.kit.Patience != 0 {
		timer := time.NewTimer(s.kit.Patience)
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

// answer takes a person's reply to a question. A tool played by hand may also
// be answered before its step gets to ask.
func (s *Session) answer(o *order) (decision, error) {
	if o.CallID == "" {
		return decision{}, missing("callId")
	}
	for _, q := range s.answerableLocked() {
		call := s.state.Cards[q.CardID]
		if call.ID != o.CallID && call.Metadata.CallID != o.CallID {
			continue
		}
		switch {
		case q.Kind == session.AskPermission && o.Approve == nil:
			return decision{}, missing("approve")
		case q.Kind == session.AskPermission:
			return s.rule(o, q)
		case o.Result == nil:
			return decision{}, missing("result")
		}
		if err := checkSize("A tool's result", string(*o.Result), MaxText); err != nil {
			return decision{}, err
		}
		return record(&session.Answered{CardID: call.ID, Result: new(string(*o.Result))})
	}
	return decision{}, fault.New(fault.NotFound, "No call %s is waiting for an answer.", quote(o.CallID))
}

func (s *Session) rule(o *order, q session.Question) (decision, error) {
	switch {
	case len(o.Reason) > maxResult:
		return decision{}, fault.New(fault.TooLarge, "A reason may hold at most %d bytes.", maxResult)
	case o.Scope != session.Once && o.Scope != session.ForSession && o.Scope != session.ForProject:
		return decision{}, fault.New(fault.BadRequest, `A scope is "session" or "project". Leave it out to allow this call alone.`)
	case o.Scope != session.Once && (q.Grant == "" || !*o.Approve):
		return decision{}, fault.New(fault.BadRequest, "This answer can only be for this one call. Leave the scope out.")
	case o.Scope == session.ForProject && s.kit.Remember != nil:
		if err := s.kit.Remember(q.Grant); err != nil {
			return decision{}, err
		}
	}
	return record(&session.Answered{CardID: q.CardID, Approve: o.Approve, Scope: o.Scope, Reason: strings.ToValidUTF8(o.Reason, "\uFFFD")})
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
		if byHand(b.Setup, c.Metadata.ToolName) {
			questions = append(questions, session.Question{Kind: session.AskResult, CardID: c.ID})
		}
	}
	return questions
}
