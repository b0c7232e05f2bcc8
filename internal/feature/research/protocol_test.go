package research

import (
	"testing"

	"glassbox/internal/feature/research/api"
	"glassbox/internal/testkit/rig"
)

func TestABoxWhoseWordsAreAllHiddenIsNotComplete(t *testing.T) {
	for text, complete := range map[string]bool{"[hidden]": false, "[hidden]. [hidden kqzt]\n": false, "[hidden] I choose.": true, "[name]": true} {
		var w work
		w.Worksheet.Intent, w.Worksheet.Boundary = "Why tides?", text
		rig.Equal(t, w.open(api.StateSources), complete)
		rig.Equal(t, len(cardGaps(api.SourceCard{Title: "a", Author: text, Date: "2020", Evidence: "b", Uncertainty: "c"})) == 0, complete)
	}
}
