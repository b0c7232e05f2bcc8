package server

import (
	"net/http"
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/experiment"
)

// asked serves a route that reads a JSON body and answers with JSON.
func asked[Body, Answer any](answer func(*http.Request, *engine.Session, Body) (Answer, error)) sessionHandler {
	return func(w http.ResponseWriter, r *http.Request, in *engine.Session) error {
		var body Body
		if err := readJSON(w, r, &body); err != nil {
			return err
		}
		result, err := answer(r, in, body)
		if err != nil {
			return err
		}
		return sendOK(w, result)
	}
}

func (s *Server) planExperiment(r *http.Request, in *engine.Session, ask wire.ExperimentAsk) (wire.ExperimentPlan, error) {
	return s.experiments.Plan(r.Context(), in, ask)
}

func (s *Server) startExperiment(r *http.Request, in *engine.Session, ask wire.ExperimentAsk) (wire.Experiment, error) {
	if err := checkTyped(r.Context(), &ask); err != nil {
		return wire.Experiment{}, err
	}
	return s.experiments.Start(r.Context(), in, ask)
}

func (s *Server) why(r *http.Request, in *engine.Session, ask wire.WhyAsk) (*wire.Attribution, error) {
	ref, err := takeRef(r)
	if err != nil {
		return nil, err
	}
	if err := checkTyped(r.Context(), &ask); err != nil {
		return nil, err
	}
	return s.experiments.Why(r.Context(), in, wire.TakeName{BranchID: ref.BranchID, Step: ref.Step, Take: ref.Take}, ask)
}

func (s *Server) listExperiments(w http.ResponseWriter, r *http.Request, in *engine.Session) (err error) {
	var after int64
	if text := r.URL.Query().Get("after"); text != "" {
		if after, err = strconv.ParseInt(text, 10, 64); err != nil {
			return fault.New(fault.BadRequest, `"after" is a whole number: the seq of an earlier answer.`)
		}
	}
	return sendOK(w, s.experiments.List(r.Context(), in, after))
}

func (s *Server) getExperiment(w http.ResponseWriter, r *http.Request, in *engine.Session) error {
	x, err := s.experiments.Get(r.Context(), in, r.PathValue("experiment"))
	if err != nil {
		return err
	}
	return sendOK(w, x)
}

func (s *Server) cancelExperiment(w http.ResponseWriter, r *http.Request, in *engine.Session) error {
	if err := s.experiments.Cancel(r.Context(), in, r.PathValue("experiment")); err != nil {
		return err
	}
	return s.getExperiment(w, r, in)
}

func armRequest(r *http.Request, in *engine.Session) (wire.RequestDetails, error) {
	arm, err := strconv.Atoi(r.PathValue("arm"))
	if err != nil {
		return wire.RequestDetails{}, fault.New(fault.BadRequest, "An experiment's request is named by its number, counting from 0.")
	}
	return in.TrialRequest(r.PathValue("experiment"), arm)
}

func compareTakes(_ *http.Request, in *engine.Session, ask wire.ExperimentAsk) (wire.Comparison, error) {
	return experiment.Compare(in, ask.Subjects)
}

func branchTree(w http.ResponseWriter, _ *http.Request, in *engine.Session) error {
	var tree wire.BranchTree
	in.Read(func(v engine.View) { tree = experiment.Tree(v.Session) })
	return sendOK(w, tree)
}

func promptTokens(find requestFinder) sessionHandler {
	return func(w http.ResponseWriter, r *http.Request, in *engine.Session) error {
		request, err := find(r, in)
		if err != nil {
			return err
		}
		if censor := censorOf(w); censor != nil {
			request.Body = censor.Text(request.Body)
		}
		pieces, err := in.Split(r.Context(), request)
		if err != nil {
			return err
		}
		prompt := wire.PromptTokens{Tokens: make([]wire.PromptToken, len(pieces))}
		for i, p := range pieces {
			prompt.Tokens[i] = wire.PromptToken(p)
		}
		return sendOK(w, prompt)
	}
}

func predict(r *http.Request, in *engine.Session, guess session.Guess) (wire.Prediction, error) {
	if err := checkTyped(r.Context(), &guess); err != nil {
		return wire.Prediction{}, err
	}
	return experiment.Predict(r.Context(), in, r.URL.Query().Get("branch"), guess)
}

func judgePrediction(r *http.Request, in *engine.Session, j wire.Judgement) (wire.Prediction, error) {
	return experiment.Judge(r.Context(), in, r.PathValue("prediction"), j.Verdict)
}

func withdrawPrediction(w http.ResponseWriter, r *http.Request, in *engine.Session) error {
	if err := experiment.Withdraw(r.Context(), in, r.PathValue("prediction")); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *Server) predictionRecord(w http.ResponseWriter, r *http.Request, v visitor) error {
	record, err := s.experiments.Record(r.Context(), v.name)
	if err != nil {
		return err
	}
	return sendOK(w, record)
}
