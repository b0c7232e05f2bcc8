package cell

import (
	"cmp"
	"slices"
	"strings"

	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/tutor"
)

// replyReader checks the replies to a context that involves a cell.
type replyReader struct {
	ask *session.CellAsk
	run *session.CellFinished
	// fresh is set if the model has not spoken since the run.
	fresh bool
}

func readReply(s *session.Session, cards []*session.Card) func([]session.Card) {
	var reader replyReader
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
			reader.run, reader.fresh = s.Runs[run.RunID], !spoke
			break
		}
	}
	if reader.ask != nil && reader.ask.RunID != "" {
		reader.run = s.Runs[reader.ask.RunID]
	}
	return reader.read
}

// read gives each of the model's texts its CellAnswer, if it has one.
func (r replyReader) read(cards []session.Card) {
	for i, c := range cards {
		if c.Type == session.Assistant {
			cards[i].Metadata.Answer = r.answer(c.Content)
		}
	}
}

func (r replyReader) answer(reply string) *session.CellAnswer {
	if r.ask != nil && r.ask.Kind == session.CellStarter {
		language, code, words := tutor.Starter(reply, runner.Language(r.ask.Language))
		answer := &session.CellAnswer{CellAsk: *r.ask, Text: words, Code: strings.TrimRight(code, " \t\r\n")}
		answer.Language = string(language)
		return answer
	}
	if r.run == nil {
		return nil
	}
	e := tutor.Read(reply, runner.Language(r.run.Language), r.run.Code, r.run.TraceSteps, r.ask != nil)
	ask := cmp.Or(r.ask, &session.CellAsk{Kind: session.CellRemark, CellID: r.run.CellID, RunID: r.run.RunID, Language: r.run.Language})
	if r.ask == nil && !r.fresh && len(e.Cited)+e.Unlinked == 0 {
		return nil
	}
	return &session.CellAnswer{CellAsk: *ask, Text: e.Text, Cited: e.Cited, Unlinked: e.Unlinked, Code: e.Experiment, Question: e.Question, Concepts: e.Concepts}
}
