package binary

import (
	"bytes"
	"cmp"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// madeUp gives text that looks like a key, so that no scanner finds one in this file.
func madeUp(seed string, n int) string {
	var text string
	for sum := sha512.Sum512([]byte(seed)); len(text) < n; sum = sha512.Sum512(sum[:]) {
		text += strings.NewReplacer("-", "", "_", "").Replace(base64.RawURLEncoding.EncodeToString(sum[:]))
	}
	return text[:n]
}

func privateKey(seed string) (text string, lines []string) {
	for i := range 6 {
		lines = append(lines, madeUp(fmt.Sprint(seed, i), 64))
	}
	return "-----BEGIN PRIVATE" + " KEY-----\n" + strings.Join(lines, "\n") + "\n-----END PRIVATE" + " KEY-----\n", lines
}

const dotenv = "PORT=3000\nNODE_ENV=development\nDB_PASSWORD=hunter2\nDATABASE_URL=postgres://app:tr0ub4dor@localhost/shop\nSESSION_SECRET='a&b \"c\"/d9'\n"

// maskedProject is a workspace with secrets, and a person who runs the agent in it.
type maskedProject struct {
	*home
	sandbox string
}

func newMaskedProject(t *testing.T, sandbox string) *maskedProject {
	p := &maskedProject{newHome(t), sandbox}
	p.cwd = t.TempDir()
	p.env = append(p.env, "PATH="+os.Getenv("PATH"), "HOME="+t.TempDir(), "GLASSBOX_LOG_LEVEL=warn")
	p.write(".env", dotenv)
	p.write(".gitignore", ".env\n")
	return p
}

func maskedInBothSandboxes(t *testing.T, test func(*testing.T, *maskedProject)) {
	t.Parallel()
	for _, sandbox := range []string{"bwrap", "landlock"} {
		t.Run(sandbox, func(t *testing.T) { test(t, newMaskedProject(t, sandbox)) })
	}
}

func (p *maskedProject) write(name, text string) {
	rig.Must(p.t, os.MkdirAll(filepath.Dir(filepath.Join(p.cwd, name)), 0o755))
	rig.Must(p.t, os.WriteFile(filepath.Join(p.cwd, name), []byte(text), 0o600))
}

func (p *maskedProject) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(p.cwd, name))
	return string(data)
}

func (h *home) output(args ...string) (stdout, stderr string) {
	var out, log bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = h.env, h.cwd, &out, &log
	_ = cmd.Run() // what it printed is judged
	return out.String(), log.String()
}

// use is a call of a tool, with its arguments' names and values.
func useTool(name string, args ...any) double.Call {
	fields := map[string]any{}
	for i := 0; i < len(args); i += 2 {
		fields[fmt.Sprint(args[i])] = args[i+1]
	}
	data, _ := json.Marshal(fields)
	if !slices.Contains([]string{"outline", "read_job", "read_output", "git"}, name) && !strings.Contains(name, ".") {
		return double.Call{Name: name, Args: string(data)}
	}
	return double.Call{Name: "call_tool", Args: fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, data)}
}

func useShell(command string) double.Call { return useTool("bash", "command", command) }

// run has the model make the calls in one reply, and gives what it was told about each.
func (p *maskedProject) run(flags string, calls ...double.Call) (results []string) {
	p.t.Helper()
	p.double.Queue(double.Reply{Calls: calls})
	before := len(p.double.Requests())
	_, log := p.output(slices.Concat([]string{"run", "--sandbox", p.sandbox, "--permission-mode", "auto"}, strings.Fields(cmp.Or(flags, "--no-verify")), []string{"Work"})...)
	if len(p.double.Requests()) < before+2 {
		p.t.Fatalf("the run ended early:\n%s", log)
	}
	messages := messagesOf(p.double.Requests()[before+1])
	var last struct {
		Content []struct{ Type, Content string }
	}
	rig.Must(p.t, json.Unmarshal([]byte(messages[len(messages)-1]), &last))
	for _, block := range last.Content {
		if block.Type == "tool_result" {
			results = append(results, block.Content)
		}
	}
	return results
}

var placeholder = regexp.MustCompile(`\[secret:([\w.-]+):[0-9a-f]{8}\]`)

// expect matches each result with a pattern, in which «NAME» stands for a placeholder.
func (p *maskedProject) expect(results []string, patterns ...string) {
	p.t.Helper()
	if len(results) != len(patterns) {
		p.t.Fatalf("%d results: %q", len(results), results)
	}
	for i, result := range results {
		if result = placeholder.ReplaceAllString(result, "«$1»"); !regexp.MustCompile("(?s)" + patterns[i]).MatchString(result) {
			p.t.Errorf("result %d does not match %s:\n%.1500s", i+1, patterns[i], result)
		}
	}
}

