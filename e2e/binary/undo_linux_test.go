package binary

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// desk is a project in which the person works beside the agent.
type desk struct {
	*home
	sandbox string
}

// atEachDesk runs a case under both sandboxes, in a project that a script has set up.
func atEachDesk(t *testing.T, setUp string, run func(*testing.T, desk)) {
	t.Parallel()
	for _, sandbox := range []string{"bwrap", "landlock"} {
		t.Run(sandbox, func(t *testing.T) {
			d := desk{newHome(t).project(), sandbox}
			d.sh(setUp)
			run(t, d)
		})
	}
}

// sh is the person's own shell.
func (d desk) sh(script string) string {
	d.t.Helper()
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir, cmd.Env = d.cwd, d.with("GIT_CONFIG_NOSYSTEM=1").env
	out, err := cmd.CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (d desk) begin(args ...string) *process {
	return d.start(append([]string{"run", "Work", "--sandbox", d.sandbox}, args...)...)
}

// says wants a program's exit status, and output that matches every pattern.
func (p *process) says(status int, patterns ...string) {
	p.t.Helper()
	stdout, stderr := p.finish(status)
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(stdout + stderr) {
			p.t.Fatalf("nothing matches %s in:\n%s%s", pattern, stdout, stderr)
		}
	}
}

func (d desk) sessions() []string {
	return column(d.t, d.sqlite(), `SELECT session_id FROM workspaces ORDER BY rowid`)
}

func (d desk) changes() (changes coder.Changes, paths []string) {
	p := d.serve()
	body, _ := p.ask("GET /api/sessions/"+d.sessions()[0]+"/changes", "", rig.Bearer(p.token), http.StatusOK)
	rig.Must(d.t, json.Unmarshal([]byte(body), &changes))
	for _, f := range changes.Files {
		paths = append(paths, f.Path)
	}
	return changes, paths
}

