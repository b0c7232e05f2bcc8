// Package logtest writes a session's log by hand, for direct tests of the code that only reads one.
package logtest

import (
	"fmt"
	"testing"

	"glassbox/internal/core/session"
)

// Log is the fold of the events so far. Its cards are c1, c2 and so on.
type Log struct {
	*session.Session
	t     testing.TB
	cards int
}

// New begins a log.
func New(t testing.TB, created session.Created) *Log {
	s, _ := session.Fold("s", nil) // an empty log folds
	l := &Log{Session: s, t: t}
	created.BranchID = "main"
	l.Add(&created)
	return l
}

// Add applies events that must be possible.
func (l *Log) Add(bodies ...session.Body) {
	l.t.Helper()
	for _, body := range bodies {
		if _, err := l.Apply(session.Event{Seq: l.Seq + 1, At: l.Seq + 1, Body: body}); err != nil {
			l.t.Fatal(err)
		}
	}
}

// Card makes a card of the last step, and does not add it.
func (l *Log) Card(kind session.CardType, content string) session.Card {
	l.cards++
	c := session.Card{ID: fmt.Sprint("c", l.cards), Type: kind, Content: content, TokenEstimate: len(content) / 4}
	if step := l.Active.LastStep(); step != nil {
		c.Metadata.StepNumber, c.Metadata.Take = step.Number, step.Selected
	}
	return c
}

// Finish ends the running step well.
func (l *Log) Finish(cards ...session.Card) {
	l.Add(&session.StepFinished{Outcome: session.Outcome{Status: session.Done}, Cards: cards})
}

// Say takes a message step.
func (l *Log) Say(text string) {
	l.Add(&session.StepStarted{Kind: session.MessageStep})
	l.Finish(l.Card(session.User, text))
}

// Answer takes a model step, or with retry another take of the last one.
func (l *Log) Answer(text string, retry bool) {
	l.Add(&session.StepStarted{Kind: session.ModelStep, Retry: retry})
	l.Finish(l.Card(session.Assistant, text))
}

// Call takes a model step that asks for a tool, and starts the step that runs it.
func (l *Log) Call(tool, args string) *session.Card {
	l.Add(&session.StepStarted{Kind: session.ModelStep})
	call := l.Card(session.ToolCall, args)
	call.Metadata.ToolName, call.Metadata.PairID, call.Metadata.Position = tool, call.ID, 1
	l.Finish(call)
	l.Add(&session.StepStarted{Kind: session.ToolsStep, Attempt: session.Attempt{CallIDs: []string{call.ID}}})
	return &call
}

// Run is Call, and then that step's end with the result.
func (l *Log) Run(tool, args, text string, facts session.Facts) {
	l.Return(l.Call(tool, args), text, facts)
}

// Return ends a call's step. A refusal is a failed result.
func (l *Log) Return(call *session.Card, text string, facts session.Facts) {
	result := l.Card(session.ToolResult, text)
	m := &result.Metadata
	m.ToolName, m.PairID, m.Facts, m.IsError = call.Metadata.ToolName, call.ID, &facts, facts.RefusedBy != ""
	l.Add(&session.ToolFinished{CardID: call.ID, Result: result})
	l.Finish()
}

// Texts gives the contents of the cards in context.
func (l *Log) Texts() (texts []string) {
	for _, c := range l.Context(l.Active) {
		texts = append(texts, c.Content)
	}
	return texts
}
