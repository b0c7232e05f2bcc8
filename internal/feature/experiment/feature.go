package experiment

import (
	"cmp"
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature gives Glassbox experiments and predictions, with their events and routes.
func (l *Service) Feature() server.Feature {
	const in = "/api/sessions/{id}"
	return server.Feature{
		Name: "Experiments and predictions",
		Extension: engine.Extension{
			Events: []func() session.Body{
				session.New[ExperimentStarted], session.New[ArmAdded], session.New[TrialsRan], session.New[ExperimentEnded],
				session.New[CauseClaimed], session.New[SearchEnded],
				session.New[PredictionMade], session.New[PredictionWithdrawn], session.New[PredictionJudged],
			},
			Status:     func(s *session.Session, status *wire.Status) { status.ExperimentSeq = StateOf(s).Seq },
			Unfinished: unfinished,
		},
		Routes: []server.Route{
			{Pattern: "POST " + in + "/steps/{n}/why", Who: wire.Partners, Handler: server.JSON(l.postWhy), Query: server.TakeQuery,
				Doc: "Finds the cause of a step's answer, and answers when it has ended. It sends no request more than `samples` times: 8 to 50, by default 30. Hanging up cancels it."},
			{Pattern: "POST " + in + "/experiments/plan", Who: wire.Partners, Handler: server.JSON(l.postEstimate),
				Doc: "What an experiment would take. It calls no model."},
			{Pattern: "POST " + in + "/experiments", Who: wire.Partners, Handler: server.JSON(l.postExperiment),
				Doc: "Starts an experiment, and answers at once: `busy` if one is running, `over_budget` or `over_cap` if it should not fit. A request is sent at most 50 times."},
			{Pattern: "GET " + in + "/experiments", Who: wire.Watchers, Handler: server.Answer(l.getList), Query: server.Query{"after": "the seq of an earlier answer"},
				Doc: "The experiments that have changed since, and every prediction. Ask again when the state's `experimentSeq` rises. Only the server that runs one knows why it is `waiting`."},
			{Pattern: "GET " + in + "/experiments/{experiment}", Who: wire.Watchers, Handler: server.Answer(l.getExperiment),
				Doc: "An experiment, with its results so far. One whose server was killed is `interrupted` within 12 seconds, and its calls in flight are not counted."},
			{Pattern: "POST " + in + "/experiments/{experiment}/cancel", Who: wire.Partners, Handler: server.Answer(l.postCancel),
				Doc: "Ends an experiment, and keeps its results."},
			{Pattern: "GET " + in + "/experiments/{experiment}/arms/{arm}/request", Who: wire.Watchers, Handler: server.Answer(getArmRequest),
				Doc: "One of an experiment's requests, counted from 0."},
			{Pattern: "POST " + in + "/compare", Who: wire.Watchers, Handler: server.JSON(postCompare),
				Doc: "Two takes side by side, with what differs in their inputs. It reads only `subjects`, and calls no model."},
			{Pattern: "GET " + in + "/branches", Who: wire.Watchers, Handler: server.Answer(getTree),
				Doc: "Every branch, with what set it apart."},
			{Pattern: "POST " + in + "/predictions", Who: wire.Partners, Handler: server.JSON(postPrediction), Query: server.Query{"branch": "the branch believed to be active"},
				Doc: "Commits a guess about the next model call. It may have 2,000 characters."},
			{Pattern: "PATCH " + in + "/predictions/{prediction}", Who: wire.Partners, Handler: server.JSON(patchPrediction),
				Doc: "Judges a free guess."},
			{Pattern: "DELETE " + in + "/predictions/{prediction}", Who: wire.Partners, Handler: server.Done(deletePrediction),
				Doc: "Takes back a guess that waits."},
			{Pattern: "GET /api/predictions", Who: wire.LessonUsers, Handler: server.Answer(l.getRecord),
				Doc: "The visitor's guesses in all their sessions, and their score."},
		},
	}
}

func unfinished(s *session.Session, why string) (ends []session.Body) {
	for _, x := range StateOf(s).Experiments {
		if x.End == nil {
			ends = append(ends, &ExperimentEnded{ID: x.ID, Status: session.Failed, Error: why, ErrorCode: fault.Interrupted})
		}
	}
	return ends
}

func (l *Service) postEstimate(c *server.Call, ask ExperimentAsk) (Estimate, error) {
	return l.Estimate(c.Context(), c.Session, ask)
}

func (l *Service) postExperiment(c *server.Call, ask ExperimentAsk) (Experiment, error) {
	if err := c.CheckTyped(&ask); err != nil {
		return Experiment{}, err
	}
	return l.Start(c.Context(), c.Session, ask)
}

func (l *Service) postWhy(c *server.Call, ask WhyAsk) (*Attribution, error) {
	ref, err := c.Take()
	if err == nil {
		err = c.CheckTyped(&ask)
	}
	if err != nil {
		return nil, err
	}
	return l.Why(c.Context(), c.Session, TakeName{BranchID: ref.BranchID, Step: ref.Step, Take: ref.Take}, ask)
}

func (l *Service) getList(c *server.Call) (ExperimentList, error) {
	after, err := strconv.ParseInt(cmp.Or(c.Query("after"), "0"), 10, 64)
	if err != nil {
		return ExperimentList{}, fault.New(fault.BadRequest, `"after" is a whole number: the seq of an earlier answer.`)
	}
	return l.List(c.Context(), c.Session, after), nil
}

func (l *Service) getExperiment(c *server.Call) (Experiment, error) {
	return l.Get(c.Context(), c.Session, c.PathValue("experiment"))
}

func (l *Service) postCancel(c *server.Call) (Experiment, error) {
	if err := l.Cancel(c.Context(), c.Session, c.PathValue("experiment")); err != nil {
		return Experiment{}, err
	}
	return l.getExperiment(c)
}

func getArmRequest(c *server.Call) (wire.RequestDetails, error) {
	arm, err := strconv.Atoi(c.PathValue("arm"))
	if err != nil {
		return wire.RequestDetails{}, fault.New(fault.BadRequest, "An experiment's request is named by its number, counting from 0.")
	}
	return ArmRequest(c.Session, c.PathValue("experiment"), arm)
}

func postCompare(c *server.Call, ask ExperimentAsk) (Comparison, error) {
	return Compare(c.Session, ask.Subjects)
}

func getTree(c *server.Call) (tree BranchTree, _ error) {
	c.Session.Read(func(v engine.View) { tree = Tree(v.Session) })
	return tree, nil
}

func postPrediction(c *server.Call, guess Guess) (Prediction, error) {
	if err := c.CheckTyped(&guess); err != nil {
		return Prediction{}, err
	}
	return Predict(c.Context(), c.Session, c.Query("branch"), guess)
}

func patchPrediction(c *server.Call, j Judgement) (Prediction, error) {
	return Judge(c.Context(), c.Session, c.PathValue("prediction"), j.Verdict)
}

func deletePrediction(c *server.Call) error {
	return Withdraw(c.Context(), c.Session, c.PathValue("prediction"))
}

func (l *Service) getRecord(c *server.Call) (PredictionRecord, error) {
	return l.Record(c.Context(), c.Visitor.Name)
}
