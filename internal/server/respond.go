package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"go/token"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/wire"
)

const (
	// maxBody limits the small JSON bodies of the HTTP API.
	maxBody = 64 << 10
	// maxValues is over twice what the largest kit holds.
	maxValues = 200_000
)

var statuses = map[fault.Code]int{
	fault.BadRequest:      http.StatusBadRequest,
	fault.UnknownModel:    http.StatusBadRequest,
	fault.Unauthorized:    http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Busy:            http.StatusConflict,
	fault.Conflict:        http.StatusConflict,
	fault.NothingToAnswer: http.StatusConflict,
	fault.OverBudget:      http.StatusConflict,
	fault.Cancelled:       http.StatusConflict,
	fault.NotReady:        http.StatusConflict,
	fault.NoModel:         http.StatusConflict,
	fault.ModelNotReady:   http.StatusConflict,
	fault.OverCap:         http.StatusTooManyRequests,
	fault.LimitReached:    http.StatusTooManyRequests,
	fault.TooLarge:        http.StatusRequestEntityTooLarge,
	fault.UnreadableFile:  http.StatusUnprocessableEntity,
	fault.Flagged:         http.StatusUnprocessableEntity,
	// A key that the provider refuses is no 401: the visitor is still signed in.
	fault.ProviderAuth: http.StatusUnprocessableEntity,
	fault.Internal:     http.StatusInternalServerError,
	fault.NotSaved:     http.StatusServiceUnavailable,
	fault.ShuttingDown: http.StatusServiceUnavailable,
}

// statusOf takes the remaining codes to be a provider's failures.
func statusOf(code fault.Code) int {
	if status, ok := statuses[code]; ok {
		return status
	}
	return http.StatusBadGateway
}

// explain gives the error for people, and logs the causes that they are not shown.
func (s *Server) explain(r *http.Request, err error) *fault.Error {
	f := fault.From(err)
	if (f.Code == fault.Internal || f.Code == fault.NotSaved) && r.Context().Err() == nil {
		s.logFor(r).Error("request failed", "route", r.Pattern, "code", f.Code, "error", cmp.Or(f.Cause, err))
	}
	return f
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	f := s.explain(r, err)
	if f.Code == fault.Unauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	_ = send(w, statusOf(f.Code), wire.Failure{Error: f.Message, Code: f.Code}) // two strings always encode
}

// Tokenized is an answer that holds text in pieces, in which a censor could tell no key.
type Tokenized interface {
	// WithoutSplitKeys gives the answer for someone who came by a link.
	WithoutSplitKeys() any
}

// send encodes first, so that an error can still become the response.
func send(w http.ResponseWriter, status int, body any) error {
	if censorOf(w) != nil {
		if tokens, ok := body.(Tokenized); ok {
			body = tokens.WithoutSplitKeys()
		}
		body = withoutSplitKeys(body)
	}
	data, err := plainjson.Marshal(body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n'))
	return nil
}

func sendOK(w http.ResponseWriter, body any) error { return send(w, http.StatusOK, body) }

// readBody gives tooLarge as soon as the body is known to be over the limit.
func readBody(w http.ResponseWriter, r *http.Request, limit int64, tooLarge error) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	} else if err != nil {
		return nil, fault.New(fault.BadRequest, "The upload was cut short. Send it again.").Because(err)
	}
	return data, nil
}

// readJSON reads an empty body as an empty object.
func readJSON(w http.ResponseWriter, r *http.Request, into any) error {
	data, err := readBody(w, r, maxBody, fault.New(fault.TooLarge, "This request may hold at most %d KiB.", maxBody>>10))
	if err != nil || len(data) == 0 {
		return err
	}
	return decode(data, into)
}

var kindNames = map[reflect.Kind]string{
	reflect.String: "a string", reflect.Bool: "true or false", reflect.Slice: "a list",
	reflect.Float64: "a number", reflect.Int: "a whole number", reflect.Int64: "a whole number", reflect.Struct: "an object",
}

// decode reads a JSON object, naming the field that is wrong. Unknown fields are ignored.
func decode(data []byte, into any) error {
	if !utf8.Valid(data) {
		return fault.New(fault.BadRequest, "This is not UTF-8 text. Send a JSON object in UTF-8.")
	}
	if _, values := wire.Count(data); values > maxValues {
		return fault.New(fault.TooLarge, "This may hold at most %d JSON values, and has %d. Shorten its longest list.", maxValues, values)
	}
	err := json.Unmarshal(data, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return fault.New(fault.BadRequest, "Send a JSON object, not a JSON %s.", wrong.Value)
		}
		// The path also names embedded structs, which JSON does not show.
		path := slices.DeleteFunc(strings.Split(wrong.Field, "."), token.IsExported)
		return fault.New(fault.BadRequest, "The field %q has the wrong type: expected %s.", strings.Join(path, "."), kindNames[wrong.Type.Kind()])
	} else if err != nil {
		return fault.New(fault.BadRequest, "This is not valid JSON: %v.", err)
	}
	return nil
}
