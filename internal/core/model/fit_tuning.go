package model

import (
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/session"
)

// tuning keeps what the model takes. Settings outlive a change of model, so the rest is no error.
func (f *fitter) tuning(asked session.Tuning) session.Tuning {
	info := f.target.Info
	note := func(format string, args ...any) { f.repairs.Add(RepairTuning, fmt.Sprintf(format, args...)) }
	var sent session.Tuning

	switch e := asked.Effort; {
	case e == "" || slices.Contains(info.Efforts, e):
		sent.Effort = e
	case len(info.Efforts) == 0:
		note("This model has no setting for how hard it thinks (effort), so %q was not sent.", e)
	default:
		note("This model does not know the effort %q, so none was sent. It takes %s.", e, strings.Join(info.Efforts, ", "))
	}

	switch t := asked.Temperature; {
	case t == nil:
	case info.MaxTemperature == 0:
		note("This model has no setting for randomness (temperature), so %g was not sent.", *t)
	case *t > info.MaxTemperature:
		note("This model takes a temperature of at most %g, so that was sent in place of %g.", info.MaxTemperature, *t)
		sent.Temperature = new(info.MaxTemperature)
	case *t >= 0:
		sent.Temperature = t
	default:
		note("A temperature runs from 0 upwards, so %g was not sent.", *t)
	}

	sent.MaxOutput = info.MaxOutput
	if asked.MaxOutput > 0 {
		sent.MaxOutput = asked.MaxOutput
	}
	if info.OutputLimit > 0 {
		if asked.MaxOutput > info.OutputLimit {
			note("This model writes at most %d tokens in one reply, so that limit was sent in place of %d.", info.OutputLimit, asked.MaxOutput)
		}
		sent.MaxOutput = min(sent.MaxOutput, info.OutputLimit)
	}
	return sent
}
