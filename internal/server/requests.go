package server

import (
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

var nextQuery = Query{"branch": BranchQuery["branch"], "for": "`retry` for the request that `step:retry` would send, by default `continue`"}

// requestFinder finds the model request that an HTTP request names.
type requestFinder func(*Call) (wire.RequestDetails, error)

func nextRequest(c *Call) (wire.RequestDetails, error) {
	switch c.Query("for") {
	case "", "continue":
		return c.Session.NextRequest(c.Context(), c.Query("branch"))
	case "retry":
		return c.Session.RetryRequest(c.Context(), c.Query("branch"))
	}
	return wire.RequestDetails{}, fault.New(fault.BadRequest, `A next request is for "continue" or "retry".`)
}

func pastRequest(c *Call) (wire.RequestDetails, error) {
	ref, err := c.Take()
	if err != nil {
		return wire.RequestDetails{}, err
	}
	return c.Session.PastRequest(ref)
}

func requestBody(find requestFinder) Handler {
	return Answer(func(c *Call) (File, error) {
		details, err := find(c)
		return File{Type: "application/json", Data: []byte(details.Body)}, err
	})
}

func promptTokens(find requestFinder) Handler {
	return Answer(func(c *Call) (wire.PromptTokens, error) {
		request, err := find(c)
		if err != nil {
			return wire.PromptTokens{}, err
		}
		if censor := c.Censor(); censor != nil {
			request.Body = censor.Text(request.Body)
		}
		pieces, err := c.Session.Split(c.Context(), request)
		prompt := wire.PromptTokens{Tokens: make([]wire.PromptToken, len(pieces))}
		for i, p := range pieces {
			prompt.Tokens[i] = wire.PromptToken(p)
		}
		return prompt, err
	})
}

func forecast(exactly bool) Handler {
	return Answer(func(c *Call) (wire.Forecast, error) {
		return c.Session.Forecast(c.Context(), c.Query("branch"), exactly)
	})
}

func rawEvents(c *Call) (wire.RawEvents, error) {
	ref, err := c.Take()
	if err != nil {
		return wire.RawEvents{}, err
	}
	return c.Session.RawEvents(c.Context(), ref)
}

// Take is the take that the path's {n} and the TakeQuery name.
func (c *Call) Take() (ref engine.TakeRef, err error) {
	ref.BranchID = c.Query("branch")
	if ref.Step, err = strconv.Atoi(c.PathValue("n")); err != nil {
		return ref, fault.New(fault.BadRequest, "A step is named by its number, counting from 1.")
	}
	if take := c.Query("take"); take != "" {
		if ref.Take, err = strconv.Atoi(take); err != nil || ref.Take < 1 {
			return ref, fault.New(fault.BadRequest, "A take is named by its number, counting from 1.")
		}
	}
	return ref, nil
}
