// Package transcript reads the files in which other agents keep their sessions, as the calls that they made to a model.
// A file is read as a stream, and its text waits in a temporary file, so memory follows the number of messages and not their size.
package transcript

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"os"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

// The limits of one file with its sub-agents' files. They bound the memory that an import takes.
const (
	MaxBytes    = 1 << 30
	maxRecord   = 32 << 20
	maxCalls    = 25_000
	maxMessages = 250_000
	maxLinked   = 2_000
)

// Transcript is a file that has been read. It must be closed.
type Transcript struct {
	// Agent names what wrote it, and Folder is where that worked, if the file says.
	Agent, Folder string
	// Conversations are the main one and then those of its sub-agents and side calls.
	Conversations []*Conversation
	// Notes say in plain words what was left out.
	Notes []string
	// Failed holds the ids of the tool calls that failed, for formats whose requests cannot say so.
	Failed map[string]bool
	// Close frees the temporary file.
	Close func()

	spool     *os.File
	buffer    *bufio.Writer
	size      int64
	texts     map[[16]byte]*Text
	histories map[link]*History
	calls     int
	// err is the first thing that went wrong with the spool, or the first limit that was passed.
	err error
}

// Conversation becomes a session.
type Conversation struct {
	// ID is the same when the file has grown.
	ID string
	// Title may be empty. FirstMessage is the start of what the person first typed.
	Title, FirstMessage string
	// CallID is the tool call that started it, if it is a sub-agent's.
	CallID string
	Calls  []*Call
	// Rest is how it stood at the end, if that is more than its last call and reply. It was never sent.
	Rest *Call
}

// Call is one request and its reply.
type Call struct {
	// After is the call that it went on from. Where that is not the one before it, the agent went back.
	After *Call
	// At and Took are in milliseconds, and 0 if they are not known.
	At, Took int64
	Format   foreign.Format
	Model    string
	// The request's body is Open, the items of History and then Close. Open ends with the list's bracket or with an item.
	Open, Close *Text
	History     *History
	// Betas is the header anthropic-beta.
	Betas string
	// Reply is a foreign.Reply's Body, and nil if the file has none. Error says why, if the call failed.
	Reply *Text
	Error string
	// Usage is nil if it is in Reply, or not known.
	Usage   *session.Usage
	Known   session.Known
	Missing []string
	// Compacted is set if the agent had just put a summary in place of its history.
	Compacted bool
	// DropsThoughts is set if the agent never sends the reply's reasoning back.
	DropsThoughts bool
	Notes         []string
}

// Text is JSON in the spool. Equal texts are one value.
type Text struct {
	at   int64
	Size int
}

// History is a list of a request's items, by its last. Lists that begin alike share that beginning. The empty one is nil.
type History struct {
	Earlier *History
	Item    *Text
	// At is when the item was first written, or 0.
	At     int64
	length int
}

type link struct {
	earlier *History
	item    *Text
}

// Len counts its items.
func (h *History) Len() int {
	if h == nil {
		return 0
	}
	return h.length
}

// cut gives its first n items, and those that follow them.
func (h *History) cut(n int) (first *History, rest []*History) {
	rest = make([]*History, max(h.Len()-max(n, 0), 0))
	for i := len(rest) - 1; i >= 0; i-- {
		rest[i], h = h, h.Earlier
	}
	return h, rest
}

// Since gives how many of the items in known it begins with, and then its others.
func (h *History) Since(known []*History) (shared int, added []*History) {
	first := h
	for first != nil && (first.length > len(known) || known[first.length-1] != first) {
		first = first.Earlier
	}
	_, added = h.cut(first.Len())
	return first.Len(), added
}

// TempFile makes one that done removes.
func TempFile() (file *os.File, done func(), err error) {
	if file, err = os.CreateTemp("", "glassbox-import-"); err != nil {
		return nil, nil, spoolFailed(err)
	}
	_ = os.Remove(file.Name()) // so that a kill leaves nothing. Windows refuses while it is open.
	return file, func() { _, _ = file.Close(), os.Remove(file.Name()) }, nil
}

func newTranscript() (*Transcript, error) {
	spool, done, err := TempFile()
	return &Transcript{Close: done, spool: spool, buffer: bufio.NewWriterSize(spool, 1<<16), texts: map[[16]byte]*Text{}, histories: map[link]*History{}, Failed: map[string]bool{}}, err
}

func spoolFailed(err error) error {
	return fault.New(fault.NotSaved, "An import needs room for a temporary file (%v). Free some disk space, or set TMPDIR. Nothing was imported.", err).Because(err)
}

// Err reports a failure of the temporary file, after which Bytes has given zeros.
func (t *Transcript) Err() error { return t.err }

func (t *Transcript) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *Transcript) text(json string) *Text {
	sum := sha256.Sum256([]byte(json))
	key := [16]byte(sum[:16])
	if t.texts[key] == nil {
		t.texts[key] = &Text{at: t.size, Size: len(json)}
		if t.size += int64(len(json)); t.size > 8*MaxBytes {
			t.fail(tooMuch("8 GiB of text once its requests are written out"))
		} else if _, err := t.buffer.WriteString(json); err != nil {
			t.fail(spoolFailed(err))
		}
	}
	return t.texts[key]
}

// Bytes reads a text back.
func (t *Transcript) Bytes(text *Text) []byte {
	data, err := make([]byte, text.Size), t.buffer.Flush()
	if _, failed := t.spool.ReadAt(data, text.at); err != nil || failed != nil {
		t.fail(spoolFailed(errors.Join(err, failed)))
	}
	return data
}

func (t *Transcript) read(text *Text) string { return string(t.Bytes(text)) }

// add gives the history with one more item.
func (t *Transcript) add(earlier *History, item *Text, at int64) *History {
	key := link{earlier, item}
	if t.histories[key] == nil {
		if t.histories[key] = (&History{Earlier: earlier, Item: item, At: at, length: earlier.Len() + 1}); len(t.histories) > 4*maxMessages || earlier.Len() >= maxMessages {
			t.fail(tooMuch("250,000 messages"))
		}
	}
	return t.histories[key]
}

func (t *Transcript) addCall(c *Conversation, call *Call) {
	if t.calls, c.Calls = t.calls+1, append(c.Calls, call); t.calls > maxCalls {
		t.fail(tooMuch("25,000 model calls"))
	}
}

func (t *Transcript) addConversation(id string) *Conversation {
	c := &Conversation{ID: id}
	if t.Conversations = append(t.Conversations, c); len(t.Conversations) > maxLinked {
		t.fail(tooMuch("2,000 conversations"))
	}
	return c
}

func tooMuch(what string) error {
	return fault.New(fault.TooLarge, "This transcript has more than %s, so nothing was imported. Import its first part alone.", what)
}

// last gives the latest call, or nil.
func (c *Conversation) last() *Call {
	if len(c.Calls) == 0 {
		return nil
	}
	return c.Calls[len(c.Calls)-1]
}