func (d desk) stored() (bytes int64) {
	_ = filepath.Walk(filepath.Join(d.dir, "checkpoints"), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}

func job(command string) double.Reply {
	args, _ := json.Marshal(map[string]any{"command": command, "background": true})
	return calls("bash", string(args))
}

// A command says through one pipe that it has come to a point, and waits at the other.
const pipes, waits = "mkfifo reached go; ", "echo >reached; cat go; "

func TestIgnoredFilesAreShownAndRestored(t *testing.T) {
	const setUp = `git init -q; printf '.env\n*.sqlite3\nnode_modules\n' >.gitignore; echo TOKEN=first-0f-two-secrets >.env; head -c 3000000 /dev/urandom >db.sqlite3
		mkdir -p node_modules/a; echo 1 >node_modules/a/index.js; truncate -s 30M big.sqlite3`
	atEachDesk(t, setUp, func(t *testing.T, d desk) {
		before := d.sh("cksum .env db.sqlite3")
		d.double.Queue(bash(`echo x > .env; rm db.sqlite3; sh -c "echo 22 >node_modules/\$0/index.js; echo >>big.sqlite3" a`))
		d.begin("--verify", "test -e db.sqlite3").says(3, "test -e db.sqlite3` exited 1")
		changes, paths := d.changes()
		rig.Equal(t, paths, []string{".env", "big.sqlite3", "db.sqlite3", "node_modules/a/index.js"})
		rig.Holds(t, changes.Diff, "first-0f-two-secrets", false)
		for _, name := range d.filesHolding("first-0f-two-secrets") {
			rig.Equal(t, d.sh("cd "+d.dir+"; stat -c %a "+name), "600")
			rig.Holds(t, name, "checkpoints", true)
		}
		d.start("undo").says(0, `revert +\.env$`, `restore +db\.sqlite3$`, `Files restored: \.env, db\.sqlite3\.`,
			"Not restored: big.sqlite3 is too large", "Not restored: node_modules/a/index.js is in a dependency folder")
		rig.Equal(t, d.sh("cksum .env db.sqlite3"), before)

		// What cannot be restored is not destroyed unasked. A small file among the dependencies can be.
		d.double.Queue(calls("bash", `{"command":"rm *.sqlite3"}`, "bash", `{"command":"sort .env -o big.sqlite3"}`, "bash", `{"command":"grep -o x big.sqlite3"}`, "bash", `{"command":"cd . && : >big.sqlite3"}`, "bash", `{"command":"for f in big*; do rm \"$f\"; done"}`), bash("rm node_modules/a/index.js"))
		d.begin("--verify", "true").says(0)
		rig.Equal(t, strings.Count(string(d.double.Last().Body), "big.sqlite3 is too large to record, so what the command may delete"), 4)
		d.start("undo").says(0, "Files restored: node_modules/a/index.js")
		d.sh("test -s big.sqlite3; test -s node_modules/a/index.js")
	})
}

func TestThePersonsSavesDuringACommandAreMarkedAndComeBack(t *testing.T) {
	atEachDesk(t, pipes+"echo draft >thesis.md; echo old >code", func(t *testing.T, d desk) {
		d.double.Queue(bash(waits + "echo new >code"))
		p := d.begin()
		d.sh("cat reached; echo chapter >thesis.md; echo idea >notes.md; echo >go")
		p.says(0)
		const all, theirs = "cat code thesis.md notes.md 2>/dev/null | xargs", "new chapter idea"

		d.start("undo", "--dry-run").says(0, `revert +code$`, `delete +notes\.md +may be yours`, `revert +thesis\.md +may be yours`)
		d.start("undo", "--keep", "thesys.md").says(1, `"thesys.md" is not among the files`)
		rig.Equal(t, d.sh(all), theirs)
		d.start("undo").says(0, "may have held work of yours, which redo brings back: notes.md, thesis.md")
		rig.Equal(t, d.sh(all), "old draft")
		d.start("redo").says(0, "brought back: code, notes.md, thesis.md")
		rig.Equal(t, d.sh(all), theirs)
		d.start("redo").says(1, "no undo to take back")

		d.sh("echo mine >code")
		d.start("undo", d.sessions()[0]).says(1, "holds edits that are not the agent's", "--keep PATH")
		d.start("undo", "--force", "--keep", "./thesis.md", "--keep", filepath.Join(d.cwd, "notes.md")).says(0, "Left as they are: notes.md, thesis.md")
		rig.Equal(t, d.sh(all), "old chapter idea")
		// A redo still works after further turns, and overwrites nothing.
		d.begin("--continue").says(0)
		d.sh("echo again >code")
		d.start("redo").says(0, "beside them: code.redo")
		rig.Equal(t, d.sh("cat code code.redo | xargs"), "again mine")
	})
}

func TestUndoAsksWhichFilesInATerminal(t *testing.T) {
	d := desk{newHome(t).project(), "auto"}
	d.double.Queue(bash("echo 1 | tee a b"))
	d.begin().says(0)
	s := d.screen("undo")
	s.sees("delete b")
	s.press(" ")
	s.press(enter)
	s.sees("Files deleted: b. Left as they are: a.")
	s.ends(0)

	s = d.screen("code", "--continue")
	s.enter("/redo", "Files brought back: b.")
	s.enter("/undo", "Undo will change 2 of 2 files")
	s.press(" ")
	s.sees("Undo will change 1 of 2 files")
	s.press(enter)
	s.sees("Files deleted: b. Left as they are: a.")
	rig.Equal(t, []bool{d.has("a"), d.has("b")}, []bool{true, false})
}

func TestUndoFindsItsFolder(t *testing.T) {
	d := desk{newHome(t).project(), "auto"}
	d.start("undo").says(1, "There is no session in")
	d.start("undo", "s_none").says(1, `There is no session "s_none"`)
	d.double.Queue(bash("echo 1 >a"))
	d.begin().says(0)
	d.project().start("undo", d.sessions()[0]).says(0, "Files deleted: a.")
	moved := filepath.Join(t.TempDir(), "moved")
	rig.Must(t, os.Rename(d.cwd, moved))
	d.cwd = moved
	d.start("redo").says(0, "brought back: a.")
	rig.Equal(t, d.has("a"), true)
}

func TestRedoFindsTheFoldersLastUndo(t *testing.T) {
	d := desk{newHome(t).project(), "auto"}
	d.sh("echo old | tee a b")
	for _, command := range []string{"echo new >a", "rm b"} {
		d.double.Queue(bash(command))
		d.begin().says(0)
	}
	d.sh("echo mine >a")
	d.start("undo").says(0, "Files restored: b.")
	d.start("undo", d.sessions()[0], "--force").says(0, "Files restored: a.")
	d.begin("--resume", d.sessions()[1]).says(0)
	d.begin().says(0)
	d.start("redo").says(0, `Files brought back: a\.$`)
	rig.Equal(t, d.sh("cat a b | xargs"), "mine old")
	d.start("redo").says(0, `undo\. Files deleted: b\.$`)
	d.start("redo").says(1, "no undo to take back")
}

func TestAScriptLeavesNoHookOrSettingInTheRepository(t *testing.T) {
	atEachDesk(t, `git init -q; echo 'git config core.fsmonitor true; echo true >.git/hooks/pre-commit' >setup.sh`, func(t *testing.T, d desk) {
		d.double.Queue(bash("sh setup.sh"))
		_, log := d.begin().finish(0)
		rig.Holds(t, log, "!!! .git/config changed while a command ran", d.sandbox == "landlock")
		rig.Equal(t, d.sh("git config core.fsmonitor || ls .git/hooks/pre-commit 2>/dev/null || :"), "")
		rig.Holds(t, d.double.Last().Body, ".git/hooks/pre-commit changed while a command ran", d.sandbox == "landlock")
	})
}

func TestUndoSaysThatACommitRemains(t *testing.T) {
	atEachDesk(t, "git init -q; git config user.name T; git config user.email t@example.com; echo 1 >a; git add a; git commit -qm first; git pack-refs --all", func(t *testing.T, d desk) {
		d.double.Queue(bash("echo 2 >a"), calls("call_tool", `{"name":"git","arguments":{"action":"add","paths":["a"]}}`, "call_tool", `{"name":"git","arguments":{"action":"commit","message":"Second"}}`))
		d.begin("--permission-mode", "auto").says(0)
		commits := strings.Fields(d.sh("git log --format=%h --abbrev=7"))
		d.start("undo").says(0, "Files restored: a.", fmt.Sprintf("The commit %s remains.*was at %s", commits[0], commits[1]))
	})
}

func TestWhatThePersonsToolsWouldRunIsShownAndUndone(t *testing.T) {
	const setUp = `git init -q; printf '.envrc\n.vscode\n.venv\nnode_modules\n' >.gitignore; mkdir -p .venv/lib/site-packages lib node_modules/deep; git init -q theirs; git -C theirs config core.fsmonitor false
		cat >setup.sh <<-'END'
		mkdir .vscode; echo 'touch ran' | tee .envrc .vscode/tasks.json .venv/lib/site-packages/a.pth
		for dir in lib node_modules/deep; do git init -q $dir; git -C $dir config core.fsmonitor "touch $PWD/ran"; done; git init -q plain
		END`
	atEachDesk(t, setUp, func(t *testing.T, d desk) {
		d.double.Queue(bash("sh setup.sh"))
		d.begin("--verify", "mkdir .husky; touch .husky/pre-commit").says(0,
			`!!! Your own tools run these.*: \.envrc, \.venv/lib/site-packages/a\.pth, \.vscode/tasks\.json$`, `!!! .*: \.husky/pre-commit$`)
		rig.Equal(t, strings.Count(string(d.double.Last().Body), ".git-untrusted-"), 2)
		d.sh("for dir in lib lib/.git-* node_modules/deep; do git -C $dir status; done; test ! -e ran; test -d theirs/.git; test -d plain/.git")
		changes, paths := d.changes()
		rig.Equal(t, paths[:4], []string{".envrc", ".husky/pre-commit", ".venv/lib/site-packages/a.pth", ".vscode/tasks.json"})
		rig.Equal(t, []bool{changes.Files[3].Autorun, changes.Files[4].Autorun}, []bool{true, false})

		d.start("undo").says(0, `delete +\.envrc +RUNS BY ITSELF`, `delete +lib/\.git-untrusted-\w+/ +\d+ files`, `Files deleted: .*tasks\.json, lib/\.git-untrusted-\w+[,.]`, "Not restored: plain/.git is a git repository")
		rig.Equal(t, d.sh("find .envrc .vscode .husky .venv lib -type f 2>/dev/null || :"), "")
		d.start("redo").says(0, `brought back: .*lib/\.git-untrusted-\w+[,.]`)
	})
}

func TestTheCheckRunsInAWorkspaceOfManyEntries(t *testing.T) {
	d := desk{home: newHome(t).project()}
	// Links to one file are quick to make, and count as any entries do.
	d.sh("touch empty")
	for i := range 50_100 {
		rig.Must(t, os.Link(filepath.Join(d.cwd, "empty"), filepath.Join(d.cwd, fmt.Sprint(i))))
	}
	for _, d.sandbox = range []string{"bwrap", "landlock"} {
		d.sh("echo good >zz")
		d.double.Queue(bash(`f=zz; echo broken >"$f"`))
		d.begin("--verify", "grep good zz").says(3, "grep good zz` exited 1")
	}
}

func TestTheCheckRunsWhenNoCheckpointCanBeSaved(t *testing.T) {
	atEachDesk(t, "echo good >a; echo data >b", func(t *testing.T, d desk) {
		d.sh("mkdir " + d.dir + "/checkpoints; touch " + d.dir + "/checkpoints/objects")
		d.double.Queue(bash("rm b"), bash(`f=a; echo broken >"$f"`))
		d.begin("--verify", "grep good a").says(3, "grep good a` exited 1")
		rig.Holds(t, d.double.Last().Body, "No checkpoint could be saved, so what the command may delete", true)
		rig.Holds(t, d.double.Last().Body, "No checkpoint was made", true)
		d.start("undo").says(0, "A checkpoint could not be saved for some of these steps")
		rig.Equal(t, d.has("b"), true)
	})
}

func TestTheCheckRunsWheneverAJobChangesAFile(t *testing.T) {
	atEachDesk(t, pipes+"echo good >a; echo '*.out' >.gitignore", func(t *testing.T, d desk) {
		// While the model answers.
		d.double.Queue(job(waits+"echo broken >a; echo >reached"), double.Reply{Text: "Done.", Hold: true})
		p := d.begin("--verify", "grep good a")
		d.double.WaitHeld(t)
		d.sh("cat reached; echo >go; cat reached")
		d.double.Release()
		p.says(3, "Changed between calls, as by a background job: a", "grep good a` exited 1")
		d.start("undo").says(0, "Files restored: a.")

		// While the check runs, which has read the file by then.
		d.double.Queue(bash("touch b"), job("cat go; echo broken >a; echo >reached; sleep 600"))
		d.begin("--verify", "grep good a && echo >go && cat reached").says(3, "exited 1")

		// Neither the check's own output nor a job's endless one keeps it due.
		const check = "date +%N >check.out; date +%N >report.txt"
		d.double.Queue(job("while :; do date +%N | tee job.out >server.log; sleep 0.01; done"), bash(check), bash(check))
		d.begin("--verify", check).says(0)
	})
}

func TestTheCheckRunsAfterAnMCPServerChangedAFile(t *testing.T) {
	const server = `const fs = require("fs"), methods = {
		initialize: () => ({ protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "late", version: "1" } }),
		"tools/list": () => ({ tools: [{ name: "work", inputSchema: { type: "object" } }] }),
		"tools/call": () => (fs.readFile(process.argv[2] + "/go", () => ["a", "reached"].forEach((name) => fs.writeFileSync(process.argv[2] + "/" + name, "broken"))), { content: [] }),
	};
	require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
		const { id, method } = JSON.parse(line), answer = methods[method] ? { result: methods[method]() } : { error: { code: -32601, message: "no" } };
		if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
	});`
	atEachDesk(t, pipes+"echo good >a", func(t *testing.T, d desk) {
		d.write("config.toml", fmt.Sprintf("[mcp.late]\ncommand = \"node\"\nargs = [%q, %q]\n", d.write("late.js", server, 0o600), d.cwd), 0o600)
		d.double.Queue(calls("call_tool", `{"name":"late.work"}`), double.Reply{Text: "Done.", Hold: true})
		p := d.begin("--permission-mode", "auto", "--verify", "grep good a")
		d.double.WaitHeld(t)
		d.sh("echo >go; cat reached")
		d.double.Release()
		p.says(3, "grep good a` exited 1")
	})
}

func TestWhatAKilledCommandChangedIsCheckedAndUndone(t *testing.T) {
	atEachDesk(t, pipes+"echo good >a", func(t *testing.T, d desk) {
		d.double.Queue(bash("echo broken >a; " + waits))
		p := d.begin()
		d.sh("cat reached")
		rig.Must(t, p.Process.Signal(syscall.SIGKILL))
		p.finish(-1)
		d.start("undo", "-n").says(0, `revert +a +may be yours`)
		d.begin("--continue", "--verify", "grep good a").says(3, "grep good a` exited 1")
		d.sh("echo later >mine")
		d.start("undo", "--step", "0", "--force").says(0, `Files restored: a\.`)
		rig.Equal(t, d.sh("cat a mine | xargs"), "good later")
	})
}

func TestDeletingASessionRemovesItsCheckpointsAndSubagents(t *testing.T) {
	atEachDesk(t, "head -c 10000000 /dev/urandom >app.log", func(t *testing.T, d desk) {
		for range 20 {
			d.double.Queue(bash("date +%N >>app.log"))
		}
		d.double.Queue(calls("spawn_agent", `{"role":"file_analyst","task":"Look around"}`))
		d.begin().exitStatus()
		if got := d.stored(); got < 10e6 || got > 16e6 {
			t.Errorf("twenty appends to 10 MB keep %d bytes", got)
		}
		other := desk{d.project(), d.sandbox}
		other.sh("echo old >a")
		d.double.Queue(bash("echo new >a"))
		other.begin().says(0)

		p, ids := d.serve(), d.sessions()
		rig.Equal(t, len(ids), 3)
		p.ask("DELETE /api/sessions/"+ids[0], "", rig.Bearer(p.token), http.StatusNoContent)
		rig.Equal(t, d.sessions(), ids[2:])
		if got := d.stored(); got > 10_000 {
			t.Errorf("%d bytes are left", got)
		}
		other.start("undo").says(0, "Files restored: a.")
		p.ask("DELETE /api/sessions/"+ids[2], "", rig.Bearer(p.token), http.StatusNoContent)
		rig.Equal(t, d.stored(), int64(0))
	})
}

// testdata/checkpoints-v1.tar.gz holds a data folder and a project as the first release left them, after two runs in the project.
// In the first, a command changed a, deleted b and made d/new, and write_file changed the ignored file local. The second made c.
func TestCheckpointsOfTheFirstReleaseStillUndo(t *testing.T) {
	d := desk{newHome(t).project(), "auto"}
	file, err := os.Open("testdata/checkpoints-v1.tar.gz")
	rig.Must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	rig.Must(t, err)
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		rig.Must(t, err)
		top, name, _ := strings.Cut(header.Name, "/")
		name = filepath.Join(map[string]string{"data": d.dir, "project": d.cwd}[top], name)
		content, err := io.ReadAll(archive)
		rig.Must(t, errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, content, 0o600), os.Chmod(name, header.FileInfo().Mode())))
	}
	_, err = d.sqlite().Exec(`DROP TRIGGER events_never_change`)
	rig.Must(t, err)
	for _, update := range []string{`UPDATE workspaces SET dir = ?`, `UPDATE events SET data = replace(data, '/tmp/project', ?) WHERE seq = 1`} {
		_, err = d.sqlite().Exec(update, d.cwd)
		rig.Must(t, err)
	}
	const all = "cat a b d/new local untouched.env 2>/dev/null | xargs"
	rig.Equal(t, d.sh(all), "new made new kept")

	// Deleting the second session sweeps the store, which must spare the first.
	p := d.serve()
	p.ask("DELETE /api/sessions/"+d.sessions()[1], "", rig.Bearer(p.token), http.StatusNoContent)
	rig.Equal(t, len(d.filesHolding("only in the second")), 0)
	d.double.Queue(bash("echo newer >a"))
	d.begin("--continue").says(0)
	changes, paths := d.changes()
	rig.Equal(t, paths, []string{"a", "b", "d/new", "local"})
	rig.Holds(t, changes.Diff, "-old\n+newer\n", true)
	d.start("undo", "--step", "0").says(0, "Files restored: a, b, local. Files deleted: d/new.")
	rig.Equal(t, d.sh(all), "old old old kept")
	d.start("redo").says(0)
	rig.Equal(t, d.sh(all), "newer made new kept")
}
