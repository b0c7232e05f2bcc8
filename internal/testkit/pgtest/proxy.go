package pgtest

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"sync/atomic"
	"testing"
)

// Proxy is a network between a client and a database, which a test can break.
type Proxy struct {
	// URL reaches the database through the proxy.
	URL string
	// Silent drops whatever the client sends, and closes nothing.
	Silent atomic.Bool
	// doomed is the text whose transaction's answer is to be lost.
	doomed atomic.Pointer[[]byte]
}

// NewProxy listens on loopback for a database that Database made.
func NewProxy(t testing.TB, database string) *Proxy {
	t.Helper()
	u, err := url.Parse(database)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	p := &Proxy{URL: "postgres://glassbox@" + listener.Addr().String() + u.Path + "?sslmode=disable"}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.carry(client, filepath.Join(u.Query().Get("host"), ".s.PGSQL.5432"))
		}
	}()
	return p
}

// LoseAnswer lets the next transaction that sends text commit, and cuts its connection in place of the answer.
func (p *Proxy) LoseAnswer(text string) { p.doomed.Store(new([]byte(text))) }

// Lost reports whether that has happened.
func (p *Proxy) Lost() bool { return p.doomed.Load() == nil }

func (p *Proxy) carry(client net.Conn, socket string) {
	defer client.Close()
	server, err := net.Dial("unix", socket)
	if err != nil {
		return
	}
	defer server.Close()
	var cut atomic.Bool
	go func() {
		defer client.Close()
		pump(server, client, func([]byte) (pass, stop bool) { return !cut.Load(), cut.Load() })
	}()
	marked := false
	pump(client, server, func(sent []byte) (pass, stop bool) {
		if text := p.doomed.Load(); text != nil && bytes.Contains(sent, *text) {
			marked = p.doomed.CompareAndSwap(text, nil)
		}
		cut.Store(marked && bytes.Contains(sent, []byte("commit")))
		return !p.Silent.Load(), false
	})
}

func pump(from io.Reader, to io.Writer, look func([]byte) (pass, stop bool)) {
	buf := make([]byte, 1<<16)
	for {
		n, err := from.Read(buf)
		if err != nil {
			return
		}
		pass, stop := look(buf[:n])
		if pass {
			_, err = to.Write(buf[:n])
		}
		if stop || err != nil {
			return
		}
	}
}
