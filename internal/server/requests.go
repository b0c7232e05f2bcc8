package server

import (
	"io"
	"net/http"
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

// requestFinder finds the model request that an HTTP request names.
type requestFinder func(*http.Request, *engine.Session) (wire.RequestDetails, error)

func nextRequest(r *http.Request, session *engine.Session) (wire.RequestDetails, error) {
	switch query := r.URL.Query(); query.Get("for") {
	case "", "continue":
		return session.NextRequest(r.Context(), query.Get("branch"))
	case "retry":
		return session.RetryRequest(r.Context(), query.Get("branch"))
	}
	return wire.RequestDetails{}, fault.New(fault.BadRequest, `A next request is for "continue" or "retry".`)
}

func pastRequest(r *http.Request, session *engine.Session) (wire.RequestDetails, error) {
	ref, err := takeRef(r)
	if err != nil {
		return wire.RequestDetails{}, err
	}
	return session.PastRequest(ref)
}

func requestBody(find requestFinder) sessionHandler {
	return func(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
		details, err := find(r, session)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, details.Body)
		return nil
	}
}

func requestDetails(find requestFinder) sessionHandler {
	return func(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
		details, err := find(r, session)
		if err != nil {
			return err
		}
		return sendOK(w, details)
	}
}

func forecast(exactly bool) sessionHandler {
	return func(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
		f, err := session.Forecast(r.Context(), r.URL.Query().Get("branch"), exactly)
		if err != nil {
			return err
		}
		return sendOK(w, f)
	}
}

func rawEvents(w http.ResponseWriter, r *http.Request, session *engine.Session) error {
	ref, err := takeRef(r)
	if err != nil {
		return err
	}
	events, err := session.RawEvents(r.Context(), ref)
	if err != nil {
		return err
	}
	return sendOK(w, events)
}

func takeRef(r *http.Request) (ref engine.TakeRef, err error) {
	query := r.URL.Query()
	ref.BranchID = query.Get("branch")
	if ref.Step, err = strconv.Atoi(r.PathValue("n")); err != nil {
		return ref, fault.New(fault.BadRequest, "A step is named by its number, counting from 1.")
	}
	if take := query.Get("take"); take != "" {
		if ref.Take, err = strconv.Atoi(take); err != nil || ref.Take < 1 {
			return ref, fault.New(fault.BadRequest, "A take is named by its number, counting from 1.")
		}
	}
	return ref, nil
}
