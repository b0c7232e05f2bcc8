package regression

import (
	"context"
	"strings"
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
)

// DefaultJobs is how many tests run at once.
const DefaultJobs = 8

// Runner runs tests. Its engine should have no fallback model, whose reply would be an error.
type Runner struct {
	Engine *engine.Engine
	Owner  string
	// Models are each given every test. With none, a test goes to its own.
	Models []string
	Jobs   int
	// USD limits what all the calls may cost, and Tokens the calls whose price is unknown.
	USD    float64
	Tokens int
	// See is told of each change to a result, by its place in the report, one at a time. It must not keep the report.
	See func(report Report, changed int)
}

// Run runs the tests in those files. When ctx ends, those that are left are errors.
func (r Runner) Run(ctx context.Context, paths []string) Report {
	models := r.Models
	if len(models) == 0 {
		models = []string{""}
	}
	var mu sync.Mutex
	report, money := Report{Results: make([]Result, len(paths)*len(models))}, newBudget(r.USD, r.Tokens)
	var running sync.WaitGroup
	var ownServer sync.Mutex
	places := make(chan struct{}, r.Jobs)
	for i := range report.Results {
		places <- struct{}{}
		running.Go(func() {
			defer func() { <-places }()
			one := &run{Runner: r, budget: money, ownServer: &ownServer, Result: Result{File: paths[i/len(models)], Model: models[i%len(models)]}}
			one.publish = func() {
				mu.Lock()
				defer mu.Unlock()
				report.Spent = report.Spent.Plus(one.Spent.minus(report.Results[i].Spent))
				report.Results[i] = one.Result
				r.See(report, i)
			}
			one.conduct(ctx)
		})
	}
	running.Wait()
	return report
}

// modelOf never puts another model in the place of the one that a test names, since its verdict would be about the wrong one.
func (r Runner) modelOf(ctx context.Context, t *Test) (string, error) {
	if t.Model != "" {
		return t.Model, nil
	}
	models, id := r.Engine.Models, t.request.Model
	usual := models.Default(ctx)
	if _, usualID, _ := strings.Cut(usual, "/"); id == "" || id == usualID {
		if usual == "" {
			return "", fault.New(fault.NoModel, `The request names no model. Add model = "provider/model" to the test, or give --model.`)
		}
		return usual, nil
	}
	name := models.Identify(string(t.request.Format), "", id)
	if _, err := models.Resolve(ctx, name); err != nil {
		return "", fault.New(fault.NoModel, `The request is for %.100s. %s To use another, add model = "provider/model" to the test, or give --model.`, name, fault.From(err).Message)
	}
	return name, nil
}
