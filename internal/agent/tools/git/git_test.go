//go:build unix

package git

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

// fixture is a repository with one commit, in the scratch home's project/.
type fixture struct {
	*Tool
	t     *testing.T
	home  string
	facts session.Facts
}

func start(t *testing.T, script string) *fixture {
	t.Helper()
	f := &fixture{t: t, home: t.TempDir()}
	t.Setenv("HOME", f.home)
	t.Setenv("XDG_CONFIG_HOME", f.home)
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(f.home, ".gitconfig"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	f.sh(`printf '[user]\nname=T\nemail=t@example.com\n[init]\ndefaultBranch=main\n' >~/.gitconfig
		git init -q; echo 1 >a; git add a; git commit -qm first
		` + script)
	f.workIn("project")
	return f
}

func (f *fixture) workIn(dir string) {
	w, err := workspace.Open(filepath.Join(f.home, dir), filepath.Join(f.home, "project/data"))
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { w.Close() })
	f.Tool = New(w)
}

func (f *fixture) sh(script string) string {
	f.t.Helper()
	cmd := exec.Command("sh", "-ec", "mkdir -p ~/project; cd ~/project\n"+script)
	cmd.Env = []string{"HOME=" + f.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// expect looks for want in the result, or in "error: " and the error.
func (f *fixture) expect(args, want string) {
	f.t.Helper()
	f.facts = session.Facts{}
	got, err := f.Run(f.t.Context(), tool.Call{Args: json.RawMessage(args), Facts: &f.facts})
	if err != nil {
		got = "error: " + err.Error()
	}
	if reason, refused := strings.CutPrefix(want, "error: "); refused != (err != nil) || !strings.Contains(got, reason) {
		f.t.Errorf("%s gave %q, want %q", args, got, want)
	}
}

func (f *fixture) changed(want string) {
	f.t.Helper()
	if got := fmt.Sprint(f.facts.Changed); got != want {
		f.t.Errorf("Changed = %s, want %s", got, want)
	}
}

const addAll = `{"action":"add","paths":["."]}`

func TestADaysWork(t *testing.T) {
	f := start(t, "echo 2 >a; echo 1 >--force; echo 1 >'*'; echo 1 >other; ln -s /nowhere link")
	f.expect(`{"action":"switch","branch":"fix/é","create":true}`, "## fix/é")
	f.expect(`{"action":"add","paths":["a","--force","*","link"]}`, "A  link\n?? other")
	commit := `{"action":"commit","message":"--amend $(x) \"q\"\n\n# body"}`
	if got, _ := f.Preview(json.RawMessage(commit)); got != `git commit --message "--amend $(x) \"q\"\n\n# body"` {
		t.Errorf("Preview = %s", got)
	}
	f.expect(commit, "4 files changed")
	if got := f.sh("git log --format=%B"); got != "--amend $(x) \"q\"\n\n# body\n\nfirst\n\n" {
		t.Errorf("log = %q", got)
	}
	f.expect(commit, "error: nothing added to commit")
	f.sh("echo 3 >a")
	f.expect(`{"action":"switch","branch":"main"}`, "error: would be overwritten")
	f.expect(`{"action":"stash","message":"later","untracked":true}`, "Saved working directory")
	f.changed("[a other]")
	f.expect(`{"action":"switch","branch":"main"}`, "## main")
	f.changed("[* --force a link]")
	f.expect(`{"action":"stash_pop"}`, "error: UU a")
	f.changed("[a other]")
}

func TestBadArgumentsRunNothing(t *testing.T) {
	f := start(t, "ln -s .. up")
	for args, reason := range map[string]string{
		`{"action":"push"}`: `"action" is wrong`, `{"action":"add"}`: "needs paths", `{"action":"commit","message":" "}`: "needs a message",
		`{"action":"add","paths":["../x"]}`: "outside", `{"action":"add","paths":[".."]}`: "outside", `{"action":"add","paths":["up/x"]}`: "outside",
		`{"action":"add","paths":[":/"]}`: "did not match", `{"action":"add","paths":["data/key"]}`: "Glassbox's own",
		`{"action":"switch","branch":"--discard-changes"}`: "plain branch name", `{"action":"switch","branch":"@{-1}"}`: "plain branch name",
		`{"action":"commit","message":"m","paths":["a"]}`: "only add takes paths", `{"action":"commit","message":"m","amend":true}`: `no argument "amend"`,
	} {
		f.expect(args, "error: "+reason)
	}
	f.sh("rm -rf .git")
	f.expect(addAll, "error: not in a git repository")
}

func TestNoProgramOfTheRepositoryRuns(t *testing.T) {
	f := start(t, `printf '#!/bin/sh\ntouch ~/ran\nexit 1\n' >p; chmod +x p; mkdir bin hooks; cp p bin/git
		git init -q nested; (cd nested; echo 1 >n; git add n; git commit -qm n; git config filter.inner.clean "$PWD/../p"; echo '* filter=inner' >.gitattributes)
		echo 'a merge=own' >.gitattributes; git add . 2>/dev/null; git commit -qm second; echo 2 >a; echo 2 >nested/n
		for hook in pre-commit commit-msg post-commit post-checkout post-index-change reference-transaction; do cp p hooks/$hook; done
		git config core.hooksPath hooks; git config commit.gpgSign true
		for key in core.fsmonitor gpg.program merge.own.driver filter.own.clean core.editor; do git config $key "$PWD/p"; done`)
	path := os.Getenv("PATH")
	t.Setenv("PATH", filepath.Join(f.home, "project/bin")+":"+path)
	// Looking into the nested repository needs its filter, so git stops there.
	f.expect(addAll, "error: starts none")
	f.sh("rm -rf nested/.git nested/n nested/.gitattributes")
	f.expect(`{"action":"stash"}`, "Saved")
	f.sh("echo 3 >a")
	f.expect(addAll, "M  a")
	f.expect(`{"action":"commit","message":"m"}`, "hooks were not run. Tell the person.\nThe person signs commits")
	f.expect(`{"action":"switch","branch":"b","create":true}`, "## b")
	f.sh("echo 'secret filter=own' >>.gitattributes; echo clear >secret")
	f.expect(`{"action":"add","paths":["secret"]}`, "error: starts none")
	f.expect(`{"action":"stash_pop"}`, "error: UU a")
	f.sh("test ! -e ~/ran")

	t.Setenv("PATH", path)
	f.sh("git status >/dev/null 2>&1; test -e ~/ran")
}

func TestARepositoryThatLeadsElsewhereIsRefused(t *testing.T) {
	for script, reason := range map[string]string{
		"git config include.path ../shared.cfg":                   "takes settings from",
		"git config core.worktree ~":                              "another folder",
		"ln -sf ~/notes .git/COMMIT_EDITMSG":                      "leads to another place",
		"git init -q ~/other; echo ~/other/.git >.git/commondir":  "leads to another place",
		"mv .git ~/other.git; echo gitdir: $HOME/other.git >.git": "does not name it",
		"mv .git ~/other.git; ln -s ~/other.git .git":             "does not name it",
		"git config filter.a=b.clean x":                           "cannot be switched off",
		"mkdir data; echo key >data/token":                        "is not ignored",
	} {
		start(t, script).expect(addAll, "error: "+reason)
	}
}

func TestOtherLayouts(t *testing.T) {
	f := start(t, `git worktree add -q ~/linked; echo 2 >~/linked/a
		git -c protocol.file.allow=always submodule -q add ~/project module; mkdir sub data; echo data >.gitignore; echo key >data/token
		echo 1 >sub/s; git add sub; git commit -qm more; echo 2 >sub/s; echo 2 >a`)
	f.workIn("linked")
	f.expect(addAll, "M  a")
	f.workIn("project/sub")
	f.expect(`{"action":"stash"}`, "Saved")
	f.changed("[s]")
	f.workIn("project")
	f.expect(addAll, "## main\nA  .gitignore\nM  a")
}

func TestASwitchKeepsIgnoredFiles(t *testing.T) {
	f := start(t, "git switch -qc b; echo theirs >.env; git add .env; git commit -qm env; git switch -q main; echo .env >.gitignore; echo mine >.env")
	f.expect(`{"action":"switch","branch":"b"}`, "error: would be overwritten")
	f.sh("grep -q mine .env")
}
