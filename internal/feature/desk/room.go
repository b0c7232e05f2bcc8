package desk

import (
	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/server"
)

// Pages ask every askMs, and less often once their class would ask more than asksPerSecond times.
const (
	askMs         = 2000
	asksPerSecond = 50
)

var errNoSeat = fault.New(fault.Forbidden, "This is for a learner in a class.")

func (d desk) getRoom(c *server.Call) (Room, error) {
	l := class.LearnerOf(c.Visitor.Learner)
	if l.ClassID == "" {
		return Room{}, errNoSeat
	}
	seat, err := d.school.Seat(c.Context(), l.ClassID, l.Name)
	if err != nil {
		return Room{}, err
	}
	size, err := d.school.Size(c.Context(), l.ClassID)
	if err != nil {
		return Room{}, err
	}
	room := Room{Paused: l.Class.Paused, HandUp: seat.HandUp(), AskAgainMs: max(askMs, size*1000/asksPerSecond)}
	if room.Paused {
		room.Message = l.Class.PauseMessage
	}
	if sent := l.Class.Sending(); sent != nil && l.Class.Has(wire.SurfaceLessons) {
		var opens bool
		if opens, _, err = d.lessons.Opens(c.Context(), l.Class.Shelf(), sent.Lesson); opens {
			room.Sent = sent
		}
	}
	return room, err
}

func (d desk) setHand(c *server.Call, hand Hand) (server.None, error) {
	if !c.Visitor.InClass() {
		return server.None{}, errNoSeat
	}
	return server.None{}, d.school.SetHand(c.Context(), c.Visitor.ClassID, c.Visitor.Name, hand.Up)
}
