// Package pgtest runs a real PostgreSQL for tests, on a socket in a folder of its own.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Cluster is one PostgreSQL server and its files.
type Cluster struct {
	bin, dir string
	server   *exec.Cmd
	ended    chan struct{}
}

var shared struct {
	sync.Once
	cluster *Cluster
	err     error
}

// Main runs a package's tests, and then removes the cluster that they shared.
func Main(m *testing.M) int {
	defer func() {
		if shared.cluster != nil {
			shared.cluster.remove()
		}
	}()
	return m.Run()
}

// Database makes an empty database in the shared cluster, and returns its URL. TestMain must call Main.
func Database(t testing.TB) string {
	t.Helper()
	skipIfQuick(t)
	shared.Do(func() { shared.cluster, shared.err = create() })
	must(t, shared.err)
	return shared.cluster.Database(t)
}

func skipIfQuick(t testing.TB) {
	if os.Getenv("GLASSBOX_TEST_QUICK") != "" {
		t.Skip("make check needs no PostgreSQL; make test runs this")
	}
}

// New starts a cluster for one test, which may crash it.
func New(t testing.TB) *Cluster {
	t.Helper()
	skipIfQuick(t)
	c, err := create()
	must(t, err)
	t.Cleanup(c.remove)
	return c
}

// Database makes an empty database, and returns its URL.
func (c *Cluster) Database(t testing.TB) string {
	t.Helper()
	name := "t" + strings.ToLower(rand.Text())
	Exec(t, c.url("postgres"), "CREATE DATABASE "+name)
	return c.url(name)
}

// Exec runs statements behind the store's back.
func Exec(t testing.TB, url, statements string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), statements)
	must(t, err)
}

// Crash stops the server with no checkpoint, so that Start has to recover from its log.
func (c *Cluster) Crash() {
	_ = c.server.Process.Signal(syscall.SIGQUIT) // it may have ended already
	<-c.ended
}

// Start starts it again, and waits until it answers.
func (c *Cluster) Start(t testing.TB) {
	t.Helper()
	must(t, c.start())
}

func (c *Cluster) url(database string) string {
	return "postgres://glassbox@/" + database + "?host=" + url.QueryEscape(c.dir)
}

func create() (*Cluster, error) {
	bin, err := programs()
	if err != nil {
		return nil, err
	}
	c := &Cluster{bin: bin}
	// A test's own folder is closed to other users, and too long a name for a socket.
	if c.dir, err = os.MkdirTemp("", "pgtest"); err != nil {
		return nil, err
	}
	initdb, err := c.command("initdb", "--no-sync", "--auth=trust", "--username=glassbox", "--encoding=UTF8", "--locale=C")
	if err == nil {
		if out, failure := initdb.CombinedOutput(); failure != nil {
			err = fmt.Errorf("initdb: %w\n%s", failure, out)
		}
	}
	if err == nil {
		err = c.start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(c.dir))
	}
	return c, nil
}

// programs finds the server's folder. Debian keeps it off the PATH.
func programs() (string, error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(path), nil
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); found != nil {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", errors.New("this test needs PostgreSQL's server; install it (apt install postgresql) or put its initdb on the PATH")
}

func (c *Cluster) command(name string, args ...string) (*exec.Cmd, error) {
	cmd := exec.Command(filepath.Join(c.bin, name), append([]string{"-D", filepath.Join(c.dir, "data")}, args...)...)
	cmd.Dir = c.dir
	return cmd, prepare(cmd)
}

func (c *Cluster) start() (err error) {
	// Only the server is ever crashed, not the machine, so what it wrote is safe without fsync.
	if c.server, err = c.command("postgres", "-k", c.dir, "-c", "listen_addresses=", "-c", "fsync=off", "-c", "shared_buffers=32MB", "-c", "max_connections=300"); err != nil {
		return err
	}
	var log strings.Builder
	c.server.Stderr = &log
	if err := c.server.Start(); err != nil {
		return err
	}
	c.ended = make(chan struct{})
	go func() { _ = c.server.Wait(); close(c.ended) }()
	for {
		if conn, err := pgx.Connect(context.Background(), c.url("postgres")); err == nil {
			return conn.Close(context.Background())
		}
		select {
		case <-c.ended:
			return fmt.Errorf("postgres ended:\n%s", &log)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (c *Cluster) remove() {
	c.Crash()
	_ = os.RemoveAll(c.dir)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
