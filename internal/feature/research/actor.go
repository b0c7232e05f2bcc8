package research

import (
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/class"
	"glassbox/internal/server"
)

// Actor is who is asking.
type Actor struct {
	// Name is random for a learner, and owns the records that they begin.
	Name string
	// Teacher is set for the Owner too, who teaches every class. Any other teaches their Classes.
	Teacher, Owner bool
	Classes        []string
	// Byline signs a teacher's feedback.
	Byline string
	// Class is where a learner's new records go.
	Class string
	// Label is their anonymous one, which those records carry.
	Label string
	// KeptToUnit is set for a learner who may start only the questions that were assigned.
	KeptToUnit bool
}

// everyone reads every record, for the work that Glassbox does by itself.
var everyone = Actor{Teacher: true, Owner: true}

// ActorOf is a visitor as research sees them.
func ActorOf(v server.Visitor) Actor {
	l := class.LearnerOf(v.Learner)
	return Actor{
		Name: v.Name, Teacher: v.IsTeacher(), Owner: v.IsOwner(), Classes: v.Staff.Classes, Byline: v.Byline(),
		Class: v.ClassID, Label: l.Label, KeptToUnit: !l.Class.AllowsOwnQuestions(),
	}
}

// teaches is true also of the records that a teacher began themselves.
func (a Actor) teaches(r row) bool {
	return a.Owner || r.Owner == a.Name || slices.Contains(a.Classes, r.Class)
}

// mayStart refuses a question of one's own to a learner in no class, whom a resume link let in for one record.
func (a Actor) mayStart() error {
	switch {
	case !a.Teacher && a.Class == "":
		return fault.New(fault.Forbidden, "Your link opens one piece of research. To start another, ask your teacher for the class link.")
	case a.KeptToUnit:
		return fault.New(fault.Forbidden, "Your class works on the questions that your teacher has set. Choose one of those.")
	}
	return nil
}
