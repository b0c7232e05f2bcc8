package experiment

import (
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature serves experiments and predictions.
func (l *Lab) Feature() server.Feature {
	const in = " /api/sessions/{id}"
	return server.Feature{Name: "Experiments", Routes: []server.Route{
		{Pattern: "POST" + in + "/steps/{n}/why", Who: wire.Partners, Handler: server.JSON(l.postWhy), Query: server.TakeQuery,
			Doc: "Takes the step again without each card, and answers when that has ended. Hanging up cancels it. `samples` is from 8 to 50, by default 10."},
		{Pattern: "POST" + in + "/experiments/plan", Who: wire.Partners, Handler: server.JSON(l.postPlan),
			Doc: "What an experiment would take."},
		{Pattern: "POST" + in + "/experiments", Who: wire.Partners, Handler: server.JSON(l.postExperiment),
			Doc: "Starts one, and answers at once. Gives `busy` if one is running, and `over_budget` or `over_cap` if it should not fit."},
		{Pattern: "GET" + in + "/experiments", Who: wire.Watchers, Handler: server.Answer(l.getList), Query: server.Query{"after": "the `seq` of an earlier answer"},
			Doc: "The experiments that have changed since, and all predictions. Ask again when the state's `experimentSeq` rises. Only the server that runs one knows why it is `waiting`."},
		{Pattern: "GET" + in + "/experiments/{experiment}", Who: wire.Watchers, Handler: server.Answer(l.getExperiment),
			Doc: "One experiment, with its results so far."},
		{Pattern: "POST" + in + "/experiments/{experiment}/cancel", Who: wire.Partners, Handler: server.Answer(l.postCancel),
			Doc: "Stops it."},
		{Pattern: "GET" + in + "/experiments/{experiment}/arms/{arm}/request", Who: wire.Watchers, Handler: server.Answer(getArmRequest),
			Doc: "One of its requests, counting from 0."},
		{Pattern: "POST" + in + "/compare", Who: wire.Watchers, Handler: server.JSON(postCompare),
			Doc: "Sets the two `subjects` side by side. It calls no model."},
		{Pattern: "GET" + in + "/branches", Who: wire.Watchers, Handler: server.Answer(getTree),
			Doc: "Each branch, with what set it apart."},
		{Pattern: "POST" + in + "/predictions", Who: wire.Partners, Handler: server.JSON(postPrediction), Query: server.BranchQuery,
			Doc: "Makes a prediction from a `check`, or from a `kind` and its `text`. `confidence` is from 50 to 100."},
		{Pattern: "PATCH" + in + "/predictions/{prediction}", Who: wire.Partners, Handler: server.JSON(patchPrediction),
			Doc: "Judges a free guess."},
		{Pattern: "DELETE" + in + "/predictions/{prediction}", Who: wire.Partners, Handler: server.Done(deletePrediction),
			Doc: "Takes back one that waits."},
		{Pattern: "GET /api/predictions", Who: wire.LessonUsers, Handler: server.Answer(l.getRecord),
			Doc: "Your predictions in all your sessions, and their score."},
	}}
}

// typedCheck is a check as a person typed it, with its short form.
type typedCheck struct {
	place string
	check *check.Check
	short *string
}

func (t typedCheck) Texts() []wire.TypedText {
	return append(wire.CheckTexts(t.place, t.check), wire.TypedText{Place: t.place, Text: t.short})
}

func (l *Lab) postWhy(c *server.Call, ask wire.WhyAsk) (*wire.Attribution, error) {
	ref, err := c.Take()
	if err == nil {
		err = c.CheckTyped(typedCheck{"experiment", &ask.Check, &ask.Contains})
	}
	if err != nil {
		return nil, err
	}
	return l.Why(c.Context(), c.Session, wire.TakeName{BranchID: ref.BranchID, Step: ref.Step, Take: ref.Take}, ask)
}

func (l *Lab) postPlan(c *server.Call, ask wire.ExperimentAsk) (wire.ExperimentPlan, error) {
	return l.Plan(c.Context(), c.Session, ask)
}

func (l *Lab) postExperiment(c *server.Call, ask wire.ExperimentAsk) (wire.Experiment, error) {
	if err := c.CheckTyped(typedCheck{"experiment", &ask.Check, &ask.Contains}); err != nil {
		return wire.Experiment{}, err
	}
	return l.Start(c.Context(), c.Session, ask)
}

func (l *Lab) getList(c *server.Call) (list wire.ExperimentList, err error) {
	var after int64
	if text := c.Query("after"); text != "" {
		if after, err = strconv.ParseInt(text, 10, 64); err != nil {
			return list, fault.New(fault.BadRequest, `"after" is a whole number: the seq of an earlier answer.`)
		}
	}
	return l.List(c.Context(), c.Session, after), nil
}

func (l *Lab) getExperiment(c *server.Call) (wire.Experiment, error) {
	return l.Get(c.Context(), c.Session, c.PathValue("experiment"))
}

func (l *Lab) postCancel(c *server.Call) (wire.Experiment, error) {
	if err := l.Cancel(c.Context(), c.Session, c.PathValue("experiment")); err != nil {
		return wire.Experiment{}, err
	}
	return l.getExperiment(c)
}

func getArmRequest(c *server.Call) (wire.RequestDetails, error) {
	arm, err := strconv.Atoi(c.PathValue("arm"))
	if err != nil {
		return wire.RequestDetails{}, fault.New(fault.BadRequest, "An experiment's request is named by its number, counting from 0.")
	}
	return c.Session.TrialRequest(c.PathValue("experiment"), arm)
}

func postCompare(c *server.Call, ask wire.ExperimentAsk) (wire.Comparison, error) {
	return Compare(c.Session, ask.Subjects)
}

func getTree(c *server.Call) (tree wire.BranchTree, _ error) {
	c.Session.Read(func(v engine.View) { tree = Tree(v.Session) })
	return tree, nil
}

func postPrediction(c *server.Call, guess session.Guess) (wire.Prediction, error) {
	if err := c.CheckTyped(typedCheck{"guess", &guess.Check, &guess.Text}); err != nil {
		return wire.Prediction{}, err
	}
	return Predict(c.Context(), c.Session, c.Query("branch"), guess)
}

func patchPrediction(c *server.Call, j wire.Judgement) (wire.Prediction, error) {
	return Judge(c.Context(), c.Session, c.PathValue("prediction"), j.Verdict)
}

func deletePrediction(c *server.Call) error {
	return Withdraw(c.Context(), c.Session, c.PathValue("prediction"))
}

func (l *Lab) getRecord(c *server.Call) (wire.PredictionRecord, error) {
	return l.Record(c.Context(), c.Visitor.Name)
}
