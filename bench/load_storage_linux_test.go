package bench

import (
	"bytes"
	"database/sql"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

func (l loaded) database() string { return filepath.Join(l.home, "glassbox.db") }

// filesHold reports whether the words that fill wrote are in the database or its log.
func (l loaded) filesHold() (held bool) {
	for _, file := range []string{l.database(), l.database() + "-wal"} {
		data, err := os.ReadFile(file)
		rig.Must(l.b, err)
		held = held || bytes.Contains(data, []byte("The tide comes in."))
	}
	return held
}

// anotherProgram runs statements on the database, and leaves their transaction open until end is called.
func (l loaded) anotherProgram(statements string) (end func()) {
	db, err := sql.Open("sqlite", l.database())
	rig.Must(l.b, err)
	l.b.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1)
	_, err = db.Exec("PRAGMA busy_timeout = 10000; " + statements)
	rig.Must(l.b, err)
	return func() {
		_, err := db.Exec("ROLLBACK")
		rig.Must(l.b, err)
	}
}

// onASmallDisk reports whether this process's temporary folder is one. If not, it runs the benchmark in a process whose is.
func onASmallDisk(b *testing.B) bool {
	if os.Getenv("SMALL_DISK") != "" {
		return true
	}
	disk := b.TempDir()
	again := exec.Command("bwrap", "--dev-bind", "/", "/", "--size", "200000000", "--tmpfs", disk,
		os.Args[0], "-test.run", "^$", "-test.bench", b.Name()+"$", "-test.benchtime", "1x", "-slack", strconv.Itoa(*slack))
	again.Env = append(os.Environ(), "SMALL_DISK=1", "TMPDIR="+disk, "GOTMPDIR="+disk)
	out, err := again.CombinedOutput()
	figures := regexp.MustCompile(`([\d.]+) (ms|cpu-ms|peak-MB)\b`).FindAllSubmatch(out, -1)
	if err != nil || len(figures) != 3 || bytes.Contains(out, []byte("FAIL")) {
		b.Fatalf("%v\n%s", err, out)
	}
	b.ReportMetric(0, "ns/op")
	for _, figure := range figures {
		value, _ := strconv.ParseFloat(string(figure[1]), 64)
		b.ReportMetric(value, string(figure[2]))
	}
	return false
}

func BenchmarkLoadOfDeletingOnAFullDisk(b *testing.B) {
	atTwoSizes(b, 40, func(b *testing.B, megabytes int) {
		if !onASmallDisk(b) {
			return
		}
		l := load(b, nil)
		l.fill(megabytes, "The end")
		l.until(func() bool {
			reserve, err := os.Stat(l.database() + ".reserve")
			return err == nil && reserve.Size() == 24<<20
		})
		rig.Holds(b, os.WriteFile(filepath.Join(l.home, "other"), make([]byte, 200_000_000), 0o600).Error(), "no space", true)
		l.within(10*time.Second, 250, func() { l.ask(http.MethodDelete, l.path) })
		rig.Equal(b, l.filesHold(), false)
		l.ask(http.MethodPost, "/api/sessions")
	})
}

// The time is from the delete until the text has left the files. Another program was reading until just after the delete.
func BenchmarkLoadOfDeletingUnderAReader(b *testing.B) {
	atTwoSizes(b, 40, func(b *testing.B, megabytes int) {
		l := load(b, nil)
		l.fill(megabytes, "The end")
		finish := l.anotherProgram("BEGIN; SELECT count(*) FROM events")
		l.within(15*time.Second, 250, func() {
			l.ask(http.MethodDelete, l.path)
			finish()
			l.until(func() bool { return sizeOf(b, l.database()+"-wal") == 0 })
		})
		rig.Equal(b, l.filesHold(), false)
	})
}

// The time is until the last of that many writers has been told.
func BenchmarkLoadOfALockedDatabase(b *testing.B) {
	atTwoSizes(b, 40, func(b *testing.B, writers int) {
		l := load(b, nil)
		unlock := l.anotherProgram("BEGIN IMMEDIATE")
		l.within(15*time.Second, 100, func() {
			var all sync.WaitGroup
			for range writers {
				all.Go(func() {
					request, _ := http.NewRequestWithContext(b.Context(), http.MethodPost, l.url+"/api/sessions", nil) // the address was used before
					request.Header = rig.Bearer(classToken)
					response, err := http.DefaultTransport.RoundTrip(request)
					if err != nil {
						b.Error(err)
						return
					}
					defer response.Body.Close()
					if answer, _ := io.ReadAll(response.Body); !strings.Contains(string(answer), "locked") {
						b.Errorf("a writer was told %s", answer)
					}
				})
			}
			all.Wait()
		})
		unlock()
		l.do(wire.SessionCreate{})
	})
}
