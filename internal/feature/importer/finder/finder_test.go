package finder_test

import (
	"database/sql"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/feature/importer/finder"
	"glassbox/internal/testkit/rig"
)

type home struct {
	finder.Finder
	t   *testing.T
	dir string
	// files counts those written, each of which is a minute newer than the last.
	files int
}

func newHome(t *testing.T) *home {
	h := &home{t: t, dir: filepath.Join(t.TempDir(), "a [home]")}
	env := map[string]string{"HOME": h.dir, "CODEX_HOME": filepath.Join(h.dir, "moved")}
	h.Finder = finder.Finder(config.AgentHomesOf(func(name string) string { return env[name] }))
	return h
}

func (h *home) write(name, text string) string {
	path := filepath.Join(h.dir, name)
	h.files++
	changed := time.Unix(int64(1_800_000_000+60*h.files), 0)
	rig.Must(h.t, os.MkdirAll(filepath.Dir(path), 0o700))
	rig.Must(h.t, os.WriteFile(path, []byte(text), 0o600))
	rig.Must(h.t, os.Chtimes(path, changed, changed))
	return path
}

func (h *home) list() (rows []string, found finder.Transcripts) {
	found, err := h.List(h.t.Context())
	rig.Must(h.t, err)
	for _, t := range found.Transcripts {
		rows = append(rows, t.Agent+" "+t.Project+" "+t.FirstMessage)
	}
	return rows, found
}

func (h *home) read(id string) string {
	file, done, err := h.Open(h.t.Context(), id)
	rig.Must(h.t, err)
	defer done()
	data, err := io.ReadAll(io.NewSectionReader(file.Data, 0, file.Size))
	rig.Must(h.t, err)
	return string(data)
}

func claude(folder, said string) string {
	return fmt.Sprintf(`{"type":"user","uuid":"u","parentUuid":null,"sessionId":"s","cwd":%q,"message":{"role":"user","content":%q}}
{"type":"assistant","uuid":"a","parentUuid":"u","sessionId":"s","message":{"id":"m","role":"assistant","model":"claude-sonnet-5-5","content":[{"type":"text","text":"Done."}]}}
`, folder, said)
}

func TestEachAgentsMainSessionsAreListedNewestFirst(t *testing.T) {
	h := newHome(t)
	h.write(".claude/projects/-shop/1-1-1.jsonl", claude("/shop", "Mend\n the menu"))
	h.write(".claude/projects/-shop/1-1-1/subagents/agent-a.jsonl", claude("/shop", "A sub-agent"))
	h.write(".claude/projects/-shop/agent-b.jsonl", claude("/shop", "An older sub-agent"))
	h.write(".claude/projects/-shop/2-2-2.jsonl", claude("/shop", "<command-name>/review</command-name>"))
	h.write(".claude/projects/-shop/3-3-3.jsonl", "")
	h.write(".claude/projects/-shop/4-4-4.jsonl", `{"type":"summary","summary":"Nothing was said","leafUuid":"u"}`+"\n")
	h.write("moved/sessions/2026/03/01/rollout-1.jsonl", `{"type":"session_meta","payload":{"id":"c","cwd":"/blog"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Mend the feed"}]}}
`)
	h.write("moved/sessions/2026/03/01/rollout-2.jsonl", `{"type":"session_meta","payload":{"id":"d","cwd":"/blog","source":{"subagent":"review"}}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Review it"}]}}
`)
	h.write(".pi/agent/sessions/--app--/1.jsonl", `{"type":"session","version":3,"id":"p","timestamp":"2026-03-01T09:00:00Z","cwd":"/app"}
{"type":"message","id":"1","parentId":null,"message":{"role":"user","content":[{"type":"text","text":"Add a test"}]}}
`)
	h.write(".gemini/tmp/site/.project_root", "/site\n")
	h.write(".gemini/tmp/site/chats/session-1.jsonl", `{"sessionId":"g","projectHash":"h"}
{"id":"1","type":"user","content":[{"text":"Draw a logo"}]}
`)
	rows, found := h.list()
	rig.Equal(t, rows, []string{"Gemini CLI /site Draw a logo", "pi /app Add a test", "Codex /blog Mend the feed", "Claude Code /shop ", "Claude Code /shop Mend the menu"})
	rig.Equal(t, found.Problems, []string{})
	oldest := found.Transcripts[4]
	rig.Equal(t, h.read(oldest.ID), claude("/shop", "Mend\n the menu"))
	rig.Equal(t, []int64{oldest.UpdatedAt, oldest.Bytes}, []int64{1_800_000_060_000, int64(len(h.read(oldest.ID)))})
}

