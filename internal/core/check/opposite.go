package check

import "slices"

// Opposite holds for a reply that does none of what c looks for. Where c asks for an argument's value, the call is still wanted.
func (c Check) Opposite() Check {
	o := Check{Says: c.Omits, Omits: slices.Concat(c.Says, c.ArgsSay), Matches: c.MatchesNot, MatchesNot: c.Matches}
	switch {
	case len(c.Args)+len(c.ArgsNot) > 0:
		o.Calls, o.Args, o.ArgsNot = c.Calls, c.ArgsNot, c.Args
	case c.Calls != "" && len(c.ArgsSay) == 0:
		o.Avoids = []string{c.Calls}
	case len(c.Avoids) > 0:
		o.Calls = c.Avoids[0]
	}
	return o
}
