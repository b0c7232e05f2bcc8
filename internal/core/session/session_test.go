package session

import (
	"strings"
	"testing"
)

func TestFoldRefusesALogThatCannotHaveHappened(t *testing.T) {
	created, card := &Created{BranchID: "b"}, &CardAdded{Card: Card{ID: "c"}}
	for want, log := range map[string][]Body{
		"only creation":   {card},
		"is empty or":     {created, card, card},
		"not on the":      {created, &ContextChanged{Runs: []Run{{CardID: "ghost"}}}},
		"more cards":      {created, card, &ContextChanged{Runs: []Run{{From: 1, Len: 1}}}},
		"no step is":      {created, &StepFinished{}},
		"a step is":       {created, &StepStarted{Kind: ModelStep}, &BranchCreated{ID: "x"}},
		"cannot be retri": {created, &StepStarted{Kind: ModelStep, Retry: true}},
		"has no result":   {created, card, &StepStarted{Kind: ToolsStep, Attempt: Attempt{CallIDs: []string{"c"}}}, &StepFinished{}},
		"no step 3":       {created, &BranchCreated{ID: "x", FromStep: new(3)}},
	} {
		var events []Event
		for i, body := range log {
			events = append(events, Event{Seq: int64(i + 1), Body: body})
		}
		if _, err := Fold("s", events); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestTitleFrom(t *testing.T) {
	for message, want := range map[string]string{
		"\nPlan\n\ta \x1bpicnic\n":  "Plan a picnic",
		strings.Repeat("word ", 30): strings.Repeat("word ", 11) + "word…",
		strings.Repeat("日", 70):     strings.Repeat("日", 60) + "…",
	} {
		if got := TitleFrom(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
