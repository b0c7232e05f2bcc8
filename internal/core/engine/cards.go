package engine

import (
	"context"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// MessageSend adds a person's message, as a step that calls no model.
type MessageSend struct {
	Content *string `json:"content,omitempty" jsonschema:"required"`
}

func (MessageSend) CommandType() string { return "message:send" }

func (c *MessageSend) Texts() []wire.TypedText {
	return []wire.TypedText{{Place: "message", Text: c.Content}}
}

// SendMessage decides a MessageSend.
func SendMessage(ctx context.Context, v View, c MessageSend) (Effect, error) {
	return SendMessageAfter(ctx, v, c, nil)
}

// SendMessageAfter is SendMessage with reminders just ahead of the message, in the same step.
func SendMessageAfter(ctx context.Context, v View, c MessageSend, reminders []Reminder) (Effect, error) {
	if err := CheckContent("A message", c.Content, MaxText); err != nil {
		return Effect{}, err
	}
	var end session.StepFinished
	for _, hook := range v.live.runtime.Hooks {
		remind(&end, v.NextMeta(), maskReminders(v.live.maskerLocked(), hook.BeforeMessage(v)))
	}
	remind(&end, v.NextMeta(), maskReminders(v.live.maskerLocked(), reminders))
	end.Cards = append(end.Cards, NewCard(session.User, *c.Content, Signed(ctx, v.NextMeta())))
	return Events(MessageStep(end)...)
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
		doc.Content = doc.Image.String()
	}
	name, err := CleanName("file", doc.Name)
	if err == nil {
		err = CheckContent("A document", &doc.Content, MaxDocument)
	}
	if err != nil {
		return session.Card{}, err
	}
	added := &session.CardAdded{Card: NewCard(session.Document, doc.Content, Signed(ctx, session.Metadata{FileName: name, Note: doc.Note, Image: doc.Image})), Picture: doc.Picture}
	err = s.Record(ctx, When{BranchID: branchID}, func(View) (Effect, error) { return Events(added) })
	return added.Card, err
}

// Picture returns an image document, with its file.
func (s *Session) Picture(cardID string) (session.Card, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.state.Cards[cardID]; c != nil && c.Metadata.Image != nil {
		return *c, nil
	}
	return session.Card{}, fault.New(fault.NotFound, "This session has no picture %s.", fault.Quote(cardID))
}

// CardEdit puts a card with other words in the place of one. The old one goes offstage.
type CardEdit struct {
	Content *string `json:"content,omitempty" jsonschema:"required"`
	CardID  string  `json:"cardId,omitempty" jsonschema:"required"`
}

func (CardEdit) CommandType() string { return "card:edit" }

func (c *CardEdit) Texts() []wire.TypedText {
	return []wire.TypedText{{Place: "card", Text: c.Content}}
}

func editCard(ctx context.Context, v View, c CardEdit) (Effect, error) {
	if c.CardID == "" {
		return Effect{}, fault.Missing("cardId")
	}
	cards, err := pick(v.Session, []string{c.CardID})
	if err != nil {
		return Effect{}, err
	}
	old, limit := cards[0], MaxText
	if old.Metadata.Image != nil {
		return Effect{}, fault.New(fault.BadRequest, "A picture cannot be edited here. Attach another, and move this one offstage.")
	}
	if len(old.Content) > MaxText {
		limit = MaxDocument
	}
	if err := CheckContent("A card", c.Content, limit); err != nil {
		return Effect{}, err
	}
	if old.Type == session.ToolCall && !prompt.IsObject(*c.Content) {
		return Effect{}, fault.New(fault.BadRequest, `A tool call's arguments must be a JSON object, such as {"location": "Lisbon"}.`)
	}
	return Events(&session.CardEdited{Card: NewCard(old.Type, *c.Content, Signed(ctx, EditOf(old)))})
}

// EditOf gives the metadata of a card that takes another's place.
func EditOf(old *session.Card) session.Metadata {
	meta := old.Metadata
	meta.EditOf, meta.Seal, meta.Answer, meta.Writer = old.ID, nil, nil, ""
	return meta
}

// ContextUpdate sets the cards in context, in their order. The branch's others are offstage.
type ContextUpdate struct {
	ContextIDs []string `json:"contextIds,omitzero" jsonschema:"required"`
	// BaseSeq is the state that the list was made from. Cards that have joined since stay, and any other change is a conflict.
	BaseSeq *int64 `json:"baseSeq,omitempty"`
}

func (ContextUpdate) CommandType() string { return "context:update" }

func updateContext(_ context.Context, v View, c ContextUpdate) (Effect, error) {
	b, ids := v.Session.Active, c.ContextIDs
	if ids == nil {
		return Effect{}, fault.Missing("contextIds")
	}
	if c.BaseSeq != nil {
		var ok bool
		if ids, ok = b.Rebase(ids, *c.BaseSeq); !ok || *c.BaseSeq > v.Session.Seq {
			return Effect{}, fault.New(fault.Conflict, "The context was changed elsewhere since you last saw it. Look at it again, then repeat your move.")
		}
	}
	if _, err := pick(v.Session, ids); err != nil {
		return Effect{}, err
	}
	if slices.Equal(ids, b.Context) {
		return Events()
	}
	return Events(session.ChangeContext(b.Context, ids))
}

// TakeSelect swaps the last step's output for that of another take, as that last stood in the context, with its edits.
type TakeSelect struct {
	StepNumber int `json:"stepNumber,omitempty" jsonschema:"required"`
	Take       int `json:"take,omitempty" jsonschema:"required"`
}

func (TakeSelect) CommandType() string { return "take:select" }

func selectTake(_ context.Context, v View, c TakeSelect) (Effect, error) {
	step := v.Session.Active.LastStep()
	switch {
	case c.StepNumber == 0:
		return Effect{}, fault.Missing("stepNumber")
	case c.StepNumber < 0 || c.StepNumber > len(v.Session.Active.Steps):
		return Effect{}, noSuchStep(c.StepNumber)
	case c.StepNumber != step.Number || !step.Retryable():
		return Effect{}, fault.New(fault.BadRequest, "A take can be chosen only for the last step, when it is a model or tools step. Branch from step %d to change it.", c.StepNumber)
	case c.Take < 1 || c.Take > len(step.Takes):
		return Effect{}, noSuchTake(step, c.Take)
	}
	return Events(&session.TakeSelected{Take: c.Take, AsLeft: true})
}

func noSuchStep(number int) error {
	return fault.New(fault.NotFound, "This branch has no step %d.", number)
}

func noSuchTake(step *session.Step, take int) error {
	return fault.New(fault.NotFound, "Step %d has no take %d. Its takes count from 1 to %d.", step.Number, take, len(step.Takes))
}
