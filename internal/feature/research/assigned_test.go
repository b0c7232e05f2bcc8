package research

import (
	"testing"
	"time"

	"glassbox/internal/testkit/rig"
)

func TestLastWordsAreTakenForAMinuteFromTheFirst(t *testing.T) {
	var l lastWords
	at := func(unit int, after time.Duration) bool { return l.takes(unit, time.Unix(1e9, 0).Add(after)) }
	rig.Equal(t, []bool{at(2, 0), at(2, 59*time.Second), at(2, time.Minute), at(2, time.Hour), at(4, time.Hour)}, []bool{true, true, false, false, true})
}
