package experiment

import (
	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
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
func replyView(c check.Check, t Trial) TrialReply {
	view := TrialReply{Text: t.Text, Calls: t.Calls, Truncated: t.Truncated, Runs: 1}
	if !c.Empty() {
		view.Result = new(c.Judge(t.Reply()))
	}
	return view
}

// trialOf keeps a reply to a request of about that many tokens.
func trialOf(o model.Outcome, tokens int, err error) *Trial {
	t := &Trial{Tokens: o.Tokens, Truncated: o.Truncated, Unfinished: err != nil, DurationMs: o.Took.Milliseconds(), Usage: o.Usage}
	written := 0
	for _, p := range o.Parts {
		written += prompt.TextShape(p.Text).Tokens()
		switch {
		case p.Kind == model.PartCall:
			t.Calls = append(t.Calls, check.Call{ToolName: p.ToolName, Args: p.Text})
		case p.Kind == model.PartText && t.Text != "":
			t.Text += "\n" + p.Text
		case p.Kind == model.PartText:
			t.Text = p.Text
		}
	}
	if o.Usage == nil && (err == nil || written > 0) {
		t.UnreportedTokens = tokens + written
	}
	return t
}
