package binary

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// machine is a person's computer: an installation, a home folder and one of Linux's sandboxes.
type machine struct {
	*home
	kind, person string
}

// onEachSandbox runs a test in ~/repo under each sandbox.
func onEachSandbox(t *testing.T, test func(m *machine)) {
	t.Parallel()
	for _, kind := range []string{"bwrap", "landlock"} {
		t.Run(kind, func(t *testing.T) {
			if abi, _ := ll.LandlockGetABIVersion(); kind == "landlock" && abi < 3 {
				t.Skip("this kernel lacks Landlock")
			}
			m := &machine{kind: kind, person: t.TempDir()}
			m.home = newHome(t).with("PATH="+os.Getenv("PATH"), "HOME="+m.person, "GLASSBOX_SANDBOX="+kind)
			for name, usual := range map[string]string{"PYENV_ROOT": ".pyenv", "RUSTUP_HOME": ".rustup"} {
				dir, set := os.LookupEnv(name)
				if !set {
					dir = filepath.Join(os.Getenv("HOME"), usual)
				}
				m.env = append(m.env, name+"="+dir)
			}
			m.put(".gitconfig", "[user]\nname = A\nemail = a@example.com\n[protocol \"file\"]\nallow = always\n")
			m.cd("repo")
			test(m)
		})
	}
}

// cd and put take paths from the home folder.
func (m *machine) cd(dir string) {
	m.cwd = filepath.Join(m.person, dir)
	rig.Must(m.t, os.MkdirAll(m.cwd, 0o755))
}

func (m *machine) put(namesAndTexts ...string) {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		name := filepath.Join(m.person, pair[0])
		rig.Must(m.t, os.MkdirAll(filepath.Dir(name), 0o755))
		rig.Must(m.t, os.WriteFile(name, []byte(pair[1]), 0o644))
	}
}

