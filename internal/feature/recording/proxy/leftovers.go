package proxy

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"glassbox/internal/core/foreign"
)

// Leftovers gives, oldest first, the finished calls in a spool that a process which has ended had not Saved.
// Forward gives such a call's spooled Response. One that is not Saved this time comes again; one that had not finished
// is removed. A living process's calls are left alone, and so are those that another Leftovers is going through.
func Leftovers(spool string) iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		entries, _ := os.ReadDir(spool) // with no folder there are no leftovers
		ended := map[string]bool{}
		for _, entry := range entries {
			name, kind, _ := strings.Cut(entry.Name(), ".")
			owner := name[strings.LastIndexByte(name, '-')+1:]
			if _, tried := ended[owner]; !tried && (kind == "call" || kind == "lock") {
				lock := lockOf(spool, owner)
				if ended[owner], _ = lock.TryLock(); ended[owner] {
					defer release(lock)
				}
			}
			if kind != "call" || !ended[owner] {
				continue
			}
			path := filepath.Join(spool, entry.Name())
			data, err := os.ReadFile(path)
			if err != nil {
				continue
			}
			c := readSpooled(data)
			if c == nil {
				_ = os.Remove(path)
				continue
			}
			if c.file = (&spoolFile{path: path}); !yield(c) {
				return
			}
		}
	}
}

// readSpooled gives nil for a call that had not finished. It ignores a last record that is cut short.
func readSpooled(data []byte) *Call {
	c, r := &Call{Context: context.Background()}, newResponse()
	var body []byte
	var end error
	for len(data) >= recordHead {
		kind, at, size := data[0], binary.BigEndian.Uint64(data[1:]), uint64(binary.BigEndian.Uint32(data[9:]))
		if data = data[recordHead:]; size > uint64(len(data)) {
			break
		}
		record := data[:size:size]
		data = data[size:]
		r.took.Store(max(int64(at), 1))
		switch kind {
		case callRecord:
			if json.Unmarshal(record, c) != nil {
				return nil
			}
		case bodyRecord:
			c.Body = record
		case statusRecord:
			r.status, _ = strconv.Atoi(string(record))
			body, end = nil, nil
		case pieceRecord:
			body = append(body, record...)
		case endRecord:
			if end = io.EOF; size > 0 {
				end = errors.New(string(record))
			}
		}
	}
	if end == nil {
		// A client acts on a stream's last event, which comes before the body's end.
		if _, err := foreign.ReadReply(c.Format, body); err != nil || r.status == 0 {
			return nil
		}
		end = io.EOF
	}
	close(r.headed)
	r.plain.add(body)
	r.plain.end(end)
	c.last = r
	return c
}
