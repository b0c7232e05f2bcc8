package model

import (
	"bufio"
	"bytes"
	"io"
)

const (
	maxEvent = 32 << 20
	// maxQuoted bounds what is read of an answer that is an error.
	maxQuoted = 64 << 10
)

// eventReader reads the data of server-sent events. Event names are ignored,
// because every format repeats them in the data.
type eventReader struct {
	lines *bufio.Scanner
	// stray holds lines that belong to no event: the whole body, when a server
	// answers with plain JSON or a web page.
	stray   []byte
	afterCR bool
	// bare is set when each line that opens a JSON object is an event.
	bare bool
}

func newEventReader(r io.Reader, bare bool) *eventReader {
	e := &eventReader{lines: bufio.NewScanner(r), bare: bare}
	e.lines.Buffer(nil, maxEvent)
	e.lines.Split(e.splitLine)
	return e
}

// Events returns a function that gives the data of each server-sent event in turn, and then io.EOF.
// A line that opens a JSON object is an event too.
func Events(r io.Reader) func() ([]byte, error) { return newEventReader(r, true).next }

// splitLine ends a line at LF, CRLF or CR, without waiting to see what follows a CR.
func (e *eventReader) splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if e.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	if i := bytes.IndexAny(data[start:], "\r\n"); i >= 0 {
		e.afterCR = data[start+i] == '\r'
		return start + i + 1, data[start : start+i], nil
	}
	if atEOF && len(data) > start {
		return len(data), data[start:], nil
	}
	return 0, nil, nil
}

// next returns the next event's data as valid UTF-8, or io.EOF. A last event
// needs no blank line after it; if it was cut, its decoder will say so.
func (e *eventReader) next() ([]byte, error) {
	var data []byte
	for e.lines.Scan() {
		line := bytes.TrimPrefix(e.lines.Bytes(), []byte("\uFEFF"))
		if len(line) == 0 && len(bytes.TrimSpace(data)) > 0 {
			break
		}
		if e.bare && bytes.HasPrefix(line, []byte("{")) {
			data = bytes.Clone(line)
			break
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch string(field) {
		case "data", "error": // older llama.cpp servers report failures in a field of their own
			if data = append(append(data, bytes.TrimPrefix(value, []byte(" "))...), '\n'); len(data) > maxEvent {
				return nil, bufio.ErrTooLong
			}
		case "", "event", "id", "retry":
		default:
			if len(e.stray) < maxQuoted {
				e.stray = append(append(e.stray, line...), '\n')
			}
		}
	}
	if data = bytes.TrimSpace(data); len(data) > 0 {
		return bytes.ToValidUTF8(data, []byte("\uFFFD")), nil
	}
	if err := e.lines.Err(); err != nil {
		return nil, err
	}
	return nil, io.EOF
}
