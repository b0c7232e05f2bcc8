package checkpoint

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"glassbox/internal/agent/sandbox"
)

// Activity is a stretch of time in which something of the agent's could change files.
// Its After is empty while it lasts, and stays so if its process is killed.
type Activity struct {
	ID string `json:"id"`
	Span
	Cause Cause `json:"cause,omitempty"`
	// Branch and Step say where in the session it began. One with no branch only keeps its span from being swept.
	Branch string `json:"branch,omitempty"`
	Step   int    `json:"step,omitempty"`
	// Named are the paths that it is known to write or remove.
	Named []string `json:"named,omitempty"`
	// Partial says that only those are recorded.
	Partial bool `json:"partial,omitempty"`
	// HeadBefore and HeadAfter are the commits that git had checked out.
	HeadBefore string `json:"headBefore,omitempty"`
	HeadAfter  string `json:"headAfter,omitempty"`
	Time       int64  `json:"time"`
}

// Cause is what was running. It is stored.
type Cause string

// The causes.
const (
	// Edit changes only the paths that it names.
	Edit Cause = "edit"
	// Command is also a call of git or of an MCP server.
	Command Cause = "command"
	Check   Cause = "check"
	// Job is the time between calls while a background job runs, and Idle the same once the agent has had the last word.
	Job  Cause = "job"
	Idle Cause = "idle"
	// Redone is a redo on a branch that has gone on since the undo.
	Redone Cause = "redo"
	// Interrupted is an activity whose end was recorded only later, by someone else.
	Interrupted Cause = "interrupted"
)

func (o objects) journals() string { return filepath.Join(o.dir, "sessions") }

func (o objects) journal(session string) string {
	return filepath.Join(o.journals(), url.PathEscape(session)+".jsonl")
}

// note adds a line to a journal, which replaces any earlier one with the same id.
func (o objects) note(session string, a Activity) error {
	if err := os.MkdirAll(o.journals(), 0o700); err != nil {
		return notSaved(o.dir, err)
	}
	line, err := json.Marshal(a)
	if err == nil {
		// The line starts with its break, so that one left short by a full disk spoils no other.
		err = appendTo(o.journal(session), append([]byte{'\n'}, line...))
	}
	if err != nil {
		return notSaved(o.dir, err)
	}
	return nil
}

func appendTo(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func readJournal(name string) (activities []Activity, err error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	places := map[string]int{}
	for line := range bytes.Lines(data) {
		var a Activity
		if json.Unmarshal(line, &a) != nil {
			continue
		}
		if i, ok := places[a.ID]; ok {
			activities[i] = a
		} else {
			places[a.ID], activities = len(activities), append(activities, a)
		}
	}
	return activities, err
}

// Journal lists a session's activities in the order that they began.
func (s *Store) Journal(session string) ([]Activity, error) {
	return readJournal(s.objects.journal(session))
}

func identified(a Activity) Activity {
	a.ID, a.Time = rand.Text()[:10], time.Now().UnixNano()
	return a
}

// Begin records the files before an activity, unless its Before is given.
// If the whole workspace cannot be stored, the named paths may still be.
func (s *Store) Begin(ctx context.Context, session string, a Activity) (Activity, error) {
	release, err := s.hold()
	if err != nil {
		return a, err
	}
	defer release()
	a = identified(a)
	if a.Cause != Edit {
		a.HeadBefore = sandbox.Head(s.files.Dir())
	}
	if a.Before == "" && a.Cause != Edit {
		a.Before, err = s.recordLocked(ctx, a.Named, true)
	}
	if a.Partial = a.Cause == Edit || err != nil && len(a.Named) > 0; a.Partial {
		a.Before, err = s.recordOnlyLocked(a.Named)
	}
	if err != nil {
		return a, err
	}
	return a, s.objects.note(session, a)
}

// End records the files after an activity. It may be called again, to make it end later.
func (s *Store) End(ctx context.Context, session string, a Activity) (Activity, error) {
	release, err := s.hold()
	if err != nil {
		return a, err
	}
	defer release()
	if _, err := os.Stat(s.objects.journal(session)); err != nil {
		return a, notSaved(s.objects.dir, err) // the session was deleted meanwhile
	}
	if a, err = s.endLocked(ctx, a); err != nil {
		return a, err
	}
	return a, s.objects.note(session, a)
}

func (s *Store) endLocked(ctx context.Context, a Activity) (_ Activity, err error) {
	if a.Partial {
		a.After, err = s.recordOnlyLocked(a.Named)
	} else {
		a.HeadAfter = sandbox.Head(s.files.Dir())
		a.After, err = s.recordLocked(ctx, a.Named, false)
	}
	return a, err
}

// Refresh has the next activity look into the dependency folders before it begins. Until then, what the last one found there is trusted.
func (s *Store) Refresh() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recent = false
}
