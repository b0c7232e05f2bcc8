package engine

import (
	"cmp"
	"slices"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// Hook is one rule of the harness. Hooks run in order under the session's
// lock, so they must be quick and must not change or keep what they are shown.
// Embed NoHook to implement only some methods.
type Hook interface {
	// BeforeStep may refuse a model, tools or compaction step, which then changes nothing.
	BeforeStep(v View, p NextStep) error
	// BeforeTool judges each call of every take. The strictest verdict stands.
	BeforeTool(v View, call *session.Card) Verdict
	// AfterStep may add reminders to a step that succeeded and produced those
	// cards. They are committed with it, so the person sees them before any model does.
	AfterStep(v View, produced []session.Card) []Reminder
	// BeforeMessage may add reminders ahead of a person's message, in the same step.
	BeforeMessage(v View) []Reminder
	// Due may name a check to run once the agent has had the last word.
	Due(v View) *Check
	// ShouldCompact may have a compaction step taken in place of a model step.
	ShouldCompact(v View, p NextStep) *Compaction
}

// View is what a hook or a Decider may read.
type View struct {
	Session *session.Session
	// Unattended counts the steps that have run since a person last asked for one.
	Unattended int
	// RunStart is the session's totals before the first of them.
	RunStart session.Totals
	// Model is the model that those steps last called, or nil.
	Model *model.Info
	// RunSeq is the event that started the first of those steps.
	RunSeq int64
	// Log is the events that Session is the fold of. It may be kept.
	Log []session.Event
	// Runtime is the session's tools and rules.
	Runtime *Runtime

	live     *Session
	decision *decision
}

// ModelInfo is what the catalogue knows of a model. It does not block.
func (v View) ModelInfo(name string) model.Info { return v.live.engine.Models.Describe(name).Info() }

// NextMeta is the metadata that the cards of a new step start from.
func (v View) NextMeta() session.Metadata {
	return session.Metadata{StepNumber: len(v.Session.Active.Steps) + 1, Take: 1}
}

// NextStep is a step that is about to start.
type NextStep struct {
	Kind session.StepKind
	// Model is nil for a step that calls none.
	Model *model.Info
	// Tokens estimates its request. OwnTokens, in a model step, leaves out a class's instructions.
	Tokens, OwnTokens int
}

// Ruling is what happens to a tool call. Later ones are stricter.
type Ruling int

// The rulings.
const (
	Allow Ruling = iota
	// Ask pauses the call until a person approves it.
	Ask
	// Deny gives the call a failed result without running it.
	Deny
)

// Verdict is a ruling and its reason, which the person or the model will read.
type Verdict struct {
	Ruling Ruling
	Reason string
	// Rule names the rule, in the facts of a call that it kept from running.
	Rule string
	// Grant and Wider are as in session.Question. Detail gives the question's, and is called without the lock.
	Grant, Wider string
	Detail       func() string
}

// Reminder is a card that a rule adds to the context.
type Reminder struct {
	Author string
	Text   string
	// Facts with a Halt end the run.
	Facts *session.Facts
	// Offstage keeps the card from the model: it is for the person.
	Offstage bool
	// Withdraws are cards, of the step or the context, that go offstage with it.
	Withdraws []string
	// Effort, if set, becomes the branch's.
	Effort string
}

func (r Reminder) card(base session.Metadata) session.Card {
	base.Author, base.Facts = r.Author, r.Facts
	return NewCard(session.Reminder, r.Text, base)
}

// remind adds reminders to the end of a step.
func remind(end *session.StepFinished, base session.Metadata, reminders []Reminder) {
	for _, r := range reminders {
		for _, id := range r.Withdraws {
			i := slices.IndexFunc(end.Cards, func(c session.Card) bool { return c.ID == id })
			if i < 0 {
				end.Withdraws = append(end.Withdraws, id)
				continue
			}
			end.Offstage = append(end.Offstage, end.Cards[i])
			end.Cards = slices.Delete(end.Cards, i, i+1)
		}
		if end.Effort = cmp.Or(r.Effort, end.Effort); r.Offstage {
			end.Offstage = append(end.Offstage, r.card(base))
		} else {
			end.Cards = append(end.Cards, r.card(base))
		}
	}
}

// NoHook allows everything and adds nothing.
type NoHook struct{}

// BeforeStep implements Hook.
func (NoHook) BeforeStep(View, NextStep) error { return nil }

// BeforeTool implements Hook.
func (NoHook) BeforeTool(View, *session.Card) Verdict { return Verdict{} }

// AfterStep implements Hook.
func (NoHook) AfterStep(View, []session.Card) []Reminder { return nil }

// BeforeMessage implements Hook.
func (NoHook) BeforeMessage(View) []Reminder { return nil }

// Due implements Hook.
func (NoHook) Due(View) *Check { return nil }

// ShouldCompact implements Hook.
func (NoHook) ShouldCompact(View, NextStep) *Compaction { return nil }

func (s *Session) viewLocked() View {
	v := View{Session: s.state, RunStart: s.state.Totals, Log: slices.Clip(s.log), Runtime: &s.runtime, live: s}
	if s.run != nil {
		v.Unattended, v.RunStart, v.Model, v.RunSeq = s.run.steps, s.run.start, s.run.model, s.run.firstSeq
	}
	return v
}
