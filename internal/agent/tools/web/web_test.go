package web

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

// The addresses here are only judged. Nothing is dialled.
func fetch(ctx context.Context, web tool.Tool, url string, offset int) string {
	args, _ := json.Marshal(fetchArgs{url, offset})
	result, err := web.Run(ctx, tool.Call{Args: args, Facts: &session.Facts{}})
	if err != nil {
		return "error: " + err.Error()
	}
	return result
}

// serve returns a tool to which the new server, and nothing else, is public.
func serve(t *testing.T, handler http.HandlerFunc) (tool.Tool, string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return newTool(func(to netip.AddrPort) bool { return to.String() == server.Listener.Addr().String() }, anywhere), server.URL
}

func anywhere(_, _ *url.URL) error { return nil }

func TestAPrivateServerIsNeverReached(t *testing.T) {
	var connections atomic.Int32
	private := httptest.NewUnstartedServer(http.NotFoundHandler())
	private.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	private.Start()
	defer private.Close()
	web, public := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, private.URL, http.StatusFound) })
	for _, got := range []string{
		fetch(t.Context(), New(anywhere), private.URL, 0),
		fetch(t.Context(), New(anywhere), strings.Replace(private.URL, "127.0.0.1", "localhost", 1), 0),
		fetch(t.Context(), New(anywhere), strings.Replace(private.URL, "127.0.0.1", "[::ffff:127.0.0.1]", 1), 0),
		fetch(t.Context(), web, public, 0),
	} {
		if !strings.HasSuffix(got, errPrivate.Error()) || connections.Load() != 0 {
			t.Errorf("got %q after %d connections", got, connections.Load())
		}
	}
}

func TestPagesBecomeText(t *testing.T) {
	web, base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		send := func(kind, body string) {
			w.Header().Set("Content-Type", kind)
			_, _ = io.WriteString(w, body)
		}
		switch r.URL.Path {
		case "/page.php":
			send("text/html", "<script>hidden()</script><p>Frogs &amp; toads</p>"+r.Referer())
		case "/source.html":
			send("text/plain", "<p>as written</p>")
		case "/russian":
			send("text/html; charset=windows-1251", "<p>\xe4\xe0</p>")
		case "/undeclared":
			send("text/html", "<p>caf\xe9</p>")
		case "/picture":
			send("image/png", "\x89PNG\r\n\x1a\n\x00\x00")
		case "/moved":
			http.Redirect(w, r, "/page.php", http.StatusMovedPermanently)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/scheme":
			http.Redirect(w, r, "file:///nothing", http.StatusFound)
		case "/swells":
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			_, _ = packed.Write(make([]byte, 21<<20))
			packed.Close()
		default:
			http.NotFound(w, r)
		}
	})
	for url, want := range map[string]string{
		base + "/page.php": "Frogs & toads", base + "/source.html": "<p>as written</p>", base + "/russian": "да",
		base + "/undeclared": "[Each \ufffd stands for bytes that are not UTF-8.]\ncaf\ufffd",
		base + "/moved":      "[Redirected to " + base + "/page.php]\nFrogs & toads",
	} {
		if got := fetch(t.Context(), web, url, 0); strings.TrimSpace(got) != want {
			t.Errorf("%s gave %q, want %q", url, got, want)
		}
	}
	for url, want := range map[string]string{
		base + "/picture": "image/png", base + "/loop": "more than 5 times", base + "/scheme": "must start with", base + "/swells": "larger than 20 MB",
		base + "/gone": "404 Not Found", "file:///nothing": "must start with", "": "must start with", strings.Replace(base, "//", "//a:b@", 1): "password",
	} {
		if got := fetch(t.Context(), web, url, 0); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, want) {
			t.Errorf("%s gave %q, want an error with %q", url, got, want)
		}
	}
}

func TestALongPageIsFetchedOnceAndReadInParts(t *testing.T) {
	var requests atomic.Int32
	page := strings.Repeat("лягушка", 5000)
	web, base := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, page)
	})
	var whole string
	for offset, more := 0, true; more; {
		var part, mark string
		part, mark, more = strings.Cut(fetch(t.Context(), web, base, offset), "\n[Cut at byte ")
		_, _ = fmt.Sscan(mark, &offset)
		whole += part
	}
	if whole != page || requests.Load() != 1 {
		t.Errorf("got %d of %d bytes in %d requests", len(whole), len(page), requests.Load())
	}
}

func TestCancelEndsAFetch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	web, base := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if got := fetch(ctx, web, base, 0); !strings.Contains(got, "context canceled") {
		t.Errorf("got %q", got)
	}
}

func TestARedirectThatIsObjectedToIsNotFollowed(t *testing.T) {
	var reached atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if next := map[string]string{"/first": "/second", "/second": "/barred"}[r.URL.Path]; next != "" {
			http.Redirect(w, r, next, http.StatusFound)
		} else {
			reached.Store(true)
		}
	}))
	defer server.Close()
	web := newTool(func(to netip.AddrPort) bool { return to.String() == server.Listener.Addr().String() }, func(asked, next *url.URL) error {
		if next.Path == "/barred" {
			return fmt.Errorf("not from %s", asked.Path)
		}
		return nil
	})
	if got := fetch(t.Context(), web, server.URL+"/first", 0); !strings.HasSuffix(got, "not from /first") || reached.Load() {
		t.Errorf("got %q, reached: %v", got, reached.Load())
	}
}
