//go:build linux

package sandbox

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"glassbox/internal/agent/sandbox/gate"
)

// strict allows a list of hosts, and notes the others that are wanted.
type strict struct {
	approved []string
	mu       sync.Mutex
	asked    []string
}

func (s *strict) Approved() []string { return s.approved }

func (*strict) Failed(gate.Host, error) {}

func (s *strict) Ask(_ context.Context, r gate.Request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name := fmt.Sprint(r.Approval(), map[bool]string{true: " (registry)"}[r.Registry]); !slices.Contains(s.asked, name) {
		s.asked = append(s.asked, name)
	}
	return false
}

func (f *fixture) online(keeper *strict, script string) string {
	c := f.sh("exec 2>&1; " + script)
	c.Keeper, c.Approved, c.Online = keeper, keeper.approved, true
	_, output := f.run(c)
	return output
}

// site is a host on this computer's loopback, which counts the connections that it gets.
func (f *fixture) site(text string) (address string, connections *atomic.Int32) {
	connections = new(atomic.Int32)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, text) }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	f.Cleanup(server.Close)
	return server.Listener.Addr().String(), connections
}

func TestAnApprovedHostIsReachedAndAnotherIsNot(t *testing.T) {
	each(t, func(f *fixture) {
		yes, _ := f.site("approved")
		no, heard := f.site("SECRET")
		packets, err := net.ListenPacket("udp", no)
		f.must(err)
		defer packets.Close()
		keeper := &strict{approved: []string{yes}}
		if got := f.online(keeper, fmt.Sprintf(`curl -sS %s; curl -sSp %[1]s; curl -sS --noproxy '*' %[1]s`, yes)); got != strings.Repeat("approved\n", 3) {
			f.Errorf("the approved host gave %q", got)
		}
		got := f.online(keeper, fmt.Sprintf(`curl -sS %s; curl -sSp %[1]s; curl -sS --noproxy '*' %[1]s; curl -sS --noproxy '*' --tcp-fastopen %[1]s; echo sent >/dev/udp/%s`, no, strings.Replace(no, ":", "/", 1)))
		if heard.Load() != 0 || !strings.Contains(got, "not an approved host") || !slices.Equal(keeper.asked, []string{no}) {
			f.Errorf("the other host had %d connections, %q was asked for, and the command saw %q", heard.Load(), keeper.asked, got)
		}
		// Had the command's packet got through, it would be first in the queue.
		_, err = packets.WriteTo([]byte("ours"), packets.LocalAddr())
		f.must(err)
		packet := make([]byte, 10)
		if n, _, _ := packets.ReadFrom(packet); string(packet[:n]) != "ours" {
			f.Errorf("a packet got out: %q", packet[:n])
		}

		// The proxy's port opens no other address.
		said, stdout := io.Pipe()
		input, stdin := io.Pipe()
		c := f.sh(`echo ${http_proxy##*:}; read -r; (: </dev/tcp/127.0.0.2/${http_proxy##*:}) 2>/dev/null; echo $?`)
		c.Keeper, c.Stdin, c.Stdout = keeper, input, stdout
		go func() {
			_, err := f.open().Run(f.Context(), c)
			_ = stdout.CloseWithError(err)
		}()
		lines := bufio.NewScanner(said)
		lines.Scan()
		beside, err := net.Listen("tcp", "127.0.0.2:"+lines.Text())
		f.must(err)
		defer beside.Close()
		f.must(stdin.Close())
		if lines.Scan(); lines.Text() != "1" {
			f.Errorf("connecting beside the proxy gave %q", lines.Text())
		}
	})
}

// Every mirror here is refused, so its name is never even looked up.
func TestPackageManagersAskTheProxyForThePersonsMirrors(t *testing.T) {
	each(t, func(f *fixture) {
		f.useHostPrograms()
		f.write("~/.npmrc", "registry=https://npm.invalid/\n")
		f.write("~/.config/pip/pip.conf", "[global]\nindex-url = https://pip.invalid/simple\n")
		f.write("~/.cargo/config.toml", "[source.crates-io]\nreplace-with = 'ours'\n[source.ours]\nregistry = 'sparse+https://cargo.invalid/'\n")
		f.write("~/.m2/settings.xml", "<settings><servers><server><password>SECRET</password></server></servers>"+
			"<mirrors><mirror><id>ours</id><mirrorOf>*</mirrorOf><url>https://maven.invalid/</url></mirror></mirrors></settings>")
		f.write("Cargo.toml", "[package]\nname = 'a'\nversion = '0.1.0'\n[dependencies]\nb = '1'\n")
		f.write("src/lib.rs", "")
		f.policy.Environ = append(f.policy.Environ, "GOPROXY=https://go.invalid", "GOFLAGS=-mod=mod")
		keeper := &strict{}
		output := f.online(keeper, `npm view b --fetch-retries=0 & python3 -m pip download --retries 0 b & go list -m b.invalid/b@latest &
			CARGO_NET_RETRY=0 cargo fetch & mvn -q -B b:b:1:b & git ls-remote https://git.invalid/b & wait; cat ~/.m2/settings.xml`)
		slices.Sort(keeper.asked)
		want := "cargo.invalid (registry), git.invalid, go.invalid (registry), maven.invalid (registry), npm.invalid (registry), pip.invalid (registry)"
		if got := strings.Join(keeper.asked, ", "); got != want || strings.Contains(output, "SECRET") {
			f.Errorf("they asked for %s, and said:\n%s", got, output)
		}
	})
}

