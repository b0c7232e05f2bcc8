//go:build unix

package binary

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/app"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"
)

// Each testdata/*.sql is a database that some version wrote, and is never changed.
// Its lines that start with promiseMark say what every later version must answer.
const promiseMark = "-- promise "

// dumpSettings are those of every dump's installation.
var dumpSettings = []string{"GLASSBOX_TOKEN=the-token-of-the-dump", "GLASSBOX_RAW_DAYS=0"}

type promise struct {
	// Cookie is the visitor's. Without one it is the owner.
	Cookie string   `json:"cookie,omitempty"`
	Path   string   `json:"path"`
	Holds  []string `json:"holds,omitempty"`
	// Hash is of the whole answer.
	Hash string `json:"sha256,omitempty"`
}

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// as gives the header of the visitor with that cookie, whose name holds the port.
func (p *process) as(cookie string) http.Header {
	if cookie == "" {
		return rig.Bearer(p.token)
	}
	return http.Header{"Cookie": {"glassbox" + p.url[strings.LastIndex(p.url, ":")+1:] + "=" + cookie}}
}

func (p *process) keeps(promised promise) {
	p.t.Helper()
	body, _ := p.ask("GET "+promised.Path, "", p.as(promised.Cookie), http.StatusOK)
	for _, part := range promised.Holds {
		rig.Holds(p.t, body, part, true)
	}
	if promised.Hash != "" && hashOf(body) != promised.Hash {
		p.t.Errorf("%s has changed: %s", promised.Path, body)
	}
}

func (h *home) sqlite() *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(h.dir, "glassbox.db"))
	rig.Must(h.t, err)
	h.t.Cleanup(func() { _ = db.Close() })
	return db
}

// column gives the rows of a query that selects one text.
func column(t *testing.T, db *sql.DB, query string, args ...any) []string {
	t.Helper()
	rows, err := db.Query(query, args...)
	rig.Must(t, err)
	defer rows.Close()
	var all []string
	for rows.Next() {
		all = append(all, "")
		rig.Must(t, rows.Scan(&all[len(all)-1]))
	}
	rig.Must(t, rows.Err())
	return all
}

// within reports whether later has all that earlier has. Objects may have gained fields.
func within(earlier, later any) bool {
	switch was := earlier.(type) {
	case map[string]any:
		is, ok := later.(map[string]any)
		for key, value := range was {
			ok = ok && within(value, is[key])
		}
		return ok
	case []any:
		is, ok := later.([]any)
		for i, value := range was {
			ok = ok && len(is) == len(was) && within(value, is[i])
		}
		return ok
	}
	return earlier == later
}

func TestDatabasesOfEarlierVersionsStillOpen(t *testing.T) {
	t.Parallel()
	dumps, err := filepath.Glob("testdata/*.sql")
	rig.Equal(t, []any{len(dumps) > 0, err}, []any{true, nil})
	for _, name := range dumps {
		t.Run(filepath.Base(name), func(t *testing.T) { openDump(t, name) })
	}
}

func openDump(t *testing.T, name string) {
	h := newHome(t).with(dumpSettings...)
	dump, err := os.ReadFile(name)
	rig.Must(t, err)
	db := h.sqlite()
	_, err = db.Exec(string(dump))
	rig.Must(t, err)
	types := session.CoreTypes()
	for _, f := range app.Describe() {
		types.Add(f.Events...)
	}
	for _, row := range column(t, db, `SELECT type || ' ' || data FROM events`) {
		eventType, stored, _ := strings.Cut(row, " ")
		body, err := types.Decode(eventType, []byte(stored))
		rig.Must(t, err)
		again, err := session.EncodeBody(body)
		rig.Must(t, err)
		var was, is any
		rig.Must(t, json.Unmarshal([]byte(stored), &was))
		rig.Must(t, json.Unmarshal(again, &is))
		if !within(was, is) {
			t.Errorf("something of this %s is lost:\n%s\n%s", eventType, stored, again)
		}
	}

	onPostgres := h.with("GLASSBOX_DATABASE_URL=" + pgtest.Database(t))
	onPostgres.run("copy-to-postgres", "", 0)
	h.double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "A new answer"} })
	for _, p := range []*process{h.serve(), onPostgres.serve()} {
		kept := 0
		for line := range strings.Lines(string(dump)) {
			if text, ok := strings.CutPrefix(line, promiseMark); ok {
				var promised promise
				rig.Must(t, json.Unmarshal([]byte(text), &promised))
				p.keeps(promised)
				kept++
			}
		}
		rig.Equal(t, kept > 0, true)
		c := p.session(column(t, db, `SELECT id FROM sessions ORDER BY rowid`)[0])
		c.Say("Go on")
		rig.Equal(t, c.Step().Status, "done")
	}
}
