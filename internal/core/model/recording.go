package model

import (
	"strings"

	"glassbox/internal/base/fault"
)

// RecordingPrefix stands before a real model's name, in the name of a Recording of it.
// So whatever names a step's model also says that it was played.
const RecordingPrefix = "recording/"

// IsRecording reports whether a model's name is a Recording's.
func IsRecording(name string) bool { return strings.HasPrefix(name, RecordingPrefix) }

// Recording is a Model that only plays what a real one answered earlier. It streams nothing until it is cued.
type Recording interface {
	// Cue gives the model that plays one take of a request, or fails with OffTape. After the last take comes the first again.
	Cue(r Rendered, take int) (Model, error)
}

// NeedsLive refuses a Recording for work that takes fresh answers. what begins a sentence.
func NeedsLive(what, name string) error {
	if !IsRecording(name) {
		return nil
	}
	return fault.New(fault.NoModel, "%s needs a live model, and a recording only plays a lesson's steps.", what)
}
