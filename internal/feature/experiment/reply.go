package experiment

import (
	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// validate refuses a check that a person has sent, if it is too long or cannot be read.
func validate(c check.Check) error {
	if c.Length() > check.MaxLength {
		return fault.New(fault.TooLarge, "What to look for may have at most %d characters. One or two key words work best.", check.MaxLength)
	} else if err := c.Validate(); err != nil {
		return fault.New(fault.BadRequest, "The check %v.", err)
	}
	return nil
}

// replyView shows a reply with the check's verdict on it, if there is a check.
func replyView(c check.Check, t session.Trial) wire.TrialReply {
	view := wire.TrialReply{Text: t.Text, Calls: t.Calls, Truncated: t.Truncated, Runs: 1}
	if !c.Empty() {
		view.Result = new(c.Judge(t.Reply()))
	}
	return view
}
