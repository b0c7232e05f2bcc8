package proxy

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"glassbox/internal/core/foreign"
)

// filesIn joins the names and contents of a folder's files.
func filesIn(t testing.TB, dir string) (all string) {
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		all += entry.Name() + "\n" + string(data)
	}
	return all
}

// asIfKilled copies a spool as it stands to a folder where nobody holds its lock.
func asIfKilled(t *testing.T, spool string) string {
	dir := t.TempDir()
	paths, _ := filepath.Glob(filepath.Join(spool, "*.call"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, filepath.Base(path)), data, 0o600))
	}
	return dir
}

func leftIn(spool string) (calls []string) {
	for c := range Leftovers(spool) {
		call := read(c, c.Forward(nil, true))
		calls = append(calls, fmt.Sprintf("%s %d %s %v", c.Body, call.status, call.reply, call.err))
	}
	return calls
}

func TestWhatTheClientHasGotIsAlreadyInTheSpool(t *testing.T) {
	for _, encoding := range []string{"", "gzip", "br", "zstd"} {
		pieces := []string{firstEvent, lastEvents}
		for _, c := range compressors {
			if c.encoding == encoding {
				pieces = compress(c.to, firstEvent, lastEvents)
			}
		}
		spool, next := filepath.Join(t.TempDir(), "spool"), make(chan bool)
		p := start(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			says(pieces[0])(w, r)
			<-next
			flush(w, pieces[1])
			<-r.Context().Done()
		}, Options{Spool: spool})
		a := post(t, p.URL()+chatPath, streamed)
		expect(t, a.Body, pieces[0])
		killed := asIfKilled(t, spool)
		close(next)
		holds(t, filesIn(t, killed), firstEvent, true)
		equal(t, leftIn(killed), nil)
		equal(t, filesIn(t, killed), "")

		expect(t, a.Body, pieces[1])
		equal(t, leftIn(asIfKilled(t, spool)), []string{streamed + " 200 " + firstEvent + lastEvents + " <nil>"})
		paths, _ := filepath.Glob(filepath.Join(spool, "*"))
		for _, path := range append(paths, spool) {
			if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
				t.Errorf("%s is not private (%v)", path, err)
			}
		}
	}
}

func TestLeftoversAreTheUnsavedCallsOfAProxyThatHasEnded(t *testing.T) {
	spool, calls := t.TempDir(), make(chan *Call, 12)
	p := start(t, overloaded, Options{Spool: spool, Handle: func(c *Call) {
		read(c, c.Forward(nil, false))
		if string(c.Body) == "call 3" {
			c.Saved()
		}
		calls <- c
	}})
	var want []string
	for i := range 12 {
		body := fmt.Sprint("call ", i)
		if reply := post(t, p.URL()+"/v1/models/m:streamGenerateContent", body, "User-Agent", "agent").text(t); i != 3 {
			want = append(want, body+" 529 "+reply+" <nil>")
		}
	}
	equal(t, leftIn(spool), nil)
	p.Close()
	equal(t, leftIn(spool), want)

	first := <-calls
	for c := range Leftovers(spool) {
		equal(t, []any{c.Format, c.Model, c.Stream, c.URL, c.Header, c.Arrived}, []any{foreign.Gemini, "m", true, first.URL, first.Header, first.Arrived})
		equal(t, leftIn(spool), nil)
		c.Saved()
		break
	}
	equal(t, leftIn(spool), want[1:])
	for c := range Leftovers(spool) {
		c.Saved()
	}
	equal(t, filesIn(t, spool), "")
}

func TestASpoolFileCutAnywhereGivesTheWholeCallOrNone(t *testing.T) {
	spool := t.TempDir()
	p := start(t, says(firstEvent+lastEvents), Options{Spool: spool})
	post(t, p.URL()+chatPath, streamed).text(t)
	p.Close()
	paths, _ := filepath.Glob(filepath.Join(spool, "*.call"))
	data, err := os.ReadFile(paths[0])
	must(t, err)
	found := 0
	for size := range len(data) + 1 {
		if c := readSpooled(data[:size]); c != nil {
			found++
			equal(t, string(c.Body)+read(c, c.Forward(nil, false)).reply, streamed+firstEvent+lastEvents)
		}
	}
	equal(t, found, recordHead+1)
}

func TestALeftoverHasTheAnswerThatTheClientGot(t *testing.T) {
	spool := t.TempDir()
	p := start(t, says(firstEvent+lastEvents), Options{Spool: spool, Handle: func(c *Call) {
		reply, _ := foreign.ReadReply(c.Format, []byte(strings.Replace(read(c, c.Forward(nil, false)).reply, "Hello", "Edited", 1)))
		c.Answer(reply, true)
	}})
	got := post(t, p.URL()+chatPath, streamed).text(t)
	holds(t, got, "Edited", true)
	equal(t, leftIn(asIfKilled(t, spool)), []string{streamed + " 200 " + got + " <nil>"})
}

func TestTheAgentGetsItsReplyWhenTheSpoolCannotBeWritten(t *testing.T) {
	file, gone := filepath.Join(t.TempDir(), "file"), t.TempDir()
	must(t, os.WriteFile(file, nil, 0o600))
	for _, spool := range []string{file, gone} {
		handle, calls := watcher()
		warned := make(chan string, 4)
		p := start(t, says(firstEvent), Options{Spool: spool, Handle: handle, Warn: func(text string) { warned <- text }})
		must(t, os.RemoveAll(gone))
		for range 2 {
			equal(t, post(t, p.URL()+chatPath, streamed).text(t), firstEvent)
			equal(t, (<-calls).reply, firstEvent)
		}
		equal(t, len(warned), 1)
		holds(t, <-warned, "cannot write in "+spool, true)
	}
}
