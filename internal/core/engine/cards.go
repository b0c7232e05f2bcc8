package engine

import (
	"context"
	"fmt"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

func (s *Session) sendMessage(o *order) (decision, error) {
	if err := checkContent("A message", o.Content, MaxText); err != nil {
		return decision{}, err
	}
	if s.wantsCell(o) {
		return s.openCell(o)
	}
	origin := session.Metadata{StepNumber: len(s.state.Active.Steps) + 1, Take: 1}
	finished := &session.StepFinished{Outcome: session.Outcome{Status: session.Done, FinishReason: finishDone}}
	for _, hook := range s.kit.Hooks {
		remind(finished, origin, maskReminders(s.maskerLocked(), hook.BeforeMessage(s.viewLocked())))
	}
	finished.Cards = append(finished.Cards, newCard(session.User, *o.Content, origin))
	return record(&session.StepStarted{Kind: session.MessageStep}, finished)
}

// Document is a file's text, or a picture.
type Document struct {
	Name    string
	Content string
	// Note says what reading the file left out.
	Note string
	// Image describes Picture, for a document that is one. It then has no Content.
	Image   *session.Image
	Picture []byte
}

// AddDocument puts a document card at the end of the context. It is no step, so
// the last answer can still be retried with it. A branchID must be the active one.
func (s *Session) AddDocument(ctx context.Context, branchID string, doc Document) (session.Card, error) {
	if doc.Image != nil {
		doc.Content = fmt.Sprintf("A picture, %d × %d pixels", doc.Image.Width, doc.Image.Height)
	}
	name, err := cleanName("file", doc.Name)
	if err == nil {
		err = checkContent("A document", &doc.Content, MaxDocument)
	}
	if err != nil {
		return session.Card{}, err
	}
	added := &session.CardAdded{Card: newCard(session.Document, doc.Content, session.Metadata{FileName: name, Note: doc.Note, Image: doc.Image}), Picture: doc.Picture}
	err = s.do(ctx, &order{Command: wire.Command{BranchID: branchID}}, func(*Session, *order) (decision, error) {
		return record(added)
	}, func() {})
	return added.Card, err
}

// Picture returns an image document, with its file.
func (s *Session) Picture(cardID string) (session.Card, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.state.Cards[cardID]; c != nil && c.Metadata.Image != nil {
		return *c, nil
	}
	return session.Card{}, fault.New(fault.NotFound, "This session has no picture %s.", quote(cardID))
}

func (s *Session) editCard(o *order) (decision, error) {
	if o.CardID == "" {
		return decision{}, missing("cardId")
	}
	cards, err := s.pick(s.state.Active, []string{o.CardID})
	if err != nil {
		return decision{}, err
	}
	old, limit := cards[0], MaxText
	if old.Metadata.Image != nil {
		return decision{}, fault.New(fault.BadRequest, "A picture cannot be edited here. Attach another, and move this one offstage.")
	}
	if len(old.Content) > MaxText {
		limit = MaxDocument
	}
	if err := checkContent("A card", o.Content, limit); err != nil {
		return decision{}, err
	}
	if old.Type == session.ToolCall && !prompt.IsObject(*o.Content) {
		return decision{}, fault.New(fault.BadRequest, `A tool call's arguments must be a JSON object, such as {"location": "Lisbon"}.`)
	}
	meta := old.Metadata
	meta.EditOf, meta.Seal, meta.Answer = old.ID, nil, nil
	return record(&session.CardEdited{Card: newCard(old.Type, *o.Content, meta)})
}

func (s *Session) updateContext(o *order) (decision, error) {
	b, ids := s.state.Active, o.ContextIDs
	if ids == nil {
		return decision{}, missing("contextIds")
	}
	if o.BaseSeq != nil {
		var ok bool
		if ids, ok = b.Rebase(ids, *o.BaseSeq); !ok || *o.BaseSeq > s.state.Seq {
			return decision{}, fault.New(fault.Conflict, "The context was changed elsewhere since you last saw it. Look at it again, then repeat your move.")
		}
	}
	if _, err := s.pick(b, ids); err != nil {
		return decision{}, err
	}
	if slices.Equal(ids, b.Context) {
		return record()
	}
	return record(session.ChangeContext(b.Context, ids))
}

func (s *Session) selectTake(o *order) (decision, error) {
	step := s.state.Active.LastStep()
	switch {
	case o.StepNumber == 0:
		return decision{}, missing("stepNumber")
	case o.StepNumber < 0 || o.StepNumber > len(s.state.Active.Steps):
		return decision{}, noSuchStep(o.StepNumber)
	case o.StepNumber != step.Number || !step.Retryable():
		return decision{}, fault.New(fault.BadRequest, "A take can be chosen only for the last step, when it is a model or tools step. Branch from step %d to change it.", o.StepNumber)
	case o.Take < 1 || o.Take > len(step.Takes):
		return decision{}, noSuchTake(step, o.Take)
	}
	return record(&session.TakeSelected{Take: o.Take, AsLeft: true})
}

func noSuchStep(number int) error {
	return fault.New(fault.NotFound, "This branch has no step %d.", number)
}

func noSuchTake(step *session.Step, take int) error {
	return fault.New(fault.NotFound, "Step %d has no take %d. Its takes count from 1 to %d.", step.Number, take, len(step.Takes))
}
