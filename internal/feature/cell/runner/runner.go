package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/turns"
	"glassbox/internal/core/engine"
)

// killGrace is how long past its time limit a child has to say so itself, with a line, before it is killed.
const killGrace = 1500 * time.Millisecond

// Runner runs programs, as many at once as there are CPUs, and one of each person's. The rest wait their turn.
// It is safe for concurrent use.
type Runner struct {
	people  turns.Lines
	turns   chan struct{}
	maxTime time.Duration
	python  python
}

// NewRunner starts nothing: a Runner costs nothing until its first run.
func NewRunner() *Runner {
	// With one turn, one learner's endless loop would hold up everybody.
	return &Runner{turns: make(chan struct{}, max(2, runtime.GOMAXPROCS(0))), maxTime: MaxTime}
}

// Run runs one program. Cancelling ctx is Stop: the Result then has the output
// so far and a FailStopped error. Run itself returns an error, a *fault.Error,
// only if the program could not be started: too long, or in a language that is
// unknown or unavailable.
func (r *Runner) Run(ctx context.Context, req Request) (Result, error) {
	return r.run(ctx, req, &collector{})
}

// launcher runs a child to its end, or until ctx ends. Its input stays open for as long as the child is wanted.
type launcher func(ctx context.Context, c *collector) error

// pump writes a child's lines to it. The collector could not, since a child that reads nothing would hold it up for ever.
func pump(ctx context.Context, child io.Writer, lines <-chan []byte) {
	for {
		select {
		case line := <-lines:
			// Whatever goes wrong shows as a missing last report.
			_, _ = child.Write(line)
		case <-ctx.Done():
			return
		}
	}
}

func (r *Runner) run(ctx context.Context, req Request, c *collector) (Result, error) {
	if err := r.Check(req); err != nil {
		return Result{}, err
	}
	c.input, c.from, c.feed = req.Input, resumed(req), make(chan []byte, 1)
	stopped := func() (Result, error) {
		return Result{Error: r.explained(req.Language, Failure{Kind: FailStopped})}, nil
	}
	if caller := engine.Caller(ctx); caller != "" {
		leave, err := r.people.Wait(ctx, caller)
		if err != nil {
			return stopped()
		}
		defer leave()
	}
	select {
	case r.turns <- struct{}{}:
		defer func() { <-r.turns }()
	case <-ctx.Done():
		return stopped()
	}

	launch := launcher(launchSelf)
	if req.Language == Python {
		launch = r.python.launch
	}
	input, err := json.Marshal(newJob(req, c.from, r.maxTime))
	if err != nil {
		return Result{}, fault.From(err)
	}
	child, end := context.WithTimeout(ctx, r.maxTime+killGrace)
	defer end()
	c.end = end
	start := time.Now()
	c.feed <- append(input, '\n')
	err = launch(child, c)

	switch {
	case c.refusal != "":
		return Result{}, fault.New(fault.Internal, "The cell was not run, because its process could not be confined: %s.", c.refusal)
	case c.over:
	case ctx.Err() != nil:
		c.finish(&Failure{Kind: FailStopped})
	case errors.Is(child.Err(), context.DeadlineExceeded):
		c.finish(&Failure{Kind: FailTime})
	case err != nil:
		return Result{}, fault.New(fault.Internal, "The cell's process could not be started: %v.", err).Because(err)
	default:
		c.finish(&Failure{Kind: FailCrash, Message: c.stderr.firstLine()})
	}
	if c.failure != nil {
		c.failure.Explanation = cmp.Or(c.failure.Explanation, lineHint(req, *c.failure))
		c.failure = r.explained(req.Language, *c.failure)
	}
	result := c.result()
	result.DurationMs = float64(c.overAt.Sub(start).Microseconds()) / 1000
	return result, nil
}

// Check returns the error with which Run would refuse req, without running it.
func (r *Runner) Check(req Request) error {
	if req.Language == Python && r.python.unavailable() != "" {
		return fault.New(fault.BadRequest, "%s", r.python.unavailable())
	}
	return req.Check()
}

// Check refuses what no machine would run.
func (req Request) Check() error {
	switch {
	case req.Language != JavaScript && req.Language != Python:
		return fault.New(fault.BadRequest, "Cells cannot run %.40q. Choose %s or %s.", req.Language, JavaScript, Python)
	case len(req.Code) > MaxCode:
		return fault.New(fault.TooLarge, "A cell holds at most %d KiB of code, and this has %d KiB.", MaxCode>>10, (len(req.Code)+1023)>>10)
	}
	return checkInput(req.Input)
}

// Languages lists every language, available or not, JavaScript first.
// The first call tries Python, which takes a moment.
func (r *Runner) Languages() []LanguageStatus {
	reason := r.python.unavailable()
	return []LanguageStatus{
		{Language: JavaScript, Label: "JavaScript", Available: true},
		{Language: Python, Label: "Python", Available: reason == "", Reason: reason},
	}
}

// Close removes Python's sandbox, if it was ever opened.
func (r *Runner) Close() { r.python.close() }