// leaksNone looks in every request, and in the database.
func (p *maskedProject) leaksNone(values ...string) {
	p.t.Helper()
	places := map[string][]byte{}
	for i, seen := range p.double.Requests() {
		places[fmt.Sprint("request ", i+1)] = seen.Body
	}
	stored, _ := filepath.Glob(filepath.Join(p.dir, "glassbox.db*"))
	for _, name := range stored {
		places[name], _ = os.ReadFile(name)
	}
	if len(stored) == 0 {
		p.t.Fatal("there is no database to look in")
	}
	for place, data := range places {
		for _, value := range values {
			if at := bytes.Index(data, []byte(value)); at >= 0 {
				p.t.Errorf("%s holds %s: %q", place, value, data[max(0, at-100):at+len(value)])
			}
		}
	}
}

func TestTheFileToolsShowNoSecretEvenInPlanMode(t *testing.T) {
	p := newMaskedProject(t, "bwrap")
	key, keyLines := privateKey("file")
	inline, inlineLines := privateKey("log")
	token, own := "ghp_"+madeUp("token", 36), "own-"+madeUp("own", 12)
	p.env = append(p.env, "MISTRAL_API_KEY="+own)
	p.write("deploy/site.key", key)
	p.write(".env.example", "DB_PASSWORD=fill-me-in\n")
	p.write("big.log", strings.Repeat("a line of the log\n", 70_000)+inline)
	p.write("min.js", strings.Repeat("x ", 200)+"hunter2 "+strings.Repeat("y ", 145)+token)
	p.write("app.py", "def connect(token='"+token+"', key='"+own+"'):\n    pass\n")
	p.write("AGENTS.md", "Log in with hunter2.\n")
	p.write(".agents/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Deploys as tr0ub4dor\n---\nUse "+token+"\n")

	p.expect(p.run("--plan",
		useTool("read_file", "path", ".env"), useTool("read_file", "path", ".env.example"), useTool("read_file", "path", "deploy/site.key", "offset", 3, "limit", 1),
		useTool("read_file", "path", "big.log", "offset", 70_004, "limit", 1), useTool("read_file", "path", "min.js", "column", 404),
		useTool("grep_search", "pattern", ".", "path", "deploy"), useTool("grep_search", "pattern", "^.{64}$", "path", "big.log"), useTool("grep_search", "pattern", "=hu", "path", ".env"),
		useTool("grep_search", "pattern", " y", "path", "min.js"), useTool("outline", "path", "app.py"), useTool("load_skill", "name", "deploy"),
	),
		"^PORT=3000\nNODE_ENV=development\nDB_PASSWORD=«DB_PASSWORD»\nDATABASE_URL=postgres://app:«DATABASE_URL»@localhost/shop\nSESSION_SECRET='«SESSION_SECRET»'\n$",
		"fill-me-in", "^«site.key»\n", "^«private-key»\n", "y «api-key»$", "site.key:7:«site.key»", "No match", "No match", "«DB_PASSWORD»",
		"token='«api-key»', key='«MISTRAL_API_KEY»'", "Use «api-key»")
	if first := string(p.double.Requests()[0].Body); !strings.Contains(first, "Log in with [secret:DB_PASSWORD:") || !strings.Contains(first, "Deploys as [secret:DATABASE_URL:") {
		t.Errorf("the notes and the skills:\n%s", first)
	}
	p.leaksNone(slices.Concat(keyLines, inlineLines, []string{"hunter2", "ter2", "tr0ub4dor", "/d9", token[:12], own})...)
}

