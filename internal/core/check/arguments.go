package check

import "slices"

// AboutArguments reports whether the check asks what a call's arguments are.
func (c Check) AboutArguments() bool { return len(c.Args)+len(c.ArgsNot)+len(c.ArgsSay) > 0 }

// Applies is false for a reply that lacks the call whose arguments the check asks about.
// Such a reply fails the check, but says nothing of which value the model would choose.
func (c Check) Applies(reply Reply) bool {
	return !c.AboutArguments() || slices.ContainsFunc(reply.Calls, func(call Call) bool { return call.is(c.Calls) })
}

// Values are the call's arguments, or nil if they are no JSON object.
func (call Call) Values() Values {
	values, _ := decode([]byte(call.Args)).(map[string]any)
	return values
}
