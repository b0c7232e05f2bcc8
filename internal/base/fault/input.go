package fault

import (
	"strconv"

	"glassbox/internal/base/clip"
)

// Missing refuses a command that lacks a field.
func Missing(field string) error { return New(BadRequest, "This command needs the field %q.", field) }

// Quote puts a client's text into a message, however long or odd it is.
func Quote(text string) string { return strconv.Quote(clip.Bytes(text, 80)) }
