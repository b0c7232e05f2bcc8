package recording

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/recording/proxy"
)

// resume takes up a recording and its linked sessions where their logs end.
func (r *Recorder) resume() (err error) {
	o := r.options
	if r.main, err = r.engine.Open(r.ctx, o.Owner, o.Resume); err != nil {
		return err
	}
	r.touched.Store(true)
	if o.From > 0 {
		err = r.main.Record(r.ctx, engine.When{}, func(v engine.View) (engine.Effect, error) {
			if replayed := agentsBranch(v.Session); replayed != v.Session.Active {
				return engine.Events(&session.BranchSwitched{ID: replayed.ID})
			}
			return engine.Effect{}, nil
		})
	}
	if o.From > 0 && err == nil {
		err = r.main.Record(r.ctx, engine.When{}, func(v engine.View) (engine.Effect, error) {
			if steps := len(v.Session.Active.Steps); o.From > steps+1 {
				return engine.Effect{}, fault.New(fault.NotFound, "The recording has %d steps, so it cannot go live from step %d.", steps, o.From)
			}
			return engine.Events(engine.Fork(v.Session, fmt.Sprint("live from step ", o.From), new(o.From-1)))
		})
	}
	linked, unlisted := linkedTo(r.ctx, r.engine, o.Owner, o.Resume)
	if err = cmp.Or(err, unlisted, r.takeUp(r.main, o.From > 0)); err != nil {
		return err
	}
	for _, row := range linked {
		s, err := r.engine.Open(r.ctx, o.Owner, row.SessionID)
		if err == nil {
			err = r.takeUp(s, false)
			s.Release()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Recorder) takeUp(live *engine.Session, forked bool) (err error) {
	live.Read(func(v engine.View) {
		s, st := v.Session, stateOf(v.Session)
		c, branch := newConversation(s.ID, s.Seq), cmp.Or(s.Branch(st.branchID), s.Active)
		if r.conversations = append(r.conversations, c); forked {
			branch = s.Active
		}
		var b *engine.Base
		if b, err = v.Base(branch.Setup); b == nil {
			return
		}
		r.takeLocked(c, &exchange{request: b.Request, arrived: st.arrived, instructions: sha256.Sum256([]byte(b.Instructions))})
		c.busy, c.calls, c.branchID = nil, len(branch.Steps)+1, branch.ID
		c.learn("", b.CardIDs, b.Parts)
		if got := st.replies[branch.Setup.Base]; got != nil {
			if reply, _ := foreign.ReadReply(b.Format, got.Reply); len(reply.Parts) == len(got.CardIDs) { // else its echo gets new cards
				c.learn("", got.CardIDs, reply.Parts)
				r.noteReply(c, branch.Setup.Base, reply)
			}
		}
		maps.Copy(r.answered, st.answered)
	})
	return err
}

// linkedTo lists a recording's other sessions, oldest first.
func linkedTo(ctx context.Context, e *engine.Engine, owner, mainID string) ([]wire.SessionSummary, error) {
	all, err := e.List(ctx, owner, "")
	slices.Reverse(all)
	return slices.DeleteFunc(all, func(row wire.SessionSummary) bool { return row.ParentID != mainID }), err
}

// SpoolOf is the folder in which a recording's proxy keeps each call until it is stored.
func SpoolOf(dataDir, sessionID string) string { return filepath.Join(dataDir, "spool", sessionID) }

// Recover stores the finished calls that killed recorders left in their spools. What it cannot store stays there.
func Recover(ctx context.Context, e *engine.Engine, dataDir, owner string) {
	spools, _ := os.ReadDir(SpoolOf(dataDir, "")) // there is usually none
	for _, spool := range spools {
		id := spool.Name()
		if live, err := e.Store.LeasedElsewhere(ctx, store.Lease{SessionID: id, Work: leaseName}); live || err != nil {
			continue
		}
		if err := recoverSpool(ctx, e, SpoolOf(dataDir, id), Options{Owner: owner, Resume: id}); err != nil {
			e.Log.Warn("a killed recorder's last calls were not stored", "session", id, "error", err)
		}
	}
}

func recoverSpool(ctx context.Context, e *engine.Engine, spool string, o Options) (err error) {
	var r *Recorder
	for call := range proxy.Leftovers(spool) {
		if r == nil {
			if r, err = Start(ctx, e, o); fault.Is(err, fault.NotFound) {
				return os.RemoveAll(spool) // the recording was deleted
			} else if err != nil {
				return err
			}
			defer r.Close()
		}
		if r.answered[callID(call)] {
			call.Saved()
		} else {
			r.handle(call, true)
		}
	}
	_ = os.Remove(spool) // it goes only if it is empty
	return nil
}