func TestOnlyWhatIsListedOpens(t *testing.T) {
	h := newHome(t)
	path := h.write(".claude/projects/-shop/1-1-1.jsonl", claude("/shop", "Hello"))
	_, found := h.list()
	id := found.Transcripts[0].ID
	refused := func(id string, code fault.Code) {
		t.Helper()
		_, _, err := h.Open(t.Context(), id)
		rig.Equal(t, fault.From(err).Code, code)
	}
	refused(path, fault.NotFound)

	h.write(".claude/projects/-shop/1-1-1.jsonl", "not a transcript")
	rows, found := h.list()
	rig.Equal(t, len(rows), 0)
	rig.Holds(t, found.Problems[0], path+" cannot be read", true)
	refused(id, fault.UnreadableFile)

	outside := h.write("elsewhere/2-2-2.jsonl", claude("/shop", "Private"))
	rig.Must(t, os.Remove(path))
	if os.Symlink(outside, path) != nil || os.Symlink(filepath.Dir(outside), filepath.Join(path, "../../linked")) != nil {
		t.Skip("this computer makes no links")
	}
	rows, _ = h.list()
	rig.Equal(t, len(rows), 0)
	refused(id, fault.NotFound)
}

func TestTheLastSessionIsTheNewestOfThatFolderAlone(t *testing.T) {
	h := newHome(t)
	// Claude Code keeps both of these under one name.
	here, other := filepath.Dir(h.write("a-b/file", "")), filepath.Dir(h.write("a/b/file", ""))
	h.write(".claude/projects/-a-b/1-1-1.jsonl", claude(here, "Older"))
	h.write(".claude/projects/-a-b/0-0-0.jsonl", claude(here, "Newer"))
	h.write(".claude/projects/-a-b/2-2-2.jsonl", claude(other, "Another project"))
	last, err := h.Last(t.Context(), here)
	rig.Must(t, err)
	rig.Equal(t, last.FirstMessage, "Newer")
	_, err = h.Last(t.Context(), h.dir)
	rig.Holds(t, err.Error(), "ran in "+h.dir+".", true)
}

func TestOpencodesDatabaseIsReadWhileItIsInUse(t *testing.T) {
	h := newHome(t)
	db, err := sql.Open("sqlite", h.write(".local/share/opencode/opencode.db", ""))
	rig.Must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), `PRAGMA journal_mode = WAL;
CREATE TABLE session (id, parent_id, directory, title, version, revert, time_updated);
CREATE TABLE message (id, session_id, time_created, data);
CREATE TABLE part (id, message_id, session_id, data);
INSERT INTO session VALUES ('s', NULL, '/shop', 'Menu', '1', NULL, 5), ('sub', 's', '/shop', '', '1', NULL, 6), ('empty', NULL, '/shop', '', '1', NULL, 7);
INSERT INTO message VALUES ('m2', 's', 2, '{"role":"assistant"}'), ('m1', 's', 1, '{"role":"user"}'), ('m3', 'sub', 3, '{"role":"user"}');
INSERT INTO part VALUES ('p2', 'm1', 's', '{"type":"text","text":"Mend it"}'), ('p1', 'm1', 's', '{"type":"text","text":"Added","synthetic":true}'),
	('p3', 'm3', 'sub', '{"type":"text","text":"Look"}')`)
	rig.Must(t, err)
	rows, found := h.list()
	rig.Equal(t, rows, []string{"opencode /shop Mend it"})
	rig.Equal(t, h.read(found.Transcripts[0].ID), `{"info":{"id":"s","title":"Menu","directory":"/shop","version":"1","revert":null},"messages":[`+
		`{"info":{"role":"user","id":"m1","sessionID":"s"},"parts":[`+
		`{"type":"text","text":"Added","synthetic":true,"id":"p1","sessionID":"s","messageID":"m1"},`+
		`{"type":"text","text":"Mend it","id":"p2","sessionID":"s","messageID":"m1"}]},`+
		`{"info":{"role":"assistant","id":"m2","sessionID":"s"},"parts":[]}]}`+"\n"+
		`{"info":{"id":"sub","title":"","directory":"/shop","version":"1","revert":null},"messages":[`+
		`{"info":{"role":"user","id":"m3","sessionID":"sub"},"parts":[{"type":"text","text":"Look","id":"p3","sessionID":"sub","messageID":"m3"}]}]}`)

	_, err = db.ExecContext(t.Context(), "DROP TABLE part")
	rig.Must(t, err)
	h.write(".claude/projects/-shop/1-1-1.jsonl", claude("/shop", "Hello"))
	rows, found = h.list()
	rig.Equal(t, rows, []string{"Claude Code /shop Hello"})
	rig.Holds(t, found.Problems[0], "no such table: part", true)
}