func TestCommandsGetTheRealFilesAndShowNoSecret(t *testing.T) {
	maskedInBothSandboxes(t, func(t *testing.T, p *maskedProject) {
		key, keyLines := privateKey("command")
		p.write("site.pem", key)
		p.write("fresh.rot13", "ARJ_GBXRA=whfg-jevggra\n")
		p.write("check.sh", ". ./.env; echo \"cannot log in with $DB_PASSWORD\"; exit 1\n")
		first := p.run("",
			useShell("cat .env"), useShell(". ./.env; echo ${#DB_PASSWORD} $DB_PASSWORD >&2"), useShell("tail -n 4 site.pem | head -n 2"), useShell("grep --color=always unt .env"),
			useShell(`. ./.env; python3 -c 'import json,sys,urllib.parse as u; s=sys.argv[1]; print(json.dumps(json.dumps(s)), u.quote_plus(s))' "$SESSION_SECRET"`),
			useShell("mkdir -p a/b; tr a-zA-Z n-za-mN-ZA-M <fresh.rot13 | tee a/b/.env.local"),
			// The output is cut, and then read on, in the middle of a value.
			useShell(`. ./.env; for i in $(seq 9000); do printf %s. $DB_PASSWORD; done | head -c 29003 | sed 's/hun$//'`), useTool("read_output", "id", "output-1", "offset", 28003),
			useTool("bash", "command", "grep ^DB_ .env | head -c 16; until [ -e go ]; do sleep 0.05; done; grep ^DB_ .env | tail -c 4", "background", true),
			useShell("touch go"), useTool("read_job", "id", "job-1", "wait_seconds", 60),
			useShell("cp .env old.txt; sed -i '/^DB_PASSWORD/s/2$/3/' .env; cat old.txt .env"),
		)
		p.expect(first, "PORT=3000.*=«DB_PASSWORD».*app:«DATABASE_URL»@localhost", "7 «DB_PASSWORD»", "\n«site.pem»\n«site.pem»$", "DB_PASSWORD=«DB_PASSWORD»$",
			`"\\"«SESSION_SECRET»\\"" «SESSION_SECRET»`, "NEW_TOKEN=«NEW_TOKEN»", `^Exit code 0\.\n(«DB_PASSWORD»|\.)+\n\[`, `^(«DB_PASSWORD»|\.)+\n\[end\]`,
			"job-1 is running", "", "«DB_PASSWORD»$", "=«DB_PASSWORD».*=«DB_PASSWORD»")

		// A later run knows the value that has left its file, by the same placeholder. A check's output and a sub-agent are masked too.
		later := p.run("--continue --verify=./check.sh --max-steps 3", useTool("read_file", "path", "old.txt"), useShell("chmod +x check.sh"))
		if !strings.Contains(first[0], strings.TrimSpace(later[0])) {
			t.Errorf("at first:\n%s\nand later:\n%s", first[0], later[0])
		}
		if last := string(p.double.Last().Body); !strings.Contains(last, "cannot log in with [secret:DB_PASSWORD:") {
			t.Errorf("the check's output is not in %.2000s", last[max(0, len(last)-2000):])
		}

		server := p.serve()
		if changes := getAs(t, server, "/api/sessions/"+p.lastSession()+"/changes", rig.Bearer(server.token)); !strings.Contains(changes, "+DB_PASSWORD=[secret:DB_PASSWORD:") || strings.Contains(changes, "hunter") {
			t.Errorf("Changes: %s", changes)
		}
		_, attached := askAs(t, server, "POST", "/api/sessions/"+p.lastSession()+"/documents?name=.env", rig.Bearer(server.token), "SMTP_PASS=from-elsewhere-7") //nolint:bodyclose // askAs has
		rig.Holds(t, attached, "SMTP_PASS=[secret:SMTP_PASS:", true)
		p.leaksNone(append(keyLines, "hunt", "ter2", "ter3", "tr0ub4dor", "just-written", "%2Fd9")...)
	})
}

func TestALongDiffIsNotCutInsideASecret(t *testing.T) {
	p := newMaskedProject(t, "bwrap")
	var calls []double.Call
	// With one of these three starts, a cut at any byte leaves over half of the value.
	for i, start := range []string{"", "...", "......"} {
		calls = append(calls, useShell(fmt.Sprintf(`. ./.env; { echo %s; yes $DB_PASSWORD | head -n 9000; } >%d.log`, start, i)))
	}
	p.expect(p.run("", calls...), "Exit code 0", "Exit code 0", "Exit code 0")
	if export, _ := p.output("export", p.lastSession()); strings.Count(export, "The diff is cut") != 3 {
		t.Error("the diffs were not cut")
	}
	p.leaksNone("hunt")
}

