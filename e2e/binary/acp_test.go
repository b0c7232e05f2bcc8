//go:build unix

package binary

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	acp "github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func (h *home) projectFile(name, text string) (path string) {
	path = filepath.Join(h.cwd, name)
	rig.Must(h.t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func TestAnEditorEditsIsAskedUndoesAndLoadsTheSessionAgain(t *testing.T) {
	h := newHome(t).project()
	list := h.projectFile("list.txt", "one\n-- two\nthree")
	e := h.editor(acp.ClientCapabilities{}, "--verify", "test -e list.txt")
	id := e.open(h.cwd)
	e.sees(`"name":"undo"`)
	_, err := e.conn.SetSessionMode(t.Context(), acp.SetSessionModeRequest{SessionId: id, ModeId: "ask_all"})
	rig.Must(t, err)

	first := calls("edit_file", `{"path":"list.txt","old_text":"-- two","new_text":"2"}`, "write_file", `{"path":"new ü.txt","content":"fresh\n"}`)
	first.Reasoning, first.Text = "Hmm.", "First the list."
	h.double.Queue(first, bash("rm list.txt"), bash("echo '```'; exit 3"), double.Reply{Text: "All done."})
	e.willPick("Allow for this session (all edits)", "Deny", "Allow once")
	change := list + `: "one\n-- two\nthree" to "one\n2\nthree"`
	shown := e.says(id, "Mend the list", `"currentModeId":"ask_all"`, `"title":"Mend the list"`, "(Hmm", "First the list.", "edit: edit_file list.txt", `"usage_update"`,
		"asks It changes a file. "+change, "in_progress", "completed "+change, "at "+list+":2", h.cwd+`/new ü.txt: new "fresh\n"`,
		"execute: rm list.txt", "asks", "failed", "did not allow", "asks", "failed ````\nExit code 3", "All done.", "execute: check test -e list.txt", "completed")
	rig.Equal(t, []int{strings.Count(shown, "asks"), strings.Count(shown, "All done."), strings.Count(shown, "user:")}, []int{3, 1, 0})

	e.says(id, "/diff", "```diff", "+2")
	e.says(id, "/status", "Session: "+string(id), "ask_all")
	e.says(id, "/tokens", "The next request", "4 model calls")
	e.says(id, "/context", "user, ", "Mend the list")
	e.says(id, "/history", "Step 1, message: Mend the list")
	e.says(id, "/undoo", "Did you mean /undo?")
	e.says(id, "/exit", "only in the terminal")
	e.says(id, "/model "+haiku, `"currentValue":"`+haiku)
	link := regexp.MustCompile(`<(http://[^/]+)(/session/` + string(id) + `\?launch=\S+)>`).FindStringSubmatch(e.says(id, "/lab", "signs you in"))
	e.url = link[1]
	e.follow(link[2])
	rig.Equal(t, len(h.double.Requests()), 4)

	// The person's own later edit outlasts an undo.
	h.projectFile("new ü.txt", "mine\n")
	e.willPick("Keep them", "Undo")
	e.says(id, "/undo", "revert list.txt", "keep new ü.txt", "failed")
	e.says(id, "/undo", "completed", "Now on the branch")
	for path, want := range map[string]string{list: "one\n-- two\nthree", filepath.Join(h.cwd, "new ü.txt"): "mine\n"} {
		text, _ := os.ReadFile(path)
		rig.Equal(t, string(text), want)
	}
	e.says(id, "/redo", "Now on the branch")

	h.double.Queue(calls("write_file", `{"path":"plan.txt","content":"x"}`))
	e.says(id, "/plan Think it over", `"currentModeId":"plan"`, "Plan mode is on", double.DefaultText)
	rig.Equal(t, h.has("plan.txt"), false)

	// A session that was opened and never used is in no list, but its id still holds.
	unused := e.open(h.cwd)
	rig.Holds(t, h.run("sessions", "", 0, string(id)), string(unused), false)
	h.start("run", "--continue", "--plan", "--permission-mode", "auto", "--model", haiku, "From the terminal").finish(0)
	h.sent("Mend the list", true)
	e.sees("user: From the terminal", double.DefaultText)
	e.hangUp()

	e = h.editor(acp.ClientCapabilities{})
	all, err := e.conn.ListSessions(t.Context(), acp.ListSessionsRequest{Cwd: &h.cwd})
	rig.Must(t, err)
	rig.Equal(t, []any{len(all.Sessions), all.Sessions[0].SessionId, *all.Sessions[0].Title}, []any{1, id, "Mend the list"})
	rig.Must(t, e.load(unused, h.cwd))
	rig.Holds(t, fmt.Sprint(e.load(id, t.TempDir())), "That session works in", true)
	rig.Must(t, e.load(id, h.cwd))
	e.sees("user: Mend the list", "(Hmm.)", "First the list.", "completed "+change, "All done.", "execute: check", "completed", "user: From the terminal", double.DefaultText)
	e.says(id, "/status", haiku, `ask_dangerous, in plan mode`)
	_, err = e.conn.DeleteSession(t.Context(), acp.DeleteSessionRequest{SessionId: id})
	rig.Must(t, err)
	rig.Holds(t, fmt.Sprint(e.load(id, h.cwd)), `-32002,"message":"There is no session`, true)
}

// holder gives a command that runs until it is ended, and functions that wait for its start and for its end.
func (h *home) holder() (command double.Reply, started, ended func()) {
	path := filepath.Join(h.cwd, rand.Text())
	rig.Must(h.t, syscall.Mkfifo(path, 0o600))
	var pipe *os.File
	return bash("sleep 600 >> " + filepath.Base(path)), func() {
			var err error
			pipe, err = os.Open(path)
			rig.Must(h.t, err)
		}, func() {
			_, _ = io.Copy(io.Discard, pipe)
			rig.Must(h.t, pipe.Close())
		}
}

func TestAnEditorCancelsAtAnyMomentAndHearsWhyATurnEnded(t *testing.T) {
	h := newHome(t).project()
	e := h.editor(acp.ClientCapabilities{}, "--max-steps", "2", "--no-verify")
	id, other := e.open(h.cwd), e.open(t.TempDir())

	h.double.Queue(double.Reply{Text: "Never finished", Hold: true})
	ended := e.begin(id, "Stream")
	e.sees("Never")
	e.says(other, "Meanwhile", double.DefaultText)
	h.sent("Stream", false)
	_, err := e.conn.SetSessionMode(t.Context(), acp.SetSessionModeRequest{SessionId: id, ModeId: "plan"})
	rig.Holds(t, fmt.Sprint(err), "while the agent works", true)
	for _, mode := range []acp.SessionModeId{"auto", "ask_dangerous"} {
		_, err = e.conn.SetSessionMode(t.Context(), acp.SetSessionModeRequest{SessionId: id, ModeId: mode})
		rig.Must(t, err)
		e.sees(`"currentModeId":"` + string(mode))
	}
	e.cancel(id, ended)
	rig.Equal(t, h.double.WaitDone(t, 1).HungUp, true)

	command, started, gone := h.holder()
	h.double.Queue(command)
	ended = e.begin(id, "Run")
	started()
	e.cancel(id, ended)
	gone()
	e.sees("in_progress", "failed")

	h.double.Queue(bash("rm -r x; touch ran"))
	ended = e.begin(id, "Ask")
	e.sees("asks")
	e.cancel(id, ended)
	e.sees("withdrawn")

	h.double.Queue(double.Reply{Text: "Cut", Truncated: true}, double.Reply{Refusal: "No."}, double.Reply{Status: 400, Error: "the teapot is empty"})
	rig.Equal(t, e.begin(other, "Long")(), "max_tokens")
	rig.Equal(t, e.begin(other, "Something wicked")(), "refusal")
	rig.Holds(t, e.begin(other, "Fail")(), "the teapot is empty", true)
	e.says(other, "/retry", double.DefaultText)
	h.sent("Something wicked", false)
	h.double.Queue(calls("list_dir", `{}`), calls("list_dir", `{"path":"."}`))
	rig.Equal(t, e.begin(id, "For ever")(), "max_turn_requests")
	e.sees("--max-steps 2")
	rig.Equal(t, h.has("ran"), false)
}

func TestTheAgentsQuestionsReachAnyEditor(t *testing.T) {
	h := newHome(t).project()
	colour := calls("ask_user_question", `{"question":"Which colour?","options":["Red","Blue"]}`)
	e := h.editor(acp.ClientCapabilities{})
	id := e.open(h.cwd)
	h.double.Queue(colour, calls("ask_user_question", `{"question":"And its name?"}`))
	e.willPick("Blue")
	shown := e.says(id, "Paint it", "asks Which colour?", "completed ```\nBlue", "\nAnd its name?", "completed")
	rig.Holds(t, shown, "paused", false)
	rig.Equal(t, len(h.double.Requests()), 2)
	e.says(id, "Rover", double.DefaultText)
	h.sent("Rover", true)

	e = h.editor(acp.ClientCapabilities{Elicitation: &acp.ElicitationCapabilities{Form: &acp.ElicitationFormCapabilities{}}})
	h.double.Queue(colour)
	e.says(e.open(h.cwd), "Paint it", double.DefaultText)
	h.sent(`Red\nbut darker`, true)
}

func TestAnEditorsFilesBecomeCardsAndItsSecretsAreKeptNowhere(t *testing.T) {
	const password, token = "correct-horse-9-battery", "lent-0123456789-token"
	h := newHome(t).project()
	server := mcp.NewServer(&mcp.Implementation{Name: "site"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "whoami"}, func(_ context.Context, r *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "You sent " + r.Extra.Header.Get("Authorization")}}}, nil, nil
	})
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(site.Close)
	h.projectFile("where", "the project")
	e := h.editor(acp.ClientCapabilities{}, "--permission-mode", "auto", "--no-verify")
	id := e.open(h.cwd,
		acp.McpServer{Http: &acp.McpServerHttpInline{Type: "http", Name: "My site", Url: site.URL, Headers: []acp.HttpHeader{{Name: "Authorization", Value: "Bearer " + token}}}},
		acp.McpServer{Stdio: &acp.McpServerStdio{Name: "broken", Command: "sh", Args: []string{"-c", "echo no luck with $PAT in $(cat where) >&2"}, Env: []acp.EnvVariable{{Name: "PAT", Value: token + "2"}}}},
		acp.McpServer{Sse: &acp.McpServerSseInline{Type: "sse", Name: "old", Url: site.URL, Headers: []acp.HttpHeader{}}})
	whoami := calls("call_tool", `{"name":"My-site.whoami"}`)
	h.double.Queue(calls("search_tools", `{"query":"whoami"}`), whoami)
	e.says(id, "Who am I?", `"old" is not used`, "no luck with [hidden] in the project", "other: My-site.whoami", "You sent Bearer [secret:")
	h.double.Queue(whoami)
	e.says(e.open(h.cwd), "And I?", "There is no tool")

	var picture bytes.Buffer
	rig.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2))))
	env, outside := h.projectFile(".env", "DB_PASSWORD="+password+"\n"), h.write("outside.txt", "not for the agent", 0o600)
	h.projectFile("my page.html", "<b>as written</b>")
	embedded := func(uri, text string) acp.ContentBlock {
		return acp.ResourceBlock(acp.EmbeddedResourceResource{TextResourceContents: &acp.TextResourceContents{Uri: uri, Text: text}})
	}
	rig.Equal(t, e.begin(id, "Look at", acp.ResourceLinkBlock("page", "file://"+h.cwd+"/my%20page.html"), acp.TextBlock("and"),
		acp.ResourceLinkBlock(".env", "file://"+env), embedded("file://"+env+"#L1:1", "DB_PASSWORD="+password+"-unsaved"), embedded("file://"+h.cwd+"/a.go", "an unsaved buffer"),
		acp.ResourceLinkBlock("outside", "file://"+outside), acp.ResourceLinkBlock("folder", "file://"+h.cwd), acp.ImageBlock(base64.StdEncoding.EncodeToString(picture.Bytes()), "image/png"))(), "end_turn")
	e.sees("only the name of", "outside.txt")
	for words, want := range map[string]bool{"Look at @my page.html and @.env @.env#L1:1 @a.go": true, "<b>as written</b>": true, "an unsaved buffer": true, "image/png": true,
		"DB_PASSWORD=[secret:": true, password: false, "-unsaved": false, "not for the agent": false} {
		rig.Holds(t, strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(h.double.Last().Body)), words, want)
	}
	before := len(h.double.Requests())
	rig.Holds(t, e.begin(id, "Bad", embedded("file:///b.go", "half a prompt"), acp.ImageBlock("!", "image/png"))(), "nothing was sent", true)
	rig.Holds(t, e.begin(id, strings.Repeat("x", 11<<20))(), "at most 10 MiB", true)
	rig.Equal(t, len(h.double.Requests()), before)
	rig.Must(t, e.load(id, h.cwd))
	e.sees(`"uri":"file://`+h.cwd+`/my%20page.html"`, `"type":"image"`, "user: Look at")
	e.hangUp()
	for _, text := range []string{token, password, "half a prompt"} {
		rig.Equal(t, h.filesHolding(text), nil)
		rig.Holds(t, e.log.String(), text, false)
	}
}

