package cell

import (
	"context"
	"slices"

	"glassbox/internal/base/clip"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/signal"
)

// MaxSaid is how much of a run's output is kept for a lesson to check, in bytes.
const MaxSaid = 4000

// Exercise is a cell that a lesson has set.
type Exercise struct {
	// Starter is the code that it began with.
	Starter string
	// Inputs are those on which a program that has finished is then tried, unseen.
	Inputs [][]string
}

// Exercises gives what the lesson that a session was started from has set for a cell, or nil.
type Exercises func(ctx context.Context, lesson session.Origin, cellID string) (*Exercise, error)

// tryOut runs a program on an exercise's inputs, up to the first on which it fails. The lesson judges what it printed.
func (f Cells) tryOut(ctx context.Context, e *Exercise, request runner.Request, own runner.Result) (*session.CellExercise, error) {
	tried := &session.CellExercise{Starter: e.Starter, Said: clip.Bytes(own.Said, MaxSaid)}
	for _, input := range e.Inputs {
		if !own.Success {
			break
		}
		result, err := f.Runner.Run(ctx, runner.Request{Language: request.Language, Code: request.Code, Input: input})
		if err != nil {
			return nil, err
		}
		trial := session.CellTrial{Input: input, Said: clip.Bytes(result.Said, MaxSaid)}
		if own = result; result.Error != nil {
			trial.Error = result.Error.Message
		}
		tried.Trials = append(tried.Trials, trial)
	}
	return tried, nil
}

// CheckExercise refuses a lesson's program, or an input for it, that no machine could run.
func CheckExercise(language, code string, input []string) error {
	return runner.Request{Language: runner.Language(language), Code: code, Input: input}.Check()
}

// SameOutput compares as a prediction is compared: spacing, commas and quotes do not matter.
func SameOutput(a, b string) bool { return signal.Foretold(a, runner.Result{Output: b}) }

// SameCode ignores layout and comments, and so does HoldsCode.
func SameCode(language, a, b string) bool {
	return slices.Equal(signal.Parse(runner.Language(language), a), signal.Parse(runner.Language(language), b))
}

// HoldsCode reports whether a program has that part in it.
func HoldsCode(language, code, part string) bool {
	return signal.Parse(runner.Language(language), code).Contains(signal.Parse(runner.Language(language), part))
}
