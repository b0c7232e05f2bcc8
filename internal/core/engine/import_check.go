package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/imagefile"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/check"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

// maxNumber is past any time or count, and within what JavaScript holds exactly and can show as a date.
const maxNumber = 1e14

// idForm keeps an id from passing for a span's other sources, a path, or a property of every JavaScript object.
var idForm = lazy.Regexp(`^[a-z]+_[\w-]{1,64}$`)

var stepKinds = []session.StepKind{session.MessageStep, session.ModelStep, session.ToolsStep, session.CellStep, session.CompactionStep, session.CheckStep}

// CheckID refuses an id from a file, unless it has the form of NewID's.
func CheckID(id string) error {
	return unless(idForm().MatchString(id), "%s is not an id that Glassbox makes", fault.Quote(id))
}

func checkName(of, name string) error {
	_, err := CleanName(of, name)
	return err
}

func unless(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// checkParts finds numbers, cards and settings wherever a body holds them, so
// that a new type of event is checked without a line here.
func (a *audit) checkParts(body session.Body) error { return a.walk(reflect.ValueOf(body)) }

func (a *audit) walk(v reflect.Value) (err error) {
	switch kind := v.Kind(); {
	case v.CanInt():
		return unless(math.Abs(float64(v.Int())) <= maxNumber, "the number %d is too large", v.Int())
	case v.CanFloat():
		return unless(math.Abs(v.Float()) <= maxNumber, "the number %g is too large", v.Float())
	case kind == reflect.Pointer && !v.IsNil():
		return a.walk(v.Elem())
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8, kind == reflect.Map:
		for _, item := range v.Seq2() {
			if err := a.walk(item); err != nil {
				return err
			}
		}
	case kind == reflect.Struct:
		for i := 0; i < v.NumField() && err == nil; i++ {
			err = a.walk(v.Field(i))
		}
		if err == nil && v.CanInterface() {
			return a.checkPart(v.Interface())
		}
	}
	return err
}

func (a *audit) checkPart(part any) error {
	switch p := part.(type) {
	case session.Created:
		return CheckID(p.BranchID)
	case check.Check:
		if p.Length() > check.MaxLength {
			return errors.New("its check is too long")
		} else if err := p.Validate(); err != nil {
			return fmt.Errorf("its check %w", err)
		}
	case session.Origin:
		return unless(slices.Contains(session.OriginKinds, p.Kind), "its origin %s is unknown", fault.Quote(string(p.Kind)))
	case session.Card:
		// An edit of a later card could make a circle.
		old := a.state.Cards[p.Metadata.EditOf]
		return cmp.Or(
			CheckID(p.ID), CheckSize("A card", p.Content, maxRequest),
			unless(slices.Contains(session.CardTypes, p.Type), "card %s has the unknown type %s", p.ID, fault.Quote(string(p.Type))),
			unless(p.Metadata.EditOf == "" || old != nil && old.Type == p.Type, "card %s is an edit of no earlier card of its type", p.ID),
			unless(p.TokenEstimate >= 0, "card %s has a negative size", p.ID),
		)
	case session.Setup:
		return CheckSize("The instructions", p.Instructions, MaxText)
	case session.Settings:
		return checkSettings(p, a.foreign)
	case session.Budget:
		return unless(p.USD >= 0 && p.Tokens >= 0, "its budget is negative")
	case session.Usage:
		return unless(min(p.InputTokens, p.CacheReadTokens, p.CacheWriteTokens, p.OutputTokens) >= 0 && (p.CostUSD == nil || *p.CostUSD >= 0), "its usage is negative")
	case session.Received:
		return unless(min(p.Cards, p.Tools, p.TokenEstimate) >= 0, "its request has a negative size")
	case session.Charged:
		return unless(min(p.ModelCalls, p.UnpricedCalls, p.UnreportedTokens) >= 0, "its charge is negative")
	}
	return nil
}

func checkSettings(s session.Settings, foreign bool) error {
	for _, def := range s.CustomTools {
		if !prompt.IsObject(string(def.Schema)) {
			return fmt.Errorf("the tool %s has no schema", fault.Quote(def.Name))
		}
	}
	var kept session.Setup
	if foreign && len(s.CustomTools) <= maxForeignTools {
		kept.Settings = s
	}
	_, err := Runtime{}.CleanTools(s.CustomTools, kept)
	if err == nil && s.SelectedModel != "" {
		err = checkName("model", s.SelectedModel)
	}
	return cmp.Or(err, CheckTuning(s.Tuning))
}

// checkEvent holds an event against the state before it.
func (a *audit) checkEvent(event session.Event) error {
	s := a.state
	switch e := event.Body.(type) {
	case *session.Renamed:
		return checkName("session", e.Title)
	case *session.InstructionsChanged:
		return CheckSize("The instructions", e.Instructions, MaxText)
	case *session.BranchCreated:
		return cmp.Or(CheckID(e.ID), checkName("branch", e.Name))
	case *session.SnapshotCreated:
		return cmp.Or(CheckID(e.ID), checkName("snapshot", e.Name), unless(s.Snapshot(e.ID) == nil, "the snapshot id %s is taken", e.ID))
	case *session.StepStarted:
		return a.checkStart(e)
	case *session.ToolFinished:
		return unless(e.Result.Type == session.ToolResult, "its result is no tool result")
	case *session.StepFinished:
		return cmp.Or(
			unless(slices.Contains([]session.Status{session.Done, session.Failed, session.Cancelled}, e.Status), "a step cannot end as %s", fault.Quote(string(e.Status))),
			CheckTuning(session.Tuning{Effort: e.Effort}),
		)
	}
	return nil
}

func (a *audit) checkStart(e *session.StepStarted) error {
	seen := map[string]bool{}
	for _, id := range e.CallIDs {
		if c := a.state.Cards[id]; c == nil || c.Type != session.ToolCall || seen[id] {
			return fmt.Errorf("%s is no tool call, or is run twice", fault.Quote(id))
		}
		seen[id] = true
	}
	sent := e.Request != nil
	return cmp.Or(
		unless(slices.Contains(stepKinds, e.Kind), "there is no kind of step named %s", fault.Quote(string(e.Kind))),
		unless((e.Kind == session.ToolsStep) == (len(e.CallIDs) > 0), "a tools step runs calls, and no other step does"),
		unless(sent == (e.Received != nil) && (sent == (e.Kind == session.ModelStep) || e.Kind == session.CompactionStep), "a model step has a request, and only a summary has one besides"),
	)
}

// checkCard holds a card that has just joined against the state with it.
func (a *audit) checkCard(c *session.Card, by session.Body) error {
	m := c.Metadata
	_, ofStep := by.(*session.StepFinished)
	switch {
	case ofStep && m.StepNumber != len(a.state.Active.Steps):
		// Retry and the choice of a take find a step's cards by this number.
		return errors.New("it names another step than the one that made it")
	case c.Type == session.ToolCall && m.PairID == "":
		return errors.New("the call has no pairId")
	case m.Run != nil && a.state.Runs[m.Run.RunID] == nil:
		return errors.New("its run is missing")
	case m.Image == nil && c.Picture == nil, a.own:
		return nil
	case m.Image == nil || c.Type != session.Document:
		return errors.New("only a document that says so can hold a picture")
	}
	p, err := imagefile.Verify(c.Picture)
	return cmp.Or(err, unless(*m.Image == session.Image{MediaType: p.MediaType, Width: p.Width, Height: p.Height}, "its picture is not the one described"))
}