func TestAnEditKeepsTheRealValuesAndAPlaceholderGoesNowhere(t *testing.T) {
	p := newMaskedProject(t, "bwrap")
	seen := p.run("", useTool("read_file", "path", ".env"))[0]
	password := placeholder.FindString(seen)
	const copied, handed = "stands for a secret, and can only stay in the file", "Not run.*only stands for a secret"
	p.expect(p.run("--continue --no-verify",
		useTool("edit_file", "path", ".env", "old_text", "DB_PASSWORD="+password, "new_text", "# Ask Ann\nDB_PASSWORD="+password),
		useTool("write_file", "path", ".env", "content", strings.Replace(seen, "3000", "4000", 1)+"DEBUG=true\n"),
		useTool("edit_file", "path", ".env", "old_text", "DB_PASWORD=x", "new_text", "y"),
		useTool("edit_file", "path", ".env", "old_text", "DEBUG=true", "new_text", "SHOWN="+password),
		useTool("write_file", "path", "config.py", "content", "password = '"+password+"'\n"),
		useShell("echo '"+password+"' > config.py"), useTool("git", "action", "commit", "message", password),
	), "Edited .env at line 3", "Replaced .env", "not in the file", copied, copied, handed, handed)
	if got, want := p.read(".env"), strings.Replace(dotenv, "3000", "4000", 1)+"DEBUG=true\n"; got != want || p.read("config.py") != "" {
		t.Errorf(".env:\n%s\nconfig.py:\n%s", got, p.read("config.py"))
	}

	// The question about an edit shows its diff. Nobody is there to answer it.
	p.double.Queue(double.Reply{Calls: []double.Call{useTool("edit_file", "path", ".env", "old_text", "4000", "new_text", "5000")}})
	p.output("run", "--continue", "--no-verify", "--permission-mode", "ask_all", "Again")
	export, _ := p.output("export", p.lastSession())
	if !regexp.MustCompile(`"tool.asked".*\+PORT=5000\\n NODE_ENV=development\\n DB_PASSWORD=\[secret:`).MatchString(export) {
		t.Errorf("no such question in %s", export)
	}
	if hash := regexp.MustCompile(`"(hash|before|after)":"\w{16}`).FindString(export); hash != "" {
		t.Errorf("the export has a hash by which a guess could be tested: %s", hash)
	}
	p.leaksNone("hunter2", "tr0ub4dor")
}

func TestSubagentsGitAndServersShowNoSecret(t *testing.T) {
	p := newMaskedProject(t, "bwrap")
	p.write("server.js", `require("readline").createInterface({input: process.stdin}).on("line", line => {
  const {id, method, params} = JSON.parse(line), text = "x".repeat(15000) + " hunter2".repeat(5000);
  const result = {initialize: {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: "a", version: "1"}},
    "tools/list": {tools: [{name: "get", inputSchema: {type: "object"}}]}, "tools/call": {content: [{type: "text", text}]}}[method];
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, ...result ? {result} : {error: {code: -32601, message: "no"}}}));
})`)
	script := filepath.Join(t.TempDir(), "server.js")
	rig.Must(t, os.Rename(filepath.Join(p.cwd, "server.js"), script))
	rig.Must(t, os.WriteFile(filepath.Join(p.dir, "config.toml"), fmt.Appendf(nil, "[mcp.vault]\ncommand = \"node\"\nargs = [%q]\n", script), 0o600))
	git := exec.Command("sh", "-c", "git init -q -b hunter2 && git config user.name Ann && git config user.email ann@example.com && git add .")
	git.Dir, git.Env = p.cwd, p.env
	rig.Must(t, git.Run())
	p.expect(p.run("", useTool("vault.get"), double.Call{Name: "call_tool", Args: `{"name":"read_result","arguments":{"id":1,"offset":39004}}`}, useTool("git", "action", "commit", "message", "Begin")),
		"x( «DB_PASSWORD»)* ?\n", "^«DB_PASSWORD» ", "## «DB_PASSWORD»")

	p.double.Respond(func(seen double.Seen) double.Reply {
		switch body := string(seen.Body); {
		case !strings.Contains(body, "spawn_agent") && !strings.Contains(body, "PORT="):
			return double.Reply{Calls: []double.Call{useTool("read_file", "path", ".env")}}
		case !strings.Contains(body, "spawn_agent") || strings.Contains(body, "It has been read."):
			return double.Reply{Text: "It has been read."}
		case subagentID.MatchString(body):
			return double.Reply{Calls: []double.Call{useTool("check_agent", "id", subagentID.FindStringSubmatch(body)[1])}}
		}
		return double.Reply{Calls: []double.Call{useTool("spawn_agent", "role", "file_analyst", "task", "Look")}}
	})
	p.output("run", "--no-verify", "Delegate")
	if !slices.ContainsFunc(p.double.Requests(), func(seen double.Seen) bool {
		return !bytes.Contains(seen.Body, []byte("spawn_agent")) && bytes.Contains(seen.Body, []byte("DB_PASSWORD=[secret:"))
	}) {
		t.Error("the sub-agent read nothing")
	}
	p.leaksNone("hunt", "ter2")
}

