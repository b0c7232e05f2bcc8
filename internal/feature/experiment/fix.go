package experiment

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment/passage"
)

// Remedy makes a comparison the test of a fix. Its first subject is a take as it was, and its second
// the same take with the change, which also stands on that subject's branch.
type Remedy struct {
	// Why is the experiment whose cause was changed.
	Why  string `json:"why"`
	Diff string `json:"diff"`
}

// planFix takes a comparison's subjects and check from the Why, and works out the change.
func (d *design) planFix(v engine.View, ask FixAsk, estimating bool) error {
	why := StateOf(v.Session).Experiment(ask.ExperimentID)
	if why == nil {
		return errNoSuchExperiment
	}
	r := readWhy(v.Session, why)
	claim, evidence := r.best()
	unwritten := estimating && len(ask.Texts) == 0
	if len(evidence) == 0 {
		return fault.New(fault.BadRequest, "That experiment found no cause, so there is nothing to fix.")
	} else if len(ask.Texts) != len(evidence) && !unwritten {
		return fault.New(fault.BadRequest, `A fix needs one of "texts" for each part of the cause, which has %d.`, len(evidence))
	}
	if of := why.Subjects[0]; v.Session.Branch(of.BranchID) == nil || of.Step < 1 || of.Step > len(v.Session.Branch(of.BranchID).Steps) {
		return fault.New(fault.NotFound, "The step that this experiment is about is on no branch.")
	}
	d.Subjects, d.Check, d.Probe = []Subject{why.Subjects[0], why.Subjects[0]}, why.Check, why.Probe
	if d.fixed, d.before = newVariant(why.Subjects[0]), r.share(unchanged(why, 0)); unwritten {
		return nil
	}
	type source struct {
		id     string
		schema bool
	}
	changes := map[source][]passage.Change{}
	for i, words := range ask.Texts {
		place := claim.Tests[i].Place
		old, editable := place.words(v.Session, r.take.Input)
		span, found := place.in(old)
		switch card := v.Session.Cards[place.CardID]; {
		case words == r.passage(place).Text && words != "":
		case prompt.Blank(words) && (!editable || place.Whole || card != nil && place.Excerpt == "" && card.Type != session.ToolResult):
			for _, id := range append([]string{place.CardID}, place.With...) {
				d.fixed.Without[id] = true
			}
		case !editable || !found:
			return fault.New(fault.BadRequest, "There is no way to edit %s. Give it no text, to leave it out.", r.nameOf(place, 0))
		default:
			of := source{place.CardID, place.Schema}
			changes[of] = append(changes[of], passage.Change{Span: span, Words: when(!prompt.Blank(words), words)})
		}
	}
	for of, all := range changes {
		place := Place{CardID: of.id, Schema: of.schema}
		old, _ := place.words(v.Session, r.take.Input)
		slices.SortFunc(all, func(a, b passage.Change) int { return a.Start - b.Start })
		words := passage.Apply(old, all)
		if c := v.Session.Cards[of.id]; (of.schema || c != nil && c.Type == session.ToolCall) && !prompt.IsObject(words) {
			return fault.New(fault.BadRequest, "After the change, %s must still be a JSON object.", r.nameOf(place, 0))
		} else if err := engine.CheckSize("A fixed text", words, max(engine.MaxText, len(old))); err != nil {
			return err
		}
		place.change(d.fixed, words)
	}
	if d.Fix = (&Remedy{Why: why.ID, Diff: r.diff(d.fixed)}); d.Fix.Diff == "" {
		return fault.New(fault.BadRequest, "Nothing is changed yet. Edit the text, or empty it to leave it out.")
	}
	return nil
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// diff writes a change as a unified diff, with a file for each source.
func (r reading) diff(v engine.Variant) string {
	var out strings.Builder
	write := func(place Place, words string) {
		old, _ := place.words(r.session, r.take.Input)
		name := strings.Replace(place.CardID, model.SourceTool, "tools/", 1) + when(place.Schema, ".json")
		if i := slices.Index(r.take.Input.Context, place.CardID); i >= 0 {
			name = fmt.Sprintf("card-%d", i+1)
		} else if v.Without[place.CardID] {
			old = strings.TrimSpace(name + "\n" + old)
		}
		out.WriteString(udiff.Unified(name, name, asFile(old, place.Schema), asFile(words, place.Schema)))
	}
	for _, id := range slices.Sorted(maps.Keys(v.Texts)) {
		write(Place{CardID: id}, v.Texts[id])
	}
	for _, id := range slices.Sorted(maps.Keys(v.Schemas)) {
		write(Place{CardID: id, Schema: true}, v.Schemas[id])
	}
	for _, id := range slices.Sorted(maps.Keys(v.Without)) {
		write(Place{CardID: id}, "")
	}
	return out.String()
}

// asFile is a text as it would lie in a file, with a line for each member of a schema.
func asFile(text string, schema bool) string {
	var indented bytes.Buffer
	if schema && json.Indent(&indented, []byte(text), "", "  ") == nil {
		text = indented.String()
	}
	return text + when(text != "" && !strings.HasSuffix(text, "\n"), "\n")
}

// branchWithFix gives the events that fork the subject's branch at its step, and make the change there.
// The step's reply goes offstage, so that Continue cannot run the call that was wrong, and Retry sends what the comparison does.
func (d *design) branchWithFix(ctx context.Context, s *session.Session) (events []session.Body) {
	of, v := d.Subjects[0], d.fixed
	if s.Active.ID != of.BranchID {
		events = append(events, &session.BranchSwitched{ID: of.BranchID})
	}
	fork := engine.Fork(s, "fix", &of.Step)
	d.Subjects[1].BranchID = fork.(*session.BranchCreated).ID

	input, after := s.Call(of.StartSeq).Input, s.Branch(of.BranchID).Steps[of.Step-1].After
	kept := slices.DeleteFunc(slices.Clone(input.Context), func(id string) bool { return v.Without[id] })
	setup := input.Setup
	if of.Model != s.Call(of.StartSeq).Model {
		setup.SelectedModel = of.Model
	}
	if text, changed := v.Texts[model.SourceInstructions]; changed {
		setup.Instructions = text
	}
	setup.EnabledTools = slices.DeleteFunc(slices.Clone(setup.EnabledTools), func(name string) bool { return v.Without[model.SourceTool+name] })
	setup.CustomTools = slices.Clone(setup.CustomTools)
	for i, def := range setup.CustomTools {
		if text, changed := v.Texts[model.SourceTool+def.Name]; changed {
			setup.CustomTools[i].Description = text
		}
		setup.CustomTools[i].Schema = json.RawMessage(cmp.Or(v.Schemas[model.SourceTool+def.Name], string(def.Schema)))
	}
	events = append(events, fork, session.ChangeContext(after.Context, kept),
		&session.InstructionsChanged{Instructions: setup.Instructions}, &session.SettingsChanged{Settings: setup.Settings})
	for _, c := range s.Lookup(kept) {
		if text, changed := v.Texts[c.ID]; changed {
			events = append(events, &session.CardEdited{Card: engine.NewCard(c.Type, text, engine.Signed(ctx, engine.EditOf(c)))})
		}
	}
	return events
}

// fixOf says how a fix has turned out so far.
func fixOf(x *Stored, view Experiment) *Fix {
	fix := &Fix{Why: x.Fix.Why, Diff: x.Fix.Diff, Verdict: "unclear", Headline: "Too few runs to tell."}
	before, after := view.Sides[0].Share, view.Sides[1].Share
	if view.Contrast == nil || view.Done < view.Planned {
		return fix
	}
	sought, calls := x.Sought(), 0
	for _, t := range finished(x.Arms[max(0, unchanged(x, 1))]) {
		if sought.Applies(t.Reply()) {
			calls++
		}
	}
	fix.Summary = fmt.Sprintf("Before, %d of %d runs %s. After, %d of %d did.", before.Hits, before.Runs, sought.Did(), after.Hits, after.Runs)
	if calls < after.Runs {
		fix.Summary += fmt.Sprintf(" In %d of them the call was not made at all.", after.Runs-calls)
	}
	switch differs := view.Contrast.Verdict == "different"; {
	case after.Hits >= before.Hits && after.Hits > 0:
		fix.Verdict, fix.Headline = "fails", "It still does that."
	case differs && 2*calls < after.Runs:
		fix.Verdict, fix.Headline = "stops_call", "Now it seldom makes the call at all."
	case differs && after.Hits == 0:
		fix.Verdict, fix.Headline = "works", "The fix works."
	case differs:
		fix.Verdict, fix.Headline = "helps", "The fix helps, but not every time."
	default:
		fix.Summary += " That could be luck, so try it again with more runs."
	}
	return fix
}
