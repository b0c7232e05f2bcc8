package server

import (
	"cmp"
	"slices"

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

// ErrNoClass is also what a teacher is told of another's class.
var ErrNoClass = fault.New(fault.NotFound, "There is no such class.")

// Staff is what the server needs to know of someone whom the owner has invited.
type Staff struct {
	Role string
	// Title is what people call them.
	Title string
	// Classes are the ids of those that they teach.
	Classes []string
}

// IsTeacher reports whether they are the owner, or were invited to teach.
func (v Visitor) IsTeacher() bool { return v.IsOwner() || v.Staff.Role == RoleTeacher }

// Teaches is the one test of whether they may see and run a class. The owner teaches every one, and whatever is in none.
func (v Visitor) Teaches(classID string) bool {
	return v.IsOwner() || v.IsTeacher() && slices.Contains(v.Staff.Classes, classID)
}

// reaches reports whether someone in a route's audience may call it for a class.
func (v Visitor) reaches(classID string, who wire.Audience) bool {
	return v.Teaches(classID) || who == wire.FlagReaders && v.Staff.Role == RoleReader
}

// Byline signs what a teacher writes.
func (v Visitor) Byline() string { return cmp.Or(v.Staff.Title, "Teacher") }
