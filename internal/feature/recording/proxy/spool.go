package proxy

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// A spool folder has OWNER.lock for each proxy, locked while that lives, and ARRIVED-NUMBER-OWNER.call for each call
// that is not yet Saved. A call's file is a series of records: a kind, the time in nanoseconds since its response
// started (8 bytes), a length (4 bytes) and that many bytes. Files are not synced, so they outlive the process but
// perhaps not the machine.
const (
	callRecord   = 'C' // the Call, as JSON
	bodyRecord   = 'B'
	statusRecord = 'S' // starts a response, which replaces any before it
	pieceRecord  = 'P'
	endRecord    = 'E' // the error, or nothing

	recordHead = 13
)

// spool is nil where nothing is written, and so are its files.
type spool struct {
	dir, owner string
	lock       *flock.Flock
	calls      atomic.Int64
	warn       func(string)
}

func openSpool(dir string, warn func(string)) *spool {
	if dir == "" {
		return nil
	}
	s := &spool{dir: dir, warn: warn}
	err := os.MkdirAll(dir, 0o700)
	// Leftovers may take a new lock's file for a dead process's, and remove it, before it is locked.
	for held := false; err == nil && !held; {
		s.owner = rand.Text()
		s.lock = lockOf(dir, s.owner)
		if held, err = s.lock.TryLock(); held {
			if _, gone := os.Stat(s.lock.Path()); errors.Is(gone, fs.ErrNotExist) {
				held, err = false, s.lock.Unlock()
			}
		}
	}
	if err != nil {
		s.failed(err)
		return nil
	}
	return s
}

func lockOf(dir, owner string) *flock.Flock {
	return flock.New(filepath.Join(dir, owner+".lock"), flock.SetPermissions(0o600))
}

// release removes a lock's file while it is held or, where the system forbids that, just after.
func release(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	if _ = lock.Unlock(); err != nil {
		_ = os.Remove(lock.Path())
	}
}

func (s *spool) close() {
	if s != nil {
		release(s.lock)
	}
}

func (s *spool) failed(err error) {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	s.warn(fmt.Sprintf("Glassbox cannot write in %s (%v), so the latest calls would be lost if it were killed.", s.dir, err))
}

// file does not wait for the request to be written.
func (s *spool) file(c *Call) *spoolFile {
	if s == nil {
		return nil
	}
	name := fmt.Sprintf("%020d-%09d-%s.call", c.Arrived.UnixNano(), s.calls.Add(1), s.owner)
	f := &spoolFile{spool: s, path: filepath.Join(s.dir, name), call: c}
	go f.writeRequest()
	return f
}

// spoolFile is made by its first write. One that fails is reported, and the rest are skipped.
type spoolFile struct {
	spool   *spool
	path    string
	call    *Call
	current atomic.Pointer[Response]

	mu   sync.Mutex // guards what follows
	file *os.File
	done bool
}

// begin makes r the only response that is written from here on.
func (f *spoolFile) begin(r *Response) {
	if f != nil {
		f.current.Store(r)
	}
}

// writeRequest makes the file, unless that has been done.
func (f *spoolFile) writeRequest() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.done || f.file != nil {
		return
	}
	var err error
	if f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		f.failLocked(err)
		return
	}
	call, _ := json.Marshal(f.call) // strings and a time
	f.writeLocked(appendHead(append(appendHead(nil, callRecord, 0, len(call)), call...), bodyRecord, 0, len(f.call.Body)))
	f.writeLocked(f.call.Body)
}

func (f *spoolFile) status(r *Response) { f.record(r, statusRecord, []byte(strconv.Itoa(r.status))) }

func (f *spoolFile) piece(r *Response, piece []byte) {
	if len(piece) > 0 {
		f.record(r, pieceRecord, piece)
	}
}

func (f *spoolFile) end(r *Response, err error) {
	var text []byte
	if err != nil {
		text = []byte(err.Error())
	}
	f.record(r, endRecord, text)
}

// answer writes a reply of our own, as the response that the client got.
func (f *spoolFile) answer(started time.Time, body []byte) {
	r := &Response{status: http.StatusOK, started: started}
	f.begin(r)
	f.status(r)
	f.piece(r, body)
	f.end(r, nil)
}

func (f *spoolFile) record(r *Response, kind byte, data []byte) {
	if f == nil {
		return
	}
	f.writeRequest()
	f.mu.Lock()
	defer f.mu.Unlock()
	if r == f.current.Load() {
		f.writeLocked(append(appendHead(make([]byte, 0, recordHead+len(data)), kind, r.Took(), len(data)), data...))
	}
}

func appendHead(to []byte, kind byte, at time.Duration, size int) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(append(to, kind), uint64(at)), uint32(size))
}

func (f *spoolFile) writeLocked(data []byte) {
	if f.done {
		return
	}
	if _, err := f.file.Write(data); err != nil {
		f.failLocked(err)
	}
}

func (f *spoolFile) failLocked(err error) {
	f.closeLocked()
	f.spool.failed(err)
}

func (f *spoolFile) closeLocked() {
	if f.file != nil && !f.done {
		_ = f.file.Close()
	}
	f.done = true
}

func (f *spoolFile) close() {
	if f != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.closeLocked()
	}
}

func (f *spoolFile) remove() {
	if f != nil {
		f.close()
		_ = os.Remove(f.path)
	}
}
