package engine

import (
	"hash/crc32"
	"slices"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// cueLocked has a recording play its next take of these cards. It counts from the log, so a restart repeats none.
// Each session begins at a take of its own, so that neighbours in a class get different answers, as they would live.
func (s *Session) cueLocked(call *rendered, cards []*session.Card) (err error) {
	recording, ok := call.model.(model.Recording)
	if !ok {
		return nil
	}
	take, ids := int(crc32.ChecksumIEEE([]byte(s.id))>>16), idsOf(cards)
	for _, earlier := range s.state.Calls {
		if earlier.Model == call.modelName && slices.Equal(earlier.Input.Context, ids) {
			take++
		}
	}
	call.model, err = recording.Cue(call.Rendered, take)
	return err
}