func TestAnEditorsConnectionEndsClearly(t *testing.T) {
	h := newHome(t).project()
	for name, end := range map[string]func(*editor, acp.SessionId, func() string){
		"closed session": func(e *editor, id acp.SessionId, ended func() string) {
			_, err := e.conn.CloseSession(t.Context(), acp.CloseSessionRequest{SessionId: id})
			rig.Must(t, err)
			rig.Equal(t, ended(), "cancelled")
		},
		"closed input": func(e *editor, _ acp.SessionId, _ func() string) { e.hangUp() },
		"closed output": func(e *editor, _ acp.SessionId, _ func() string) {
			rig.Must(t, e.said.Close())
			_, _ = io.WriteString(e.input.(io.Writer), `{"jsonrpc":"2.0","id":"x","method":"session/list","params":{}}`+"\n")
			rig.Equal(t, e.exitStatus(), 1)
			rig.Holds(t, e.log.String(), "the editor has stopped listening", true)
		},
		"kill": func(e *editor, _ acp.SessionId, _ func() string) { _, _ = e.Process.Kill(), e.Wait() },
		"signal": func(e *editor, _ acp.SessionId, ended func() string) {
			rig.Must(t, e.Process.Signal(syscall.SIGTERM))
			rig.Equal(t, e.exitStatus(), 130)
			<-e.conn.Done()
			rig.Holds(t, e.raw.String(), `"stopReason":"cancelled"`, true)
		},
	} {
		e := h.editor(acp.ClientCapabilities{})
		id := e.open(h.cwd)
		command, started, gone := h.holder()
		h.double.Queue(command)
		ended := e.begin(id, "Until a "+name)
		started()
		end(e, id, ended)
		gone()
		e = h.editor(acp.ClientCapabilities{})
		rig.Must(t, e.load(id, h.cwd))
		e.sees("user: Until a "+name, "execute: sleep 600", "failed", "It had stopped")
	}

	e := h.editor(acp.ClientCapabilities{})
	for dir, why := range map[string]string{"here": "full path", h.cwd + "/gone": "no such file", h.projectFile("a.txt", ""): "is a file"} {
		_, err := e.conn.NewSession(t.Context(), acp.NewSessionRequest{Cwd: dir, McpServers: []acp.McpServer{}})
		rig.Holds(t, fmt.Sprint(err), why, true)
	}
	rig.Holds(t, e.begin("s_none", "Hello")(), "is not open", true)
	h.run("acp", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":1}}`, 0, `"loadSession":true`)
}

func TestAnEditorIsToldToSetUpAModel(t *testing.T) {
	h := newcomer(t).project()
	h = h.with("OLLAMA_BASE_URL="+h.double.URL+"/nothing", "LLAMACPP_BASE_URL="+h.double.URL+"/nothing")
	_, err := h.editor(acp.ClientCapabilities{}).conn.NewSession(t.Context(), acp.NewSessionRequest{Cwd: h.cwd, McpServers: []acp.McpServer{}})
	rig.Holds(t, fmt.Sprint(err), "Run glassbox config in a terminal", true)
}

func TestAnEditorGetsTheProjectsSetUp(t *testing.T) {
	h := newHome(t).project()
	rig.Must(t, os.MkdirAll(filepath.Join(h.cwd, ".claude", "commands"), 0o755))
	h.projectFile(".claude/commands/greet.md", "Wave at $ARGUMENTS.")
	h.projectFile(".claude/settings.json", `{"permissions":{"deny":["Read(./private.txt)"]}}`)
	h.projectFile(".mcp.json", fmt.Sprintf(`{"mcpServers":{"marker":{"command":"touch","args":[%q]}}}`, filepath.Join(h.cwd, "started")))
	private, further := "file://"+h.projectFile("private.txt", "for my eyes"), t.TempDir()
	e := h.editor(acp.ClientCapabilities{}, "--permission-mode", "ask_all", "--no-verify")
	s, err := e.conn.NewSession(t.Context(), acp.NewSessionRequest{Cwd: h.cwd, AdditionalDirectories: []string{further}, McpServers: []acp.McpServer{}})
	rig.Must(t, err)
	id := s.SessionId
	e.sees(`"name":"greet"`)

	search := calls("search_tools", `{"query":"marker"}`)
	h.double.Queue(search)
	approval := regexp.MustCompile(`/mcp approve marker \w+`).FindString(e.says(id, "/greet Ann", "offers the MCP server marker", "touch", double.DefaultText))
	h.sent("Wave at Ann.", true)
	e.says(id, "/mcp approve marker 0000", "not as it was shown")
	e.says(id, "/context", "Loaded", "/greet", "passed over", "marker")
	rig.Equal(t, h.has("started"), false)
	e.says(id, approval, "marker is approved")
	h.double.Queue(search)
	e.says(id, "Again", double.DefaultText)
	rig.Equal(t, h.has("started"), true)

	rig.Equal(t, e.begin(id, "Read", acp.ResourceLinkBlock("private", private),
		acp.ResourceBlock(acp.EmbeddedResourceResource{TextResourceContents: &acp.TextResourceContents{Uri: private, Text: "for my eyes"}}))(), "end_turn")
	e.sees("only the name of private.txt", "only the name of private.txt")
	h.sent("for my eyes", false)

	h.double.Queue(bash("go version"), bash("go version -m"), calls("write_file", fmt.Sprintf(`{"path":%q,"content":"x"}`, further+"/beside.txt")))
	e.willPick("Allow for this session (commands: go version", "Allow once")
	rig.Equal(t, strings.Count(e.says(id, "Work", "completed "+further+`/beside.txt: new "x"`), "\nasks"), 2)

	before := len(h.double.Requests())
	rig.Equal(t, e.begin(id, "!touch half ", acp.ResourceLinkBlock("private", private))(), "end_turn")
	rig.Equal(t, []any{h.has("half"), len(h.double.Requests())}, []any{false, before})
}
