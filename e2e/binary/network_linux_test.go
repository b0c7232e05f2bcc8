package binary

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	acp "github.com/coder/acp-go-sdk"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func loopbackHost(t *testing.T, text string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, text) }))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestAnApprovedHostIsReachedAndAnotherIsNot(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		listed, asked, other := loopbackHost(m.t, "from-listed"), loopbackHost(m.t, "from-asked"), loopbackHost(m.t, "from-other")
		m.put("repo/.env", "GLASSBOX_NETWORK_HOSTS="+other, "repo/config.toml", "[agent]\nnetwork_hosts = ['"+other+"']\n", "repo/.npmrc", "registry=http://"+other)
		s := m.screen("code")
		s.enter("!curl -s "+asked, "Allow bash? It wants to reach "+asked)
		s.press("s" + enter)
		s.sees("from-asked")
		s.idle()
		s.press("\x04")
		s.ends(0)
		rig.Equal(m.t, len(m.double.Requests()), 0)

		m.double.Queue(calls("bash", fmt.Sprintf(`{"command":"curl -s %s %s %s","network":true}`, listed, asked, other)), double.Reply{Text: "Done."})
		p := m.start("run", "--continue", "--permission-mode", "auto", "--allow-host", "*,registries", "--allow-host", listed, "Fetch")
		_, log := p.finish(3)
		m.matches(lastWords(m.t, m.double.Last()), "--allow-host "+other+".*from-listed\nfrom-asked", "!from-other")
		m.matches(log, "It wants to reach "+other+".*--allow-host "+other+", or in the setting agent.network_hosts")
	})
}

func TestAnEditorRunsThePersonsCommandAndIsAskedForEachHost(t *testing.T) {
	h := newHome(t).project()
	yes, no := loopbackHost(t, "from-yes"), loopbackHost(t, "from-no")
	e := h.editor(acp.ClientCapabilities{})
	e.willPick("Allow once", "Deny")
	shown := e.says(e.open(h.cwd), "!curl -s "+yes+" "+no, "execute: curl", "asks It wants to reach "+yes, "asks It wants to reach "+no, "completed", "from-yes")
	rig.Holds(t, shown, "from-no", false)
	rig.Equal(t, len(h.double.Requests()), 0)
}

func TestThePersonsCommandShowsItsMaskedOutputWhileItRuns(t *testing.T) {
	const command = "!cat .env; echo $((6*7))-so-far >&2; sleep 600"
	h := newHome(t).project()
	h.projectFile(".env", "DB_PASSWORD=plum-4711-orchard\n")
	s := h.screen("code")
	s.enter(command, "42-so-far")
	s.sees("DB_PASSWORD=[secret:")

	e := h.editor(acp.ClientCapabilities{})
	id := e.open(h.cwd)
	ending := e.begin(id, command)
	e.sees("DB_PASSWORD=[secret:", "42-so-far")
	rig.Must(t, e.conn.Cancel(t.Context(), acp.CancelNotification{SessionId: id}))
	rig.Equal(t, ending(), "cancelled")
}
