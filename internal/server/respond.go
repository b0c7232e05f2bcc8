package server

import (
	"bytes"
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
	"glassbox/internal/base/secret"
	"glassbox/internal/core/wire"
)

const (
	// MaxBody limits the small JSON bodies of the HTTP API.
	MaxBody = 64 << 10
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
	fault.OffTape:         http.StatusConflict,
	fault.ModelNotReady:   http.StatusConflict,
	fault.Paused:          http.StatusConflict,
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

// StatusOf is a code's HTTP status. It takes the remaining codes to be a provider's failures.
func StatusOf(code fault.Code) int {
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

// DetailedError is an error whose response has more fields than the usual two.
type DetailedError interface {
	error
	Body(wire.Failure) any
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	f := s.explain(r, err)
	if f.Code == fault.Unauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	failure := wire.Failure{Error: f.Message, Code: f.Code}
	var body any = failure
	if detailed, ok := errors.AsType[DetailedError](err); ok {
		body = detailed.Body(failure)
	}
	_ = send(w, StatusOf(f.Code), body) // wire types always encode
}

// Tokenized is an answer that holds text in pieces, in which a censor could tell no key.
type Tokenized interface {
	// WithoutSplitKeys gives the answer for someone who came by a link.
	WithoutSplitKeys(*secret.Censor) any
}

// send gives an error only if nothing has been written, so that the error can still become the response.
func send(w http.ResponseWriter, status int, body any) error {
	if censor := censorOf(w); censor != nil {
		body = withoutSplitKeys(censor, body)
	}
	return stream(w, status, "application/json", func(out io.Writer) error { return plainjson.Write(out, body) })
}

// stream sends the headers with the first bytes. A later failure breaks the connection, or the part would pass for the whole.
func stream(w http.ResponseWriter, status int, mediaType string, write func(io.Writer) error) error {
	out := &headed{ResponseWriter: w, status: status, mediaType: mediaType}
	err := write(out)
	if err != nil && out.begun {
		panic(http.ErrAbortHandler)
	}
	return err
}

type headed struct {
	http.ResponseWriter
	status    int
	mediaType string
	begun     bool
}

func (h *headed) Write(body []byte) (int, error) {
	if !h.begun {
		h.begun = true
		h.Header().Set("Content-Type", h.mediaType)
		h.WriteHeader(h.status)
	}
	return h.ResponseWriter.Write(body)
}

var kindNames = map[reflect.Kind]string{
	reflect.String: "a string", reflect.Bool: "true or false", reflect.Slice: "a list",
	reflect.Float64: "a number", reflect.Int: "a whole number", reflect.Int64: "a whole number", reflect.Struct: "an object",
}

// Decode reads a JSON object, naming the field that is wrong. Unknown fields are ignored.
func Decode(data []byte, into any) error {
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

// withHiddenDetails adds what was hidden to the JSON object that answers a request.
type withHiddenDetails struct {
	http.ResponseWriter
	call *Call
}

func (w withHiddenDetails) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w withHiddenDetails) Write(body []byte) (int, error) {
	if len(w.call.hidden) == 0 || !bytes.HasPrefix(body, []byte(`{"`)) {
		return w.ResponseWriter.Write(body)
	}
	told, _ := json.Marshal(wire.DetailsHidden{HiddenDetails: w.call.hidden}) // strings and numbers always encode
	w.call.hidden, told[len(told)-1] = nil, ','
	_, err := w.ResponseWriter.Write(append(told, body[1:]...))
	return len(body), err
}
