package gemini

import (
	"fmt"
	"strconv"
	"strings"

	"glassbox/internal/core/session"
)

// A thought signature is the model's reasoning, encrypted. It may come on any
// part, often an empty last one, and must go back on that part alone. A card
// joins many parts, so its seal notes where each signed part lay:
//
//   - on text and thoughts, Signature lists "start:end:signature";
//   - on a call, Signature is the call's own, and After lists those of the
//     empty parts that followed it.
//
// Both lists are separated by spaces, which base64 never holds.

const (
	// placeholder is what Google asks for on a call that has no signature.
	placeholder = "skip_thought_signature_validator"
	// notThought is the Seal.Kind of signed, blank text. It is kept as
	// reasoning, the only kind of card that may be blank.
	notThought = "text"
)

// piece is one part of text as Gemini sent it, or a run of unsigned ones.
type piece struct{ text, signature string }

func mark(s *session.Seal, start, end int, signature string) {
	s.Signature = strings.TrimSpace(fmt.Sprintf("%s %d:%d:%s", s.Signature, start, end, signature))
}

// pieces cuts text at its marks. One that does not fit, as an imported card's might not, is skipped.
func pieces(text, marks string) []piece {
	var all []piece
	at := 0
	for m := range strings.FieldsSeq(marks) {
		from, rest, _ := strings.Cut(m, ":")
		to, signature, _ := strings.Cut(rest, ":")
		start, _ := strconv.Atoi(from)
		end, _ := strconv.Atoi(to)
		if signature == "" || start < at || end < start || end > len(text) {
			continue
		}
		if start > at {
			all = append(all, piece{text: text[at:start]})
		}
		all, at = append(all, piece{text[start:end], signature}), end
	}
	if at < len(text) {
		all = append(all, piece{text: text[at:]})
	}
	return all
}
