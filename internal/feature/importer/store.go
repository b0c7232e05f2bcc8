package importer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/importer/transcript"
)

// A transcript is stored as a recording's steps. No request is ever put together in memory:
// each is described by what it adds to the one before, so the work follows the size of the file.

// job is one transcript being stored.
type job struct {
	*transcript.Transcript
	ctx      context.Context
	engine   *engine.Engine
	owner    string
	progress func(share float64)
	result   Imported
	done     int
	// sessions are the sub-agents', by the call that started each. models are those described so far.
	sessions map[string]string
	models   map[modelKey]*described
	// made are the sessions that it has begun.
	made []string
}

// storeTranscript adds what is new to the session that an earlier import of the transcript made, or else makes one. After an error no new session is left.
func storeTranscript(ctx context.Context, e *engine.Engine, owner string, t *transcript.Transcript, progress func(share float64)) (Imported, error) {
	j := &job{Transcript: t, ctx: ctx, engine: e, owner: owner, progress: progress, sessions: map[string]string{}, models: map[modelKey]*described{}}
	j.result.Source, j.result.Notes = t.Agent, append([]string{}, t.Notes...)
	for _, c := range t.Conversations {
		j.result.Steps += len(c.Calls)
	}
	err := j.store()
	if err == nil {
		return j.result, nil
	}
	for _, id := range slices.Backward(j.made) {
		_ = e.Store.Delete(context.WithoutCancel(ctx), id) // the first error says more
	}
	if _, isFault := errors.AsType[*fault.Error](err); !isFault && ctx.Err() == nil {
		err = unreadable("This transcript cannot be stored: %.300v.", err)
	}
	return Imported{}, err
}

// store writes the sub-agents' sessions before the main one's steps, which name them.
func (j *job) store() error {
	main, err := j.begin(j.Conversations[0], "")
	if err != nil {
		return err
	}
	state := main.log.State
	j.result.SessionID, j.result.Title, j.result.Linked, j.result.Again = state.ID, state.Title, len(j.Conversations)-1, main.again
	for _, c := range slices.Backward(j.Conversations[1:]) {
		linked, err := j.begin(c, state.ID)
		if err == nil {
			err = linked.finish()
		}
		if err != nil {
			return err
		} else if c.CallID != "" {
			j.sessions[c.CallID] = linked.log.State.ID
		}
	}
	return main.finish()
}

// begin finds the session whose calls are the conversation's first, or makes one.
func (j *job) begin(c *transcript.Conversation, parent string) (w *writer, err error) {
	id := c.ID
	if id == "" {
		id = c.FirstMessage
	}
	for version, matches := 0, false; !matches; version++ {
		w = newWriter(j, c)
		key := fmt.Sprintf("transcript:%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", j.Agent, parent, id, version)))
		if w.log, err = j.engine.Backfill(j.ctx, j.owner, key, w.see); err != nil {
			return nil, err
		}
		matches = w.passStored()
	}
	if w.again = w.log.State.Seq > 0; w.again {
		return w, j.Err()
	}
	j.made = append(j.made, w.log.State.ID)
	origin := &session.Origin{Kind: session.FromTranscript, Source: j.Agent}
	if parent == "" {
		origin.Notes = j.Notes
	}
	if w.at = time.Now().UnixMilli(); len(c.Calls) > 0 {
		w.at = cmp.Or(c.Calls[0].At, w.at)
	}
	w.add(
		&session.Created{Owner: j.owner, BranchID: engine.NewID("b", 10), Budget: j.engine.Budget, Kind: session.Recording, Parent: parent, Origin: origin},
		&session.Renamed{Title: j.title(c, parent != "")},
	)
	return w, w.save()
}

func (j *job) title(c *transcript.Conversation, linked bool) string {
	what := j.Agent
	if linked && c.CallID != "" {
		what = "Sub-agent"
	}
	words := cmp.Or(c.Title, c.FirstMessage)
	return strings.TrimSuffix(strings.TrimSpace(what+": "+clip.Line(words, 80)), ":")
}
