//go:build unix

package binary

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

// The files in testdata/lessons-v1 are in the first release's format, and are never changed. Between them they use each of its fields and checks.
func TestLessonFilesOfTheFirstReleaseStillStart(t *testing.T) {
	p := newHome(t).serve()
	names, err := filepath.Glob("testdata/lessons-v1/*.toml")
	rig.Equal(t, []any{len(names) > 0, err}, []any{true, nil})
	for _, name := range names {
		file, err := os.ReadFile(name)
		rig.Must(t, err)
		var lesson struct {
			ID, Instructions   string
			Tools              []string
			TokenLimit         int
			CustomTools, Tasks []any
			Cards              []struct {
				Type, Content string
				Offstage      bool
			}
		}
		rig.Must(t, toml.Unmarshal(file, &lesson))
		p.ask("POST /api/lessons", string(file), p.as(""), http.StatusOK)
		rig.Equal(t, p.fetch("/api/lessons/"+lesson.ID+"/file", http.StatusOK), string(file))

		var started wire.SessionRef
		answer, _ := p.ask("POST /api/lessons/"+lesson.ID+"/start", "", p.as(""), http.StatusOK)
		rig.Must(t, json.Unmarshal([]byte(answer), &started))
		c := p.session(started.SessionID)
		var context []string
		for _, card := range lesson.Cards {
			if !card.Offstage {
				context = append(context, fmt.Sprint(card.Type, ": ", card.Content))
			}
		}
		rig.Equal(t, c.Context(), context)
		rig.Equal(t, []any{c.State.Instructions, len(c.State.Messages), len(c.State.EnabledTools), c.State.Origin.TokenLimit},
			[]any{lesson.Instructions, len(lesson.Cards), len(lesson.Tools) + len(lesson.CustomTools), lesson.TokenLimit})
		var status struct{ Tasks []any }
		rig.Must(t, json.Unmarshal([]byte(p.fetch("/api/sessions/"+started.SessionID+"/lesson", http.StatusOK)), &status))
		rig.Equal(t, len(status.Tasks), len(lesson.Tasks))
	}
}