// byHand runs a script as the person would.
func (m *machine) byHand(script string) string {
	m.t.Helper()
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir, cmd.Env = m.cwd, m.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// act has the model give the replies in one run, and returns what it was told after each.
func (m *machine) act(flags string, replies ...double.Reply) (told []string) {
	m.t.Helper()
	first := len(m.double.Requests())
	m.double.Queue(replies...)
	m.start(append(strings.Fields("run "+flags), "Work")...).finish(0)
	for _, seen := range m.double.Requests()[first+1:] {
		told = append(told, lastWords(m.t, seen))
	}
	return told
}

// lastWords is the text of a request's last message.
func lastWords(t *testing.T, seen double.Seen) string {
	messages := messagesOf(seen)
	var message any
	rig.Must(t, json.Unmarshal([]byte(messages[len(messages)-1]), &message))
	return wordsOf(message)
}

func wordsOf(value any) (words string) {
	switch v := value.(type) {
	case string:
		return v + "\n"
	case []any:
		for _, part := range v {
			words += wordsOf(part)
		}
	case map[string]any:
		return wordsOf(v["content"]) + wordsOf(v["text"])
	}
	return words
}

// matches checks text against patterns, of which one that starts with "!" must not match.
func (m *machine) matches(text string, patterns ...string) {
	m.t.Helper()
	for _, pattern := range patterns {
		bare, negated := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile("(?s)"+bare).MatchString(text) == negated {
			m.t.Errorf("want %s in:\n%.5000s", pattern, text)
		}
	}
}

func readCall(name string) double.Reply { return calls("read_file", `{"path":"`+name+`"}`) }

func TestAFolderOfAMonorepoReadsAllOfItAndWritesOnlyItself(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		m.put("private.txt", "PRIVATE", "repo/.gitignore", "node_modules\nglassbox\n", "repo/glassbox/note", "PRIVATE",
			"repo/package.json", `{"workspaces":["packages/*"]}`, "repo/node_modules/two/index.js", "module.exports = 2",
			"repo/packages/api/api.js", "// the api\n", "repo/packages/web/n.js", "module.exports = 1\n",
			"repo/packages/web/package.json", `{"scripts":{"test":"node test.js"}}`,
			"repo/packages/web/test.js", `require("assert").equal(require("./n"), require("two"))`)
		m.byHand(`ln -s ../api packages/web/api; ln -s ~/private.txt packages/out; git init -q; git add .; git commit -qm "The first commit"`)
		m.env = append(m.env, "GLASSBOX_HOME="+filepath.Join(m.cwd, "glassbox"))
		m.cd("repo/packages/web")
		told := m.act("--permission-mode auto",
			calls("read_file", `{"path":"api/api.js"}`, "read_file", `{"path":"`+m.person+`/repo/node_modules/two/index.js"}`,
				"list_dir", `{"path":"../.."}`, "grep_search", `{"pattern":"the api|PRIVATE|exports","path":"../.."}`),
			calls("read_file", `{"path":"../../glassbox/note"}`, "read_file", `{"path":"../../../private.txt"}`, "read_file", `{"path":"../out"}`,
				"write_file", `{"path":"../api/new.js","content":"x"}`, "edit_file", `{"path":"api/api.js","old_text":"the","new_text":"x"}`),
			bash(`cat ../out ../../glassbox/note; echo x >../api/api.js; touch ../../new ../../node_modules/new ../../.git/hooks/pre-commit`),
			calls("edit_file", `{"path":"../web/n.js","old_text":"1","new_text":"2"}`),
			bash(`git status --short && git log --oneline && git diff`),
			calls("call_tool", `{"name":"git","arguments":{"action":"add","paths":["."]}}`, "call_tool", `{"name":"git","arguments":{"action":"commit","message":"Two"}}`))
		m.matches(told[0], `// the api.*exports = 2.*packages/.*\n\.\./api/api.js:1:// the api\nn.js:1:`, "!PRIVATE|glassbox")
		m.matches(told[1], "own folder.*outside the workspace.*outside the workspace.*can only be read.*can only be read", "!PRIVATE")
		m.matches(told[2], "Exit code 1", "!PRIVATE")
		m.matches(told[4], `Exit code 0.* M n.js.*The first commit.*\+module.exports = 2`)
		rig.Equal(m.t, m.byHand(`git status --short; git log --format=%s; ls ../../node_modules; ls ../../.git/hooks | grep -v sample || :`), "Two\nThe first commit\ntwo\n")

		first := m.double.Requests()[0].Body
		m.matches(string(first), `part of the repository \S+/repo, .*The project's check: npm test`)
		if m.t.Logf("the first request has %d bytes", len(first)); len(first) >= 7000 {
			m.t.Error("want under 7,000")
		}
	})
}

func TestGitWorksInAFolderOfAWorktreeOrASubmodule(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		m.put("repo/top.txt", "the top\n", "repo/web/a.txt", "a\n", "lib/src/a.txt", "a\n")
		m.byHand(`for dir in ~/lib ~/repo; do cd $dir; git init -q; git add .; git commit -qm First; done
			git worktree add -q ~/tree; git submodule add -q ~/lib deps/lib; echo PRIVATE >untracked.txt`)
		for dir, top := range map[string]string{"tree/web": "../top.txt", "repo/deps/lib": "../../top.txt", "repo/deps/lib/src": "../../../top.txt"} {
			m.cd(dir)
			told := m.act("", readCall(top), bash(`echo b >new.txt && git status --short . && git log --format=%s && cat `+top+` && rm new.txt`), bash("cat "+m.person+"/repo/untracked.txt"))
			m.matches(told[0], "the top")
			m.matches(told[1], `Exit code 0.*\?\? new.txt\nFirst\nthe top`)
			rig.Holds(m.t, told[2], "PRIVATE", dir != "tree/web")
		}
	})
}

