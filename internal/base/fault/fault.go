// Package fault holds errors that are meant for people: a stable code for
// programs, and a message that names the cause and the next step.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Code is the stable name of a kind of error. Programs match on it, so a
// released code is never renamed.
type Code string

// Codes for a request that was refused. Nothing changed.
const (
	BadRequest      Code = "bad_request"
	NotFound        Code = "not_found"
	TooLarge        Code = "too_large"
	Unauthorized    Code = "unauthorized"
	Forbidden       Code = "forbidden"
	Busy            Code = "busy"
	Conflict        Code = "conflict"
	IDReused        Code = "id_reused"
	NoSession       Code = "no_session"
	NothingToAnswer Code = "nothing_to_answer"
	NothingToRetry  Code = "nothing_to_retry"
	UnreadableFile  Code = "unreadable_file"
	NotSaved        Code = "not_saved"
	ShuttingDown    Code = "shutting_down"
	NoModel         Code = "no_model"
	UnknownModel    Code = "unknown_model"
	ModelNotReady   Code = "model_not_ready"
	NotReady        Code = "not_ready"
	LimitReached    Code = "limit_reached"
	OverBudget      Code = "over_budget"
	OverCap         Code = "over_cap"
	Looping         Code = "looping"
	EditedSince     Code = "edited_since"
	Unverified      Code = "unverified"
	Unanswered      Code = "unanswered"
	Internal        Code = "internal"
	// Flagged words went to the teacher alone. The message is the class's help message.
	Flagged Code = "flagged"
	// OffTape refuses a step whose request a recording has no answer to.
	OffTape Code = "off_tape"
	// Paused refuses a learner while their teacher has paused the class.
	Paused Code = "paused"
)

// Codes for a step that started and did not finish.
const (
	Cancelled           Code = "cancelled"
	Interrupted         Code = "interrupted"
	ProviderAuth        Code = "provider_auth"
	ProviderRefused     Code = "provider_refused"
	ReplyRefused        Code = "reply_refused"
	ReplyWithheld       Code = "reply_withheld"
	ProviderUnreachable Code = "provider_unreachable"
	ProviderError       Code = "provider_error"
	RateLimited         Code = "rate_limited"
	QuotaExhausted      Code = "quota_exhausted"
	ContextOverflow     Code = "context_overflow"
	// Queued is no failure: it is why a learner's call waits.
	Queued       Code = "queued"
	StreamBroken Code = "stream_broken"
)

// Error is safe to show. Cause is for logs alone.
type Error struct {
	Code    Code
	Message string
	Cause   error
}

// New formats a message for people.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Because returns a copy of e that wraps cause.
func (e *Error) Because(cause error) *Error {
	return &Error{Code: e.Code, Message: e.Message, Cause: cause}
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

// From returns the Error in err's chain. Any other error was not written for
// people, so it becomes the cause of an Internal one.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return New(Internal, "Something went wrong inside Glassbox. Try again; its log has the cause.").Because(err)
}

// Reason strips a file error of its operation and path, for a message that names the file itself.
func Reason(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}
