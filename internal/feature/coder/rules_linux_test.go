package coder_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"glassbox/internal/base/config"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/rig"
)

func inEachSandbox(t *testing.T, l coder.Launch, test func(j *job, kind string)) {
	t.Parallel()
	for _, kind := range []string{"bwrap", "landlock"} {
		t.Run(kind, func(t *testing.T) {
			if abi, _ := ll.LandlockGetABIVersion(); kind == "landlock" && abi < 3 {
				t.Skip("this kernel lacks Landlock")
			}
			l := l
			l.Sandbox, l.NoVerify = kind, true
			test(start(t, l), kind)
		})
	}
}

// byHand is what the person does in the workspace.
func (j *job) byHand(script string) {
	j.t.Helper()
	cmd := exec.CommandContext(j.t.Context(), "sh", "-ec", `git() { command git -c user.name=Me -c user.email=me@example.com "$@"; }; `+script)
	cmd.Dir, cmd.Env = j.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		j.t.Fatalf("%v: %s", err, out)
	}
}

// result has the agent run a command, and gives what it is told.
func (j *job) result(command string) (text string) {
	j.t.Helper()
	j.task(bash(command))
	for _, c := range j.State.Messages {
		if c.Type == session.ToolResult {
			text = c.Content
		}
	}
	return text
}

func TestAFileThatMayNotBeReadIsEmptyInGitsHistory(t *testing.T) {
	inEachSandbox(t, coder.Launch{Permission: session.AskNothing, Denied: []string{"Read(./private/**)", "Read(gone.txt)"}}, func(j *job, _ string) {
		const everything = `git log -p --text --all; git archive HEAD | tar -xO; git cat-file --batch-all-objects --batch | grep -a DENIED; git diff --text; git -C inner log -p`
		j.byHand(`git init -q; echo first >open; git add .; git commit -qm One`)
		rig.Holds(j.t, j.result(`git log -p; git fsck`), "+first", true)

		j.byHand(`mkdir private; echo DENIED packed >private/a; echo DENIED deleted >gone.txt; git add .; git commit -qm Two; git rm -q gone.txt; git commit -qm Three; git gc -q
			echo /inner >.git/info/exclude; git init -q inner; cd inner; echo DENIED nested >gone.txt; echo inside >open; git add .; git commit -qm Inner; git rm -q gone.txt; git commit -qm Removed`)
		rig.Holds(j.t, j.result(everything), "+inside", true)

		j.byHand(`echo DENIED loose >private/b; echo second >open; git add .; git commit -qm Four; echo DENIED staged >private/b; git add .; echo third >open`)
		said := j.result(everything)
		for _, words := range []string{"+first", "+second", "+third", "Three", "private/b"} {
			rig.Holds(j.t, said, words, true)
		}
		rig.Equal(j.t, strings.TrimSpace(j.result(`git log -1 --format=%s; git status --short open`)), "Exit code 0.\nFour\n M open")
		for _, words := range []string{"DENIED packed", "DENIED deleted", "DENIED nested", "DENIED loose", "DENIED staged"} {
			rig.Holds(j.t, j.Double.Last().Body, words, false)
		}
		j.byHand(`git fsck; git show :private/b | grep staged`)
	})
}

func TestAFileThatMayNotBeEditedIsReadOnlyToCommands(t *testing.T) {
	inEachSandbox(t, coder.Launch{Permission: session.AskNothing, Denied: []string{"Edit(./conf/fixed.txt)", "Edit(./migrations/**)"}}, func(j *job, _ string) {
		j.byHand(`mkdir conf migrations src; echo mine | tee conf/fixed.txt conf/open.txt migrations/1.sql`)
		said := j.result(`cat conf/fixed.txt migrations/1.sql; exec 2>/dev/null; echo x >conf/fixed.txt; sed -i s/mine/x/ conf/fixed.txt; mv conf aside; rm migrations/1.sql
			echo x >migrations/2.sql; echo changed >conf/open.txt; echo new >src/a`)
		rig.Holds(j.t, said, "mine\nmine", true)
		rig.Equal(j.t, []string{j.file("conf/fixed.txt"), j.file("migrations/1.sql"), j.file("migrations/2.sql"), j.file("conf/open.txt"), j.file("src/a")},
			[]string{"mine\n", "mine\n", "missing", "changed\n", "new\n"})
	})
}

func TestNoCommandDiscardsABranchUnasked(t *testing.T) {
	inEachSandbox(t, coder.Launch{}, func(j *job, kind string) {
		j.byHand(`git init -q; git commit -qm One --allow-empty; git branch work`)
		run := j.begin(bash("git branch --list"), bash("git -C . branch -D work"))
		if kind == "landlock" {
			rig.Equal(j.t, j.question().Detail, "git -C . branch -D work")
			j.Do(engine.ToolAnswer{CallID: j.question().CardID, Approve: new(false)})
		}
		j.Await(run)
		j.byHand(`git rev-parse --verify work`)
	})
}

func TestTheModelIsToldOnlyOfRulesThatHold(t *testing.T) {
	j := start(t, coder.Launch{}, func(c *config.Config) {
		c.AgentHomes.Claude = t.TempDir()
		rig.Must(t, os.WriteFile(filepath.Join(c.AgentHomes.Claude, "settings.json"), []byte(`{"permissions":{"deny":["Raed(./a)","Read($HOME/b)","Read(~/c)"]}}`), 0o600))
	})
	j.task()
	rig.Holds(t, j.Double.Last().Body, `settings.json: Read(~/c)\n`, true)
}
