package guide

import (
	"strings"
	"testing"

	"glassbox/internal/core/model"
	"glassbox/internal/testkit/rig"
)

func TestAChatEndsWithTheStudentsMessage(t *testing.T) {
	r := aRecord()
	turns := ForPass(r, Chat, "What is bias?").request(model.Info{}).Messages
	last := turns[len(turns)-1].Parts[0].Text
	rig.Equal(t, strings.HasPrefix(last, stateLine("text/roles.txt", r.State)+" Reply"), true)
	rig.Equal(t, strings.HasSuffix(last, "What is bias?\n</message>"), true)
}