func TestARepositoryThatIsNotTheProjectsStaysClosed(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		// Dotfiles in the home folder or its settings, a repository that ignores the workspace, and one that only surrounds another.
		m.put("ignoring/.gitignore", "project\n")
		m.byHand(`for dir in ~ ~/.config ~/ignoring ~/around ~/around/project; do git init -q $dir; done`)
		for _, top := range []string{".", ".config", "ignoring", "around"} {
			m.put(top+"/private.txt", "PRIVATE", top+"/AGENTS.md", "PRIVATE")
			m.cd(top + "/project")
			told := m.act("", readCall("../private.txt"), bash("cat ../private.txt"))
			m.matches(told[0]+told[1], "outside the workspace.*Exit code 1")
			m.matches(string(m.double.Last().Body), "!PRIVATE|part of the repository")
		}
	})
}

func TestNotesLoadFromTheTopDownAndNestedOnesOnce(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		m.put("repo/CLAUDE.md", "Rule of the top. @docs/style.md", "repo/docs/style.md", "Rule of style.", "repo/.gitignore", "built\n",
			"repo/packages/AGENTS.md", "Rule of packages.", "repo/packages/api/AGENTS.md", "Rule of the api.", "repo/packages/api/a.js", "a")
		for name, text := range map[string]string{
			"AGENTS.md": "Rule of the web.", "src/AGENTS.md": "Rule of src.", "src/CLAUDE.md": "UNWANTED", "src/ui/CLAUDE.md": "Rule of ui.", "src/ui/a.js": "a", "src/b.js": "b",
			"db/AGENTS.md": "Rule of db.", "node_modules/x/AGENTS.md": "UNWANTED", "node_modules/x/a.js": "a", "built/x/AGENTS.md": "UNWANTED", "built/x/a.js": "a",
		} {
			m.put("repo/packages/web/"+name, text)
		}
		m.byHand("git init -q")
		m.cd("repo/packages/web")
		told := m.act("", calls("read_file", `{"path":"src/ui/a.js"}`, "read_file", `{"path":"src/b.js"}`), readCall("src/b.js"), bash("touch db/new.sql"),
			readCall("../api/a.js"), readCall("node_modules/x/a.js"), readCall("built/x/a.js"))
		m.matches(string(m.double.Requests()[0].Body), "Rule of the top.*Rule of style.*Rule of packages.*Rule of the web", "!Rule of (src|ui|db|the api)")
		m.matches(told[0], "from src/AGENTS.md.*Rule of src.*Rule of ui")
		m.matches(told[2], "Rule of db")
		m.matches(told[3], "from ../api/AGENTS.md.*Rule of the api")

		m.put("repo/CLAUDE.md", "Another rule.")
		m.act("--continue", readCall("src/ui/a.js"))
		all := string(m.double.Last().Body)
		m.matches(all, `changed since you last saw them: \.\./\.\./CLAUDE.md\.`, "!UNWANTED")
		rig.Equal(m.t, strings.Count(all, "Rule of "), 8)

		// Long notes at the top do not crowd out the workspace's own.
		m.put("repo/CLAUDE.md", strings.Repeat("A long rule. ", 3000))
		m.act("")
		m.matches(string(m.double.Last().Body), "A long rule.*Cut here.*Rule of the web")
	})
}

func TestTheRepositorysSecretsAreMaskedFromAFolderOfItEvenAfterARename(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		const value = "k7Qw2xLp9ZrT4vBn"
		m.put("repo/.env", "DB_PASSWORD="+value+"\n", "repo/web/db/AGENTS.md", "Connect with "+value, "repo/web/db/a.sql", "a")
		m.byHand("git init -q")
		m.cd("repo/web")
		told := m.act("", readCall("../.env"), bash("cat ../.env"), readCall("db/a.sql"))
		m.matches(strings.Join(told, ""), "DB_PASSWORD=.*DB_PASSWORD=.*Connect with", "!"+value)
		m.byHand("rm ~/repo/.env; mv ~/repo ~/renamed")
		m.cd("renamed/web")
		m.matches(m.act("--continue", readCall("db/AGENTS.md"))[0], "Connect with", "!"+value)
	})
}
