package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

// Owner owns the sessions of whoever holds the token. Every other name is held to some rules.
const Owner = engine.Owner

// NewName makes the name of a learner or a guest.
func NewName() string { return "learner-" + rand.Text() }

// Visitor is who sent a request.
type Visitor struct {
	// Name is the owner of the sessions that they make and may open.
	Name string
	// Learner is the zero value for the owner, and has no class for a guest.
	Learner
	// Staff is the zero value unless the owner has invited them.
	Staff Staff
	// Grant is set when a link lets them into the session that the request names.
	Grant Grant
	// loginID is set when they came with a cookie.
	loginID string
}

// Learner is what the server needs to know of someone who is not the owner.
type Learner struct {
	ClassID string
	// Label is what they are called in their class.
	Label string
	// Seed goes into each of their sign-ins, so that a new one ends them all.
	Seed string
	// Surfaces are what their class was given. They open nothing once it is Revoked.
	Surfaces []string
	Revoked  bool
	// Home is their first page.
	Home string
	// SharedComputer ends their cookie with the browser, and has its last use noted.
	SharedComputer bool
	// HasEnded reports whether a sign-in has ended early. The times are in Unix milliseconds.
	HasEnded func(startedAt, usedAt int64) bool
	// Record is whatever else Classes knows of them.
	Record any
}

// ErrRevoked is what the learners of a revoked class are told.
var ErrRevoked = fault.New(fault.Unauthorized, "Your class link was turned off. Your work is still saved. Ask your teacher for a new link, and open it in this browser.")

// Classes says who a learner is, and holds them to their rules. An error refuses what was asked.
type Classes interface {
	// Identify takes an unknown name for a guest's.
	Identify(ctx context.Context, name string) (Learner, error)
	// Staff gives the zero value for someone who is not, or is no longer, invited.
	Staff(ctx context.Context, name string) (Staff, error)
	// Invited gives the name of whoever was invited by that email, if anyone was.
	Invited(ctx context.Context, email string) (string, error)
	// Seen is told of each request and command.
	Seen(context.Context, Learner) error
	// Models names those that a learner may call.
	Models(context.Context, Learner) []string
	// IsLesson reports whether someone who has lessons alone may work in a session of theirs.
	IsLesson(*engine.Session) bool
	// CheckCommand is shown each command for a session, once its sender is let in.
	CheckCommand(*Call, wire.Command) error
	// CheckWork refuses a change to a session whose lesson is not open. It is asked before each route for Partners.
	CheckWork(*Call) error
	// CheckTyped may change the body's texts, and says what it took out.
	CheckTyped(*Call, wire.Typed) ([]wire.HiddenText, error)
	// CheckImport is shown a file that is about to become a session.
	CheckImport(c *Call, file []byte) error
	// WorkDeleted is told that someone has deleted a piece of their work.
	WorkDeleted(ctx context.Context, name string) error
}

// Access is what a link to a session allows. Empty means nothing.
type Access string

// The kinds of link.
const (
	Watch Access = "watch"
	Work  Access = "work"
)

// Grant is what a visitor may do in someone else's session.
type Grant struct {
	SessionID, Host string
	Access          Access
	// Class is the session's, if the visitor is a teacher of it.
	Class string
}

// Sharing says what the links that a visitor has opened allow.
type Sharing interface {
	// Grant gives the most that they still allow in a session. With none named, it gives that of the latest that is still on.
	Grant(ctx context.Context, name, sessionID string) (Grant, error)
	// End removes the links of a session that has expired.
	End(ctx context.Context, sessionID string) error
}

// Has reports whether their class is open, and has a surface.
func (l Learner) Has(surface string) bool { return !l.Revoked && wire.Includes(l.Surfaces, surface) }

// InClass is false for the owner and for guests.
func (l Learner) InClass() bool { return l.ClassID != "" }

// IsOwner reports whether they run Glassbox.
func (v Visitor) IsOwner() bool { return v.Name == Owner }

// IsLearnerOrGuest is false for the owner, for staff, and for someone who is not signed in.
func (v Visitor) IsLearnerOrGuest() bool { return v.Name != "" && !v.IsStaff() }

// Has reports whether they may use a surface.
func (v Visitor) Has(surface string) bool { return v.IsTeacher() || v.Learner.Has(surface) }

// LessonsOnly reports whether they are in their own work, in a class that has lessons without free talk.
func (v Visitor) LessonsOnly() bool {
	return v.Grant.Access == "" && v.Has(wire.SurfaceLessons) && !v.Has(wire.SurfaceLab)
}

// Payer is whose limits hold. A learner or a teacher brings their own into a shared
// session. A guest has none, so in their session theirs hold.
func (v Visitor) Payer() string {
	if g := v.Grant; g.Access == Watch || g.Access == Work && g.Host != Owner && !v.IsStaff() && !v.InClass() {
		return g.Host
	}
	return v.Name
}

// Role is "owner", "teacher", "reader", "learner" or "guest".
func (v Visitor) Role() string {
	switch {
	case v.IsOwner():
		return "owner"
	case v.IsStaff():
		return v.Staff.Role
	case v.InClass():
		return "learner"
	}
	return "guest"
}

// Mark tells one visitor from the next, and opens nothing. It is empty for the owner.
func (v Visitor) Mark() string {
	if v.Name == "" || v.IsOwner() {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(v.Name)))
}
