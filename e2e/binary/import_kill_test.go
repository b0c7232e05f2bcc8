//go:build unix

package binary

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"glassbox/internal/testkit/rig"
)

// transcriptOf gives what Claude Code would write for that many questions of that size, each with its answer.
func transcriptOf(name string, steps, size int) string {
	var lines strings.Builder
	for n := range steps {
		fmt.Fprintf(&lines, `{"type":"user","uuid":"u%d","parentUuid":"a%d","sessionId":%q,"message":{"role":"user","content":"%[3]s %[1]d:%[4]s"}}
{"type":"assistant","uuid":"a%[1]d","parentUuid":"u%[1]d","message":{"id":"m%[1]d","role":"assistant","model":"claude-sonnet-5-5","content":[{"type":"text","text":"Answer %[1]d."}]}}
`, n, n-1, name, strings.Repeat(fmt.Sprint(" word", n), size/6))
	}
	return lines.String()
}

// stored describes each event of each session without the ids, which differ from one import to the next.
func (h *home) stored() []string {
	h.run("sessions", "", 0) // it makes the tables, if the kill came before that
	return column(h.t, h.sqlite(), `SELECT concat_ws(' ', s.parent <> '', s.seq, e.seq, e.type, e.data ->> '$.request.sha256', length(e.data ->> '$.card.content'))
		FROM sessions s LEFT JOIN events e ON e.session_id = s.id ORDER BY 1`)
}

// killImports kills each import of a file, in an empty home, at some time within what a whole one takes.
// after is given what was stored then, and what a whole import stores.
func (h *home) killImports(file string, after func(killed *home, left, whole []string)) {
	began, clean := time.Now(), h.elsewhere()
	clean.run("import "+file, "", 0)
	took, whole, cut := time.Since(began), clean.stored(), 0
	for range *kills {
		killed := h.elsewhere()
		p := killed.start("import", file)
		time.AfterFunc(rand.N(took), func() { _ = p.Process.Kill() })
		began = time.Now()
		switch status := p.exitStatus(); {
		case status > 0:
			h.t.Fatalf("exit status %d\n%s", status, &p.log)
		case status == 0:
			took = time.Since(began)
		default:
			cut++
		}
		after(killed, killed.stored(), whole)
	}
	h.t.Logf("%d kills, %d of them before the import had ended", *kills, cut)
}

func TestRandomKillsOfAnExportsImportLeaveAllOrNothing(t *testing.T) {
	h := newHome(t)
	h.run("import "+h.write("short.jsonl", transcriptOf("short", 30, 1000), 0o600), "", 0)
	var export map[string]any
	text, _ := h.start("export", h.lastSession()).finish(0)
	rig.Must(t, json.Unmarshal([]byte(text), &export))
	export["linked"] = []any{export["events"], export["events"], export["events"], export["events"]}
	linked, err := json.Marshal(export)
	rig.Must(t, err)
	h.killImports(h.write("linked.json", string(linked), 0o600), func(_ *home, left, whole []string) {
		if len(left) > 0 {
			rig.Equal(t, left, whole)
		}
	})
}

func TestRandomKillsOfATranscriptsImportAreMendedByTheNext(t *testing.T) {
	h := newHome(t)
	file, partly := h.write("long.jsonl", transcriptOf("long", 30, 100_000), 0o600), 0 // it takes two commits
	h.killImports(file, func(killed *home, left, whole []string) {
		if len(left) > 0 && len(left) < len(whole) {
			partly++
			for _, step := range killed.serve().session(killed.lastSession()).State.Steps {
				rig.Equal(t, step.Status, "done")
			}
		}
		killed.run("import "+file, "", 0, `^s_\w+$`)
		rig.Equal(t, killed.stored(), whole)
	})
	t.Logf("%d left a session for the next to complete", partly)
}
