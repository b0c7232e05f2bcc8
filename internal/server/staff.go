package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
)

// The roles that the owner can give.
const (
	// RoleTeacher runs their own classes and those shared with them.
	RoleTeacher = "teacher"
	// RoleReader reads the flags of every class, and changes nothing.
	RoleReader = "reader"
)

// FlagsPage is a reader's only page.
const FlagsPage = "/flags"

const staffPrefix = "staff-"

// NewStaffName makes the name of someone whom the owner invites.
func NewStaffName() string { return staffPrefix + strings.ToLower(rand.Text()[:16]) }

// IsStaffName holds even once they are revoked or deleted, so that they are never taken for a guest.
func IsStaffName(name string) bool { return strings.HasPrefix(name, staffPrefix) }

var (
	errNotOwner = fault.New(fault.Forbidden, "Only the owner of this Glassbox can do this.")
	errReadOnly = fault.New(fault.Forbidden, "You were invited to read flags, and cannot open or change anything else. Ask the class's teacher.")
)

// ErrNoClass is also what a teacher is told of another's class.
var ErrNoClass = fault.New(fault.NotFound, "There is no such class.")

// Staff is what the server needs to know of someone whom the owner has invited.
type Staff struct {
	Role string
	// Title is what people call them.
	Title string
	// Classes are the ids of those that they teach.
	Classes []string
	// Seed is as in Learner.
	Seed string
}

// asStaff gives the zero Visitor for someone who is no longer invited.
func (s *Server) asStaff(ctx context.Context, name string) (Visitor, error) {
	staff, err := s.Classes.Staff(ctx, name)
	if err != nil || staff.Role == "" {
		return Visitor{}, err
	}
	v := Visitor{Name: name, Staff: staff, Learner: Learner{Home: "/"}}
	if staff.Role == RoleReader {
		v.Home = FlagsPage
	}
	return v, nil
}

// invitedByEmail gives the zero Visitor unless the owner has invited that email.
func (s *Server) invitedByEmail(ctx context.Context, email string) (Visitor, error) {
	if email == "" {
		return Visitor{}, nil
	}
	name, err := s.Classes.Invited(ctx, email)
	if err != nil || name == "" {
		return Visitor{}, err
	}
	return s.asStaff(ctx, name)
}

// StaffAddress is LinkAddress for an invitation, which the address of "Share on this network" would refuse.
func (c *Call) StaffAddress() string {
	if state, _ := c.Server.reach(); state == "on" {
		return ""
	}
	return c.LinkAddress()
}

// staffRefusal is refusal for someone who was invited.
func (v Visitor) staffRefusal(who wire.Audience) error {
	switch {
	case who == wire.SignedIn || who == wire.FlagReaders:
	case !v.IsTeacher():
		return errReadOnly
	case who == wire.OwnerAlone:
		return errNotOwner
	}
	return nil
}

// IsStaff reports whether they are the owner, or were invited. Neither ever takes a learner's seat.
func (v Visitor) IsStaff() bool { return v.IsOwner() || v.Staff.Role != "" }

// IsTeacher reports whether they are the owner, or were invited to teach.
func (v Visitor) IsTeacher() bool { return v.IsOwner() || v.Staff.Role == RoleTeacher }

// Teaches is the one test of whether they may see and run a class. The owner teaches every one, and whatever is in none.
func (v Visitor) Teaches(classID string) bool {
	return v.IsOwner() || v.IsTeacher() && slices.Contains(v.Staff.Classes, classID)
}

// reaches reports whether someone in a route's audience may call it for a class.
func (v Visitor) reaches(classID string, who wire.Audience) bool {
	return v.Teaches(classID) || who == wire.FlagReaders && v.ReadsFlags(classID)
}

// ReadsFlags reports whether they may read a class's flags.
func (v Visitor) ReadsFlags(classID string) bool {
	return v.Teaches(classID) || v.Staff.Role == RoleReader
}

// Byline signs what a teacher writes.
func (v Visitor) Byline() string { return cmp.Or(v.Staff.Title, "Teacher") }
