package cell

import (
	"encoding/json"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
)

// Lines are what a program reads: a list of strings, or one string that holds them all.
type Lines []string

// UnmarshalJSON takes either form. In both, a line break ends a line.
func (l *Lines) UnmarshalJSON(data []byte) error {
	var texts []string
	var one string
	if json.Unmarshal(data, &one) == nil {
		if one != "" {
			texts = []string{one}
		}
	} else if json.Unmarshal(data, &texts) != nil {
		return fault.New(fault.BadRequest, `"input" is a list of strings, such as ["Ada", "12"], or one string of lines.`)
	}
	*l = nil
	for _, text := range texts {
		*l = append(*l, strings.Split(strings.TrimSuffix(lineBreaks.Replace(text), "\n"), "\n")...)
	}
	return nil
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// answered gives the run whose question a command answers, if it does: the cell's latest on this branch, which
// waits, when the code is the same and the input goes on from its own.
func answered(s *session.Session, c Run) *session.CellFinished {
	goesOn := func(run *session.CellFinished, with *Run) bool {
		had := len(run.Input)
		adds := len(with.Input) > had || len(with.Input) == had && c.EndInput
		return adds && run.Code == *with.Code && slices.Equal(run.Input, with.Input[:had])
	}
	for _, id := range slices.Backward(s.Active.CardIDs) {
		run := s.Runs[id]
		if run == nil || run.Stopped || c.CellID != "" && run.CellID != c.CellID {
			continue
		}
		if run.Waiting && run.Language == c.Language && (goesOn(run, &c) || c.sent != nil && goesOn(run, c.sent)) {
			return run
		}
		break
	}
	return nil
}
