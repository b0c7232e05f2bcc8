package harness

import (
	"slices"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// The two efforts that are staged.
const (
	HighEffort   = "high"
	mediumEffort = "medium"
)

// Effort has the model think hard while it plans and checks its work, and less while it edits.
type Effort struct{ engine.NoHook }

// WhyNotStaged says why a model's effort must stay fixed, or gives "".
func WhyNotStaged(info model.Info) string {
	switch {
	case !slices.Contains(info.Efforts, HighEffort) || !slices.Contains(info.Efforts, mediumEffort):
		return "it has no high and medium effort"
	case info.Cache != nil:
		return "each change would lose its cache"
	}
	return ""
}

// BeforeMessage implements engine.Hook.
func (Effort) BeforeMessage(v engine.View) []engine.Reminder {
	for c := range past(v, nil) {
		if c.Type == session.Reminder && c.Metadata.Author == "effort" {
			return setEffort(v, HighEffort, "to plan")
		}
	}
	return nil
}

// AfterStep implements engine.Hook.
func (Effort) AfterStep(v engine.View, produced []session.Card) []engine.Reminder {
	if v.Model == nil || WhyNotStaged(*v.Model) != "" {
		return nil
	}
	for _, c := range slices.Backward(produced) {
		if f := c.Did(); f.Check {
			return setEffort(v, HighEffort, "to judge the check")
		} else if len(f.Changed) > 0 {
			return setEffort(v, mediumEffort, "while editing")
		}
	}
	return nil
}

func setEffort(v engine.View, effort, why string) []engine.Reminder {
	if v.Session.Active.Setup.Tuning.Effort == effort {
		return nil
	}
	return []engine.Reminder{{Author: "effort", Text: "Effort is now " + effort + ", " + why + ".", Offstage: true, Effort: effort}}
}