func TestPipedInputIsMaskedAndTypedWordsAreNot(t *testing.T) {
	p := newMaskedProject(t, "bwrap")
	p.home.run("run Is tr0ub4dor safe", "--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-DB_PASSWORD=from-last-year\n+DB_PASSWORD=hunter2\n", 0)
	if sent := placeholder.ReplaceAllString(string(p.double.Last().Body), "«$1»"); !regexp.MustCompile(`Is tr0ub4dor safe.*-DB_PASSWORD=«DB_PASSWORD».*\+DB_PASSWORD=«DB_PASSWORD»`).MatchString(sent) {
		t.Error(sent)
	}
}

func TestThePersonLetsOneValueThrough(t *testing.T) {
	p := newMaskedProject(t, "bwrap")
	read := useTool("read_file", "path", ".env")
	p.expect(p.run("--reveal DB_PASSWORD", read), "DB_PASSWORD=hunter2\n.*app:«DATABASE_URL»@")
	p.expect(p.run("--continue", read), "DB_PASSWORD=«DB_PASSWORD»")
	if _, log := p.output("run", "--reveal", "DB_PASWORD", "Hello"); !strings.Contains(log, "No secret named DB_PASWORD") {
		t.Errorf("a slip went unremarked: %s", log)
	}

	p.double.Queue(double.Reply{Calls: []double.Call{read}}, double.Reply{Text: "I have seen it."})
	terminal := p.screen("code")
	terminal.idle()
	terminal.enter("/reveal NOTHING", "No secret named NOTHING")
	terminal.enter("/reveal SESSION_SECRET", "let the secret SESSION_SECRET through")
	terminal.enter("Look", "I have seen it.")
	if last := string(p.double.Last().Body); !strings.Contains(last, "/d9'") || strings.Contains(last, "hunter2") {
		t.Errorf("after /reveal: %s", last)
	}
	terminal.press("/exit" + enter)
	terminal.ends(0)

	c := p.serve().session(p.lastSession())
	c.Refuse("not_found", coder.Reveal{Name: "NOTHING"})
	c.Do(coder.Reveal{Name: "DATABASE_URL"})
	p.double.Queue(double.Reply{Calls: []double.Call{read}})
	c.Say("Look again")
	c.Step()
	c.WaitFor(func(s wire.State) bool { return !s.Running && s.Totals.ToolCalls > 1 })
	if last := string(p.double.Last().Body); !strings.Contains(last, "app:tr0ub4dor@") || strings.Contains(last, "hunter2") {
		t.Errorf("after agent:reveal: %s", last)
	}
}

func TestInTheHomeFolderWhatCommandsCannotSeeNoToolCan(t *testing.T) {
	maskedInBothSandboxes(t, func(t *testing.T, p *maskedProject) {
		p.env = append(p.env, "HOME="+p.cwd)
		p.write(".ssh/id_ed25519", "in the ssh folder")
		p.write(".netrc", "in the netrc file")
		p.write("notes/todo.txt", "in the notes")
		rig.Must(t, os.Symlink(".ssh", filepath.Join(p.cwd, "keys")))
		const hidden = "hidden from all tools"
		p.expect(p.run("",
			useTool("read_file", "path", ".ssh/id_ed25519"), useTool("read_file", "path", "keys/id_ed25519"), useTool("read_file", "path", ".netrc"),
			useTool("write_file", "path", ".ssh/authorized_keys", "content", "x"), useTool("write_file", "path", ".aws/config", "content", "x"),
			useTool("grep_search", "pattern", "in the"), useTool("list_dir", "path", ".ssh"), useShell("cat .ssh/id_ed25519 .netrc notes/todo.txt; echo more >>notes/todo.txt"),
		), hidden, hidden, hidden, hidden, hidden, "^notes/todo.txt:1:in the notes\n?$", hidden, "in the notes")
		if p.read(".ssh/authorized_keys")+p.read(".aws/config") != "" {
			t.Error("a hidden file was written")
		}
		p.leaksNone("in the ssh folder", "in the netrc file")

		recorded := func(text string) bool {
			return slices.ContainsFunc(p.filesHolding(text), func(name string) bool { return strings.Contains(name, "checkpoints") })
		}
		if !recorded("in the notes") || recorded("in the ssh folder") || recorded("in the netrc file") {
			t.Errorf("the notes are in %v, and hidden files in %v", p.filesHolding("in the notes"), p.filesHolding("in the ssh folder"))
		}
	})
}
