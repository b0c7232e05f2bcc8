package coder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// pathsFile lists the paths that a folder has had. It is named by the folder's identity on its disk, which a rename keeps.
func (c *Coder) pathsFile(dir string) string {
	if id := folderID(dir); id != "" && c.Config != nil {
		return filepath.Join(c.Config.DataDir, "folders", id)
	}
	return ""
}

func (c *Coder) knownPaths(dir string) []string {
	data, _ := os.ReadFile(c.pathsFile(dir)) // a new folder has none
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}

func (c *Coder) rememberPath(dir string) {
	if file, known := c.pathsFile(dir), c.knownPaths(dir); file != "" && !slices.Contains(known, dir) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(strings.Join(append(known, dir), "\x00")), 0o600)); err != nil {
			c.Engine.Log.Warn("the workspace's path could not be remembered", "error", err)
		}
	}
}

// vacated reports whether a session's folder is gone, or is only a link to dir.
func vacated(old, dir string) bool {
	resolved, err := filepath.EvalSymlinks(old)
	return errors.Is(err, fs.ErrNotExist) || resolved == dir
}

// knownFiles counts the workspace's files that a session last saw, those of them that are in b, and those that are as it saw them.
func knownFiles(v engine.View, ws *sharedWorkspace) (known, present, same int) {
	looked := map[string]bool{}
	for _, c := range slices.Backward(v.Session.Lookup(v.Session.Active.CardIDs)) {
		for _, then := range c.Did().Seen {
			if looked[then.Path] || known == mostStamps {
				continue
			}
			if looked[then.Path] = true; then.Hash == "" || !fs.ValidPath(then.Path) {
				continue
			}
			known++
			now := ws.stamp(then.Path)
			if now.Hash != "" {
				present++
			}
			if now == then {
				same++
			}
		}
	}
	return known, present, same
}

// mayMove judges a session that the person asks for by its id, in another folder than its own.
func (c *Coder) mayMove(v engine.View, ws *sharedWorkspace) error {
	old := v.Session.Workspace.Dir
	if slices.Contains(c.knownPaths(ws.dir()), old) {
		return nil
	} else if !vacated(old, ws.dir()) {
		return fault.New(fault.BadRequest, "That session works in %s. Resume it from there.", old)
	}
	if known, present, _ := knownFiles(v, ws); present*2 < known {
		return fault.New(fault.BadRequest, "That session worked in %s, which is gone, and most of the files that it knew are not in %s. Resume it from where the project is now.", old, ws.dir())
	}
	return nil
}

// lastMoved finds the session to continue in a folder that has none, as after a move to another
// disk: the last of a folder of the same name that is gone, if every file that it knew is here, unchanged.
func (c *Coder) lastMoved(ctx context.Context, owner string, ws *sharedWorkspace) (string, error) {
	all, err := c.LastUsedFirst(ctx, owner)
	if err != nil {
		return "", err
	}
	advice := "Leave out --continue to start one."
	if i := slices.IndexFunc(all, func(s wire.SessionSummary) bool {
		return filepath.Base(s.Workspace) == filepath.Base(ws.dir()) && vacated(s.Workspace, ws.dir())
	}); i >= 0 {
		s, err := c.Engine.Open(ctx, owner, all[i].SessionID)
		if err != nil {
			return "", err
		}
		defer s.Release()
		var known, same int
		if s.Read(func(v engine.View) { known, _, same = knownFiles(v, ws) }); known > 0 && same == known {
			return s.ID(), nil
		}
		advice += fmt.Sprintf(" If this folder was %s, give --resume %s.", all[i].Workspace, s.ID())
	}
	return "", fault.New(fault.NotFound, "There is no earlier session in %s to continue. %s", ws.dir(), advice)
}

// move brings a resumed session and its sub-agents to b, unless they are there. The
// session comes last, so that a move which fails halfway is made again.
func (c *Coder) move(ctx context.Context, ws *sharedWorkspace, l Launch, o *Opened) error {
	var before session.Workspace
	if o.Read(func(v engine.View) { before = *v.Session.Workspace }); before.Dir == ws.dir() {
		return nil
	}
	moved := func(reminders ...engine.Reminder) func(engine.View) (engine.Effect, error) {
		return func(engine.View) (engine.Effect, error) {
			return engine.Effect{Events: []session.Body{&WorkspaceMoved{Dir: ws.dir()}}, Reminders: reminders}, nil
		}
	}
	all, err := c.Engine.List(ctx, l.Owner, "")
	if err != nil {
		return err
	}
	for _, summary := range all {
		if summary.ParentID != o.ID() || summary.Workspace == ws.dir() {
			continue
		}
		child, err := c.Engine.Open(ctx, l.Owner, summary.SessionID)
		if err == nil {
			err = child.Record(ctx, engine.When{}, moved())
			child.Release()
		}
		if err != nil {
			return err
		}
	}
	if o.Terms.CheckDetected && !before.CheckDetected && before.Check != "" {
		o.Terms.Check, o.Terms.CheckDetected = before.Check, false // it was remembered for the old path
	}
	o.Warnings = append(o.Warnings, fmt.Sprintf("This session worked in %s, and goes on in %s. What you allowed there will be asked again.", before.Dir, ws.dir()))
	return o.Record(ctx, engine.When{}, moved(engine.Reminder{Author: factsAuthor, Text: "The workspace has moved from " + before.Dir +
		". Whatever holds the old path, such as a virtual environment, may need to be made again.\n" + ws.placeText()}))
}
