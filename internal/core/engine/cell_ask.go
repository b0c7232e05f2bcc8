package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/cell/tutor"
)

// A cell never calls a model. It adds a message and a reminder, which can be read
// and moved like any card, and the answer is an ordinary model step.

const cellAuthor = "code cell"

// askLocked gives the events of a message step that holds both cards. With no model to read it, there is no reminder.
func (s *Session) askLocked(ask session.CellAsk, message, reminder string) []session.Body {
	meta := session.Metadata{StepNumber: len(s.state.Active.Steps) + 1, Take: 1, Ask: &ask}
	cards := []session.Card{newCard(session.User, message, meta)}
	if meta.Author = cellAuthor; s.state.Active.Setup.SelectedModel != "" {
		cards = append(cards, newCard(session.Reminder, reminder, meta))
	}
	return []session.Body{
		&session.StepStarted{Kind: session.MessageStep},
		&session.StepFinished{Outcome: session.Outcome{Status: session.Done, FinishReason: finishDone}, Cards: cards},
	}
}

// message is the command's content, or else those words.
func (o *order) message(otherwise string) (string, error) {
	if o.Content == nil || prompt.Blank(*o.Content) {
		return otherwise, nil
	}
	return *o.Content, checkSize("A message", *o.Content, MaxText)
}

func (s *Session) wantsCell(o *order) bool {
	return o.MayOpenCell && s.engine.Cells != nil && s.state.Workspace == nil && tutor.WantsCell(*o.Content)
}

// openCell asks for starter code, in the language given or else the one under discussion.
func (s *Session) openCell(o *order) (decision, error) {
	if s.engine.Cells == nil {
		return decision{}, errNoCells
	}
	cellID, err := o.cellID()
	if err != nil {
		return decision{}, err
	}
	message, err := o.message("Show me this in code.")
	if err != nil {
		return decision{}, err
	}
	language := cell.Language(cmp.Or(o.Language, string(s.languageLocked(message))))
	if err := s.engine.Cells.Check(cell.Request{Language: language}); err != nil && o.Language != "" {
		return decision{}, err
	} else if err != nil {
		language = cell.JavaScript
	}
	ask := session.CellAsk{Kind: session.CellStarter, CellID: cellID, Language: string(language)}
	return record(s.askLocked(ask, message, tutor.AskStarter(language))...)
}

func (s *Session) languageLocked(message string) cell.Language {
	const recent = 6
	ids := s.state.Active.Context
	var texts []string
	for _, c := range s.state.Lookup(ids[max(0, len(ids)-recent):]) {
		if c.Type == session.User || c.Type == session.Assistant || c.Type == session.Cell {
			texts = append(texts, clip.Bytes(c.Content, 8<<10))
		}
	}
	return tutor.LanguageOf(append(texts, message))
}

// explainCell asks about a run. Unless its card is the latest run in context, it is put last, so that "this run" can mean only one.
func (s *Session) explainCell(o *order) (decision, error) {
	b, run := s.state.Active, s.state.Runs[o.RunID]
	switch {
	case o.RunID == "":
		return decision{}, missing("runId")
	case run == nil || !b.Has(o.RunID):
		return decision{}, fault.New(fault.NotFound, "This branch has no run %s. Run the code here first.", quote(o.RunID))
	case o.TraceStep < 0 || o.TraceStep > run.TraceSteps:
		return decision{}, fault.New(fault.NotFound, "That run's trace has no step %d. It has %d.", o.TraceStep, run.TraceSteps)
	}
	words := fmt.Sprintf("Explain run %d.", run.Number)
	ran := tutor.Run{Number: run.Number, Language: cell.Language(run.Language)}
	details, err := runDetails(run)
	if err != nil {
		return decision{}, err
	}
	if ran.Result = (cell.Result{Success: run.Success, Output: run.Output, Trace: details.Trace}); o.TraceStep > 0 {
		words = fmt.Sprintf("Explain step %d of run %d.", o.TraceStep, run.Number)
	}
	message, err := o.message(words)
	if err != nil {
		return decision{}, err
	}
	var events []session.Body
	if latest := lastRun(s.state.Lookup(b.Context)); latest == nil || latest.RunID != o.RunID {
		others := slices.DeleteFunc(slices.Clone(b.Context), func(id string) bool { return id == o.RunID })
		events = append(events, session.ChangeContext(b.Context, append(others, o.RunID)))
	}
	ask := session.CellAsk{Kind: session.CellExplanation, CellID: run.CellID, RunID: run.RunID, Language: run.Language}
	return record(append(events, s.askLocked(ask, message, tutor.AskExplanation(ran, o.TraceStep))...)...)
}

func lastRun(cards []*session.Card) *session.CellRun {
	for _, c := range slices.Backward(cards) {
		if c.Metadata.Run != nil {
			return c.Metadata.Run
		}
	}
	return nil
}

// cellReader checks the replies to a context that involves a cell.
type cellReader struct {
	ask *session.CellAsk
	run *session.CellFinished
	// fresh is set if the model has not spoken since the run.
	fresh bool
}

func (s *Session) cellReaderLocked(cards []*session.Card) (reader cellReader) {
	spoke := false
	for _, c := range slices.Backward(cards) {
		if c.Type == session.User || c.Type == session.Cell {
			reader.ask = c.Metadata.Ask
			break
		}
	}
	for _, c := range slices.Backward(cards) {
		spoke = spoke || c.Type == session.Assistant
		if run := c.Metadata.Run; run != nil {
			reader.run, reader.fresh = s.state.Runs[run.RunID], !spoke
			break
		}
	}
	if reader.ask != nil && reader.ask.RunID != "" {
		reader.run = s.state.Runs[reader.ask.RunID]
	}
	return reader
}

// read gives each of the model's texts its CellAnswer, if it has one.
func (r cellReader) read(cards []session.Card) []session.Card {
	for i, c := range cards {
		if c.Type == session.Assistant {
			cards[i].Metadata.Answer = r.answer(c.Content)
		}
	}
	return cards
}

func (r cellReader) answer(reply string) *session.CellAnswer {
	if r.ask != nil && r.ask.Kind == session.CellStarter {
		language, code, words := tutor.Starter(reply, cell.Language(r.ask.Language))
		answer := &session.CellAnswer{CellAsk: *r.ask, Text: words, Code: strings.TrimRight(code, " \t\r\n")}
		answer.Language = string(language)
		return answer
	}
	if r.run == nil {
		return nil
	}
	e := tutor.Read(reply, cell.Language(r.run.Language), r.run.Code, r.run.TraceSteps, r.ask != nil)
	ask := cmp.Or(r.ask, &session.CellAsk{Kind: session.CellRemark, CellID: r.run.CellID, RunID: r.run.RunID, Language: r.run.Language})
	if r.ask == nil && !r.fresh && len(e.Cited)+e.Unlinked == 0 {
		return nil
	}
	return &session.CellAnswer{CellAsk: *ask, Text: e.Text, Cited: e.Cited, Unlinked: e.Unlinked, Code: e.Experiment, Question: e.Question, Concepts: e.Concepts}
}
