package wire

import "slices"

// Audience is who may call a route or send a command. The owner is in every one.
// Being let in is not owning: a visitor still reaches only their own work, and what their links open.
type Audience int

const (
	// OwnerAlone is the zero value, so that whatever names no audience is closed.
	OwnerAlone Audience = iota
	// Teachers are those whom the owner has invited to teach. They are in every audience below too.
	// Under /api/classes/{id} they must teach that class; elsewhere the handler asks Visitor.Teaches.
	Teachers
	// FlagReaders are Teachers, and those whom the owner has invited to read every class's flags.
	FlagReaders
	// Researchers are learners whose class has the research pages, and guests, who may hold a resume link.
	Researchers
	// LabUsers are learners whose class has the lab.
	LabUsers
	// LessonUsers are learners whose class has lessons, with the lab or without.
	LessonUsers
	// Partners are LessonUsers, and whoever holds a link to work in the session.
	Partners
	// Watchers are Partners, and whoever holds a link to watch the session. Nothing that they ask for may call a model.
	Watchers
	// LabOrGuests are LessonUsers, and whoever holds a link to any session.
	LabOrGuests
	// SignedIn is anyone with a cookie or the token.
	SignedIn
	// Everyone needs neither, and the handler gets no visitor.
	Everyone
)

// The parts of Glassbox that a class may be given.
const (
	SurfaceResearch = "research"
	// SurfaceLessons is lessons without free talk. SurfaceLab includes it.
	SurfaceLessons = "lessons"
	SurfaceLab     = "lab"
	// SurfaceCells and SurfaceSharing are parts of the lab.
	SurfaceCells   = "cells"
	SurfaceSharing = "sharing"
)

// Includes reports whether a class that was given those surfaces has this one.
func Includes(given []string, surface string) bool {
	return slices.Contains(given, surface) || surface == SurfaceLessons && slices.Contains(given, SurfaceLab)
}