func TestAReadOnlyCommandChangesNothing(t *testing.T) {
	each(t, func(f *fixture) {
		f.write("../further/a", "a\n")
		f.policy.Further = []string{f.path("../further")}
		f.works(`git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm First; echo more >>README`)
		before, err := os.Stat(f.path("README"))
		f.must(err)
		address, heard := f.site("SECRET")
		c := f.sh(`git log --format=%s; git diff --stat | wc -l; echo kept | tee $TMPDIR/a ~/a; exec 2>/dev/null
			for try in 'echo x >README' 'touch new' 'rm README' 'mv README b' 'chmod 600 README' 'touch -d 2001-01-01 README' 'git commit -qam Second' \
				'git branch b' 'ln README $TMPDIR/b' 'echo x >../further/a' 'curl -s ` + address + `'; do bash -c "$try" && echo "$try"; done; true`)
		c.ReadOnly, c.Network = true, true
		_, output := f.run(c)
		after, err := os.Stat(f.path("README"))
		f.must(err)
		if output != "First\n2\nkept\n" || after.Mode() != before.Mode() || !after.ModTime().Equal(before.ModTime()) || heard.Load() != 0 {
			f.Errorf("it said %q", output)
		}
	})
}

func TestAJobsServerOpensToThePersonUntilItEnds(t *testing.T) {
	each(t, func(f *fixture) {
		f.useHostPrograms()
		f.write("serve.js", `require("http").createServer((q, a) => a.setHeader("Set-Cookie", "theirs=1").end("cookie " + q.headers.cookie))
			.on("upgrade", (q, s) => { s.write("HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n"); s.pipe(s) }).listen(5173)`)
		ctx, stop := context.WithCancel(f.Context())
		defer stop()
		job, box, servers, ended := f.sh("node serve.js"), f.open(), make(chan Server, 1), make(chan struct{})
		job.Background, job.Serves = true, func(s Server) { servers <- s }
		go func() {
			defer close(ended)
			_, _ = box.Run(ctx, job)
		}()
		var server Server
		select {
		case server = <-servers:
		case <-ended:
			f.Fatal("the job ended")
		}
		shown, err := url.Parse(server.URL)
		if f.must(err); server.Port != 5173 || shown.Hostname() != "preview.localhost" {
			f.Fatal(server)
		}
		request := func(name, headers string) (*http.Response, net.Conn) {
			conn, err := net.Dial("tcp", "127.0.0.1:"+shown.Port())
			f.must(err)
			f.Cleanup(func() { _ = conn.Close() })
			fmt.Fprintf(conn, "GET /a?b HTTP/1.1\r\nHost: %s:%s\r\nCookie: glassbox=1\r\n%s\r\n", name, shown.Port(), headers)
			response, err := http.ReadResponse(bufio.NewReader(conn), nil)
			f.must(err)
			return response, conn
		}
		for _, c := range [][3]string{
			{"preview.localhost", "", "200 theirs=1 cookie glassbox=1"},
			{"localhost", "", "200 sandbox cookie undefined"},
			{"127.0.0.1", "Sec-Fetch-Mode: navigate\r\n", "307 " + server.URL + "/a?b"},
			{"rebound.invalid", "", "421 Open"},
		} {
			response, _ := request(c[0], c[1])
			body, _ := io.ReadAll(response.Body)
			f.must(response.Body.Close())
			h := response.Header
			if got := fmt.Sprintf("%d %s %s", response.StatusCode, h.Get("Set-Cookie")+h.Get("Content-Security-Policy")+h.Get("Location"), body); !strings.HasPrefix(strings.Join(strings.Fields(got), " "), c[2]) {
				f.Errorf("as %s it gave %q", c[0], got)
			}
		}
		_, socket := request("preview.localhost", "Connection: Upgrade\r\nUpgrade: websocket\r\n") //nolint:bodyclose // its body is the socket
		fmt.Fprint(socket, "echo")
		_, err = io.ReadFull(socket, make([]byte, 4))
		f.must(err)
		if got := f.online(&strict{}, "curl -sS localhost:5173"); got != "cookie undefined" {
			f.Errorf("a command with a proxy got %q from the job", got)
		}
		if beside, err := net.Listen("tcp", "127.0.0.2:"+shown.Port()); err != nil || beside.Close() != nil {
			f.Errorf("it listens on more than one address: %v", err)
		}

		stop()
		<-ended
		_, _ = io.Copy(io.Discard, socket)
		again, err := net.Listen("tcp", "127.0.0.1:"+shown.Port())
		f.must(err)
		f.must(again.Close())
	}, Bubblewrap)
}
